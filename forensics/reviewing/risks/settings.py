"""Gives the queries the two relations that SQL cannot make: Helm's work on values files, and the date."""

import json

from forensics.analysis.case import Case
from forensics.analysis.sql.engine import Row, table
from forensics.analysis.sql.literals import literal, select_rows
from forensics.parsers.base.values import dig, list_of, text_of
from forensics.parsers.structured.helm_values import SCALE_SET
from forensics.reviewing.risks.layering import ValuesFile, layered
from forensics.reviewing.risks.rendering import rendered_places, rendered_spec
from forensics.times import now

_VALUES_FILES = f"""
SELECT settings_id, cluster, origin.source, body FROM standing_settings
WHERE kind = 'HelmValues' AND (body ->> '$.spec.chart') = {literal(SCALE_SET)}
ORDER BY settings_id"""
_RENDERED_TYPES = {
    "settings_id": "BIGINT",
    **dict.fromkeys(("namespace", "name", "spec"), "VARCHAR"),
    "places": [{"path": "VARCHAR", "lead": "VARCHAR", "source": "VARCHAR", "line": "BIGINT"}],
}


def offer_settings(case: Case) -> list[ValuesFile]:
    """Returns the scale sets' values files, as they were put together."""
    files = layered([_values_file(*row) for row in case.query(_VALUES_FILES).rows])
    case.reading.offer(
        table,
        rendered_values=lambda: select_rows(list(map(_rendered, files)), _RENDERED_TYPES),
        today=lambda: f"SELECT {literal(now())} AS moment",
    )
    return files


def _values_file(settings_id: int, cluster: str | None, source: str, text: str) -> ValuesFile:
    body = json.loads(text)
    places = [place | {"source": source} for place in list_of(body.get("places"))]
    return ValuesFile(settings_id, cluster, source, body, dig(body, "spec", "values") or {}, places)


def _rendered(file: ValuesFile) -> Row:
    return {
        "settings_id": file.settings_id,
        "namespace": text_of(file.values.get("namespaceOverride")) or dig(file.body, "metadata", "namespace"),
        "name": file.name and file.name.replace("_", "-"),
        "spec": json.dumps(rendered_spec(file.values)),
        "places": rendered_places(file.places),
    }
