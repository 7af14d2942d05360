import json

import pytest
from jsonschema import Draft202012Validator

from forensics.explanation import STAGES
from tests.conftest import ROOT
from tests.render.examples import diagnosed, empty

SCHEMA = json.loads((ROOT / "forensics" / "explanation.schema.json").read_text())


def closed(schema):
    """The schema lets later releases add keys. This one must not have any that it leaves out."""
    if not isinstance(schema, dict):
        return schema
    return {key: closed(value) for key, value in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


STRICT = Draft202012Validator(closed(SCHEMA))


def test_it_is_a_schema_that_knows_every_stage():
    Draft202012Validator.check_schema(SCHEMA)
    assert SCHEMA["$defs"]["job"]["properties"]["wait"]["items"]["properties"]["stage"]["enum"] == list(STAGES)


@pytest.mark.parametrize("explanation", [diagnosed(), empty()])
def test_it_describes_every_key(explanation):
    STRICT.validate(explanation.to_json())


@pytest.mark.parametrize(
    ("sample", "arguments"),
    [("backoff", ["20300052389"]), ("deadlock", []), ("secret-delay", []), ("healthy", ["404"])],
)
def test_real_answers_validate(forensics, sample_store, sample, arguments):
    done = forensics("explain", *arguments, "--store", sample_store(sample), "--offline", "--format", "json")
    STRICT.validate(json.loads(done.stdout))


@pytest.mark.parametrize(("key", "value"), [("confidence", "sure"), ("started_at", "noon"), ("run_ids", ["1"])])
def test_a_wrong_value_is_refused(key, value):
    answer = diagnosed().to_json()
    answer["findings"][0][key] = value
    assert not Draft202012Validator(SCHEMA).is_valid(answer)
