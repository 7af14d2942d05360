"""The level and time of lines from the programs around ARC, such as dockerd, Karpenter, Argo CD and Flux.

Their fields have no agreed names, so they get no `message`, and the rules see the whole line.
"""

import polars as pl

from forensics.parsers.base.stamps import STAMP
from forensics.parsers.formats.line_format import TEXT, LineFormat

_LEVEL = "((?i:trace|debug|info|warn(?:ing)?|error|fatal|panic))"
_JSON_LEVEL = rf'"(?:level|severity|lvl|log\.level)"\s*:\s*"{_LEVEL}"'
_JSON_TIME = rf'"(?:time|ts|@?timestamp)"\s*:\s*"?({STAMP}|[0-9]{{10}}[0-9.]*)'
_PAIR = r'[A-Za-z_.]+=(?:"(?:[^"\\]|\\.)*"|[^ "]*) '
_LOGFMT_LEVEL = rf'^(?:{_PAIR})*?(?:level|lvl)="?{_LEVEL}"? [A-Za-z_.]+='
_LOGRUS = rf"^(TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\[(?:{STAMP}|[0-9]{{4}})\]"
_FLUX = rf"^(?:{STAMP} )?(debug|info|error) [A-Z][A-Za-z]+/[^ ]+ - "


def _format(name: str, start: str, level: str, stamp: str) -> LineFormat:
    def read(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.select("row", level=TEXT.str.extract(level), stamp=TEXT.str.extract(stamp))

    return LineFormat(name, start, read)


FORMATS = (
    _format("json", rf'\{{(?s:.*)(?:{_JSON_LEVEL}|"(?:time|ts|@?timestamp)"\s*:\s*"{STAMP})', _JSON_LEVEL, _JSON_TIME),
    _format("logfmt", _LOGFMT_LEVEL, _LOGFMT_LEVEL, rf'(?:^| )(?:time|ts|t)="?({STAMP})'),
    _format("logrus", _LOGRUS, _LOGRUS, rf"^....\[({STAMP})"),
    _format("flux", _FLUX, _FLUX, f"^({STAMP})"),
)
