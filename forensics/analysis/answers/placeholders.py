"""The names in braces that cause files and the wording table leave for the evidence to fill."""

import re

PLACEHOLDER = re.compile(r"\{(?P<name>\w+)\}")

Values = dict[str, str | None]

# The text that introduces a value goes with it: ": {detail}", " ({detail})" and " of {scale_set}".
_IN_PROSE = re.compile(
    rf"(?P<before>: | \(| (?:of|for|on) (?=\{{scale_set\}}))?{PLACEHOLDER.pattern}(?P<after>(?<=\}})\))?"
)
_WITHOUT_A_NAME = {"scale_set": "the scale set", "namespace": "the scale set's namespace"}


def prose(template: str, values: Values) -> str:
    """Reads as a sentence even where the data lacks a value."""

    def fill(match: re.Match[str]) -> str:
        before, name, after = match["before"] or "", match["name"], match["after"] or ""
        if name not in values:
            return match[0]
        if value := values[name]:
            return before + value + after
        if before == " (":
            return "" if after else before
        return ("" if before else _WITHOUT_A_NAME.get(name, "")) + after

    text = re.sub(r" +(?= |[.,;:](?: |$))", "", _IN_PROSE.sub(fill, template)).strip()
    return re.sub(r"^(the scale set|runners)", lambda start: start[0].capitalize(), text)
