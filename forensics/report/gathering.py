"""Copies all that a report needs out of a case, in one pass over its parts, so that the case can then be closed."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from forensics.analysis.case import Case
from forensics.explanation import Explanation
from forensics.queries import read_query
from forensics.question import Question
from forensics.report.anonymize import Anonymizer, anonymizer_knowing, learn_names
from forensics.report.mentions import Mentions
from forensics.report.names import Names
from forensics.report.scratch import Rows, Scratch, relation, using_temporary_files
from forensics.report.trimming import Tables
from forensics.store.schema import SCHEMAS, TABLES, Table


@dataclass(frozen=True)
class Gathered:
    question: Question
    explanation: Explanation
    tables: Tables  # as queries/report/wanted_*.sql give them: in no order, and not yet redacted again
    mentions: Mentions
    anonymizer: Anonymizer | None
    whole_controller_log: bool


@using_temporary_files()
def gather(case: Case, scratch: Scratch, *, anonymize: bool = False, whole_controller_log: bool = False) -> Gathered:
    """Reads every part, since the best rows may be in the earliest."""
    return case.reading.despite_changes(lambda: _gather(case, scratch, anonymize, whole_controller_log))


def _gather(case: Case, scratch: Scratch, anonymize: bool, whole_controller_log: bool) -> Gathered:
    parameters = _parameters(case, whole_controller_log)
    mentions = Mentions(case.query(read_query("scale_set_words", "report")).rows)
    end_of_data = case.query(read_query("end_of_data", "report")).dicts()
    tables: Tables = dict.fromkeys(TABLES, Rows())
    tables["coverage"] = scratch.keep_table(pa.Table.from_pylist(end_of_data, SCHEMAS["coverage"]))
    names = Names()
    for part in case.parts():
        for table in TABLES:
            tables[table] += scratch.keep(relation(part, read_query(f"wanted_{table}", "report"), parameters[table]))
        if anonymize:
            learn_names(names, part, scratch.batch_rows)
    anonymizer = anonymizer_knowing(names, case) if anonymize else None
    return Gathered(case.question, case.explain(), tables, mentions, anonymizer, whole_controller_log)


def _parameters(case: Case, whole_controller_log: bool) -> dict[Table, dict[str, Any]]:
    evidence = [one for finding in case.explain().findings for one in finding.evidence]
    cited = {"cited_sources": [one.source for one in evidence], "cited_lines": [one.line for one in evidence]}
    nearest = case.query(read_query("nearest_scale_sets", "report")).dicts()
    return {
        "logs": {**cited, "whole_controller_log": whole_controller_log},
        "events": cited,
        "objects": {**cited, "nearest_scale_sets": [row["scale_set"] for row in nearest]},
        "jobs": cited,
        "coverage": {},
    }
