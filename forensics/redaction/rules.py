"""Secrets that one line gives away, in the order in which they are looked for."""

from forensics.redaction.command_rules import COMMAND_RULES, TRACE_RULE
from forensics.redaction.env_rules import ENV_RULES
from forensics.redaction.field_rules import FIELD_RULES, LAST_FIELD_RULES
from forensics.redaction.mentions import MENTION_RULE
from forensics.redaction.named_values import NAMED_VALUE_RULE
from forensics.redaction.token_rules import LAST_TOKEN_RULES, TOKEN_RULES
from forensics.redaction.url_rules import URL_RULES

RULES = (
    *TOKEN_RULES,
    *URL_RULES,
    *ENV_RULES,
    *FIELD_RULES,
    *COMMAND_RULES,
    NAMED_VALUE_RULE,
    MENTION_RULE,
    *LAST_TOKEN_RULES,
    *LAST_FIELD_RULES,
    TRACE_RULE,
)
_HINTS = frozenset(hint for rule in RULES for hint in rule.hints)


def redact_inline(line: str) -> str:
    present = set(filter(line.lower().__contains__, _HINTS))
    for rule in RULES:
        if not present.isdisjoint(rule.hints):
            line = rule.apply(line)
    return line
