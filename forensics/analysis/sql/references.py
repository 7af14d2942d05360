"""The relations and macros that a piece of SQL uses, as DuckDB's own parser reads it."""

import json
import re
from itertools import pairwise
from typing import Any

import duckdb

_PARSE = "SELECT json_serialize_sql(?, skip_null := true, skip_empty := true, skip_default := true)"
_WORD = re.compile(r"\w+|\S")
_known: dict[str, frozenset[str]] = {}


def names_used(connection: duckdb.DuckDBPyConnection, sql: str) -> frozenset[str]:
    """In lower case, and without those that it defines in a WITH. It may be a query, or create views and macros."""
    if sql not in _known:
        _known[sql] = frozenset(_names_in(json.loads(parse_tree(connection, sql), object_hook=_summarize)))
    return _known[sql]


def parse_tree(connection: duckdb.DuckDBPyConnection, sql: str) -> str:
    """As JSON, whose `error` is true unless each statement is a SELECT, or an EXPLAIN or CREATE of one."""
    queries = ";\n".join(map(_query_in, _statements(sql)))
    return str(connection.execute(_PARSE, [queries]).fetchall()[0][0])


def _statements(sql: str) -> list[list[str]]:
    """Each statement as its tokens, without comments. A token's text runs up to the next."""
    encoded = sql.encode()  # positions count bytes
    statements: list[list[str]] = [[]]
    for (start, kind), (end, _) in pairwise([*duckdb.tokenize(sql), (len(encoded), None)]):
        token = " " if kind == duckdb.token_type.comment else encoded[start:end].decode()
        if token.startswith(";"):
            statements.append([])
        elif token.strip():
            statements[-1].append(token)
        elif statements[-1]:
            statements[-1][-1] += token
    return [tokens for tokens in statements if tokens]


def _query_in(tokens: list[str]) -> str:
    """The parser describes only a SELECT, so this takes the one out of an EXPLAIN or a CREATE."""
    words: list[str] = [_WORD.findall(token)[0].upper() for token in tokens]
    if words[0] == "EXPLAIN":
        return "".join(tokens[_after_explain(words) :]) + "\n"
    if words[0] != "CREATE":
        return "".join(tokens) + "\n"
    if "AS" not in words:
        return "SELECT 1"
    start = words.index("AS") + 1
    if words[start : start + 1] == ["TABLE"]:
        return "".join(tokens[start + 1 :]) + "\n"
    return "SELECT " * (words[1] == "MACRO") + "".join(tokens[start:]) + "\n"


def _after_explain(words: list[str]) -> int:
    """Past EXPLAIN, its ANALYZE and its options, and no further: what is left out goes unchecked."""
    start = 1 + (words[1] in ("ANALYZE", "ANALYSE"))
    if words[start] == "(" and words[start + 1] in ("ANALYZE", "ANALYSE", "FORMAT"):
        return words.index(")") + 1
    return start


class _Node(set[str]):
    """A node of the parse tree, reduced to the names that it uses and the little that its parent must know."""

    column: str | None = None  # it is, or merely wraps, a reference to this column
    arguments: tuple[str, ...] = ()  # the bare names that it is called with
    defines: str | None = None  # it is a CTE of this name
    hides: frozenset[str] = frozenset()  # it is a WITH of these names


def _summarize(fields: dict[str, Any]) -> _Node:
    """Called for each node, children first."""
    node = _Node()
    if "cte_map" in fields:
        ctes = fields.pop("cte_map")
        node |= _names_in(list(fields.values())) - ctes.hides | ctes
        node.discard(fields.get("cte_name", "").lower())  # a recursive CTE reads itself
    elif "map" in fields:
        for cte in fields["map"]:  # each sees those before it
            node |= cte - node.hides
            node.hides |= {cte.defines}
    else:
        node |= _names_in(list(fields.values()))
    if "key" in fields and isinstance(fields["key"], str):
        node.defines = fields["key"].lower()
    if name := fields.get("table_name") or fields.get("function_name"):
        node.add(name.lower())
    # A table macro is given relations by their bare names. What it passes on to query_table is its own parameter.
    if fields.get("type") == "TABLE_FUNCTION" and "query_table" not in fields["function"]:
        node.update(fields["function"].arguments)
    if "column_names" in fields:
        node.column = fields["column_names"][-1].lower()
    elif isinstance(fields.get("expression"), _Node):
        node.column = fields["expression"].column
    node.arguments = tuple(one.column for one in fields.get("arguments", ()) if one.column)
    return node


def _names_in(value: object) -> set[str]:
    if isinstance(value, list):
        return set().union(*(_names_in(item) for item in value if isinstance(item, list | set)))
    return value if isinstance(value, set) else set()
