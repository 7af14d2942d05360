"""OpenTelemetry's JSON, where every value is tagged with its type, to an envelope."""

from typing import Any

from forensics.parsers.base.values import Document, dig, list_of


def envelope_of(record: object, resource: object) -> Document:
    stamps = (dig(record, key) for key in ("timeUnixNano", "observedTimeUnixNano"))
    body = _untagged(dig(record, "body"))
    return {
        "timestamp": next((stamp for stamp in stamps if stamp not in (None, 0, "0")), None),
        "log": body if isinstance(body, dict) and body else str(body or ""),
        "severity": dig(record, "severityText") or "INFO",
        "attributes": _mapping(dig(record, "attributes")),
        "resource": _mapping(dig(resource, "attributes")),
    }


def _mapping(pairs: object) -> Document:
    return {str(dig(pair, "key")): _untagged(dig(pair, "value")) for pair in list_of(pairs)}


def _untagged(tagged: object) -> Any:
    if not isinstance(tagged, dict):
        return tagged
    if "kvlistValue" in tagged:
        return _mapping(dig(tagged, "kvlistValue", "values"))
    if "arrayValue" in tagged:
        return [_untagged(item) for item in list_of(dig(tagged, "arrayValue", "values"))]
    return next(iter(tagged.values()), None)
