import re

import duckdb
import pytest

from forensics.analysis.rules.catalogue import load_causes
from forensics.analysis.rules.wording import wordings
from forensics.analysis.sql.library import LAYERS, definitions
from forensics.analysis.sql.references import names_used
from forensics.errors import ForensicsError
from tests.conftest import ROOT
from tests.queries.scenario import SECRET_ERROR, Scenario

DOCUMENTED_RULE = re.search(r"```sql\n(/\*.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)[1]
HEADER = '/*\ntitle = "Broken"\n*/\n'
BROKEN = {
    "no-header": "SELECT 1",
    "bad-toml": "/*\ntitle = \n*/\nSELECT 1",
    "bad-key": '/*\ntitle = "a"\nlast = "5m"\n*/\nSELECT 1',
    "bad-fix": '/*\ntitle = "a"\n[[fix]]\nstep = "now"\n*/\nSELECT 1',
    "bad-sql": HEADER + "SELEC 1",
    "bad-column": HEADER + "SELECT nothing FROM signals",
    "no-confidence": HEADER + "FROM signals",
    "writes": HEADER + "DROP TABLE signals",
    "unfinished": HEADER + "CREATE VIEW ours AS",
    "missing-file": HEADER + "FROM read_csv('nowhere.csv')",
    "reads-itself": HEADER + "FROM sightings",
}


@pytest.mark.parametrize(
    "saved", [lambda text: text.encode(), lambda text: text.replace("\n", "\r\n").encode("utf-16")]
)
def test_a_teams_rule_runs_beside_broken_ones_which_are_named(tmp_path, saved):
    rules = tmp_path / "rules"
    rules.mkdir()
    (rules / "licence-server-down.sql").write_bytes(saved(DOCUMENTED_RULE.rstrip() + "; -- é\n"))
    for name, text in BROKEN.items():
        (rules / f"{name}.sql").write_text(text)
    scenario = Scenario(tmp_path)
    scenario.scale_set().says(10, "entrypoint: licence server refused the connection")
    scenario.scale_set("docs").error(10, SECRET_ERROR)
    answer = scenario.explain(rules=(rules,))
    assert {(one.cause, one.scale_set) for one in answer.findings} == {
        ("licence-server-down", "ci/build"),
        ("secret-unavailable", "ci/docs"),
    }
    assert sorted(re.search(r"rule (\S+)\.sql was skipped: .+", note)[1] for note in answer.notes) == sorted(BROKEN)


def test_a_missing_rules_folder_is_refused(tmp_path):
    with pytest.raises(ForensicsError, match="not a folder"):
        load_causes([tmp_path / "nowhere"])


def test_headers_name_only_causes_and_signals_that_exist():
    causes = load_causes().causes
    sql = "".join(one.read() for one in definitions().values() if one.layer in ("signals", "timeline"))
    signals = {row.signal for row in wordings()} | set(re.findall(r"'([a-z-]+)'", sql))
    for cause in causes:
        assert {*cause.leads_to, *cause.overrides} <= {other.id for other in causes}, cause.id
        assert set(cause.cleared_by) <= signals, cause.id
        own_signals = set(re.findall(r"'([a-z-]+)'", cause.sql))
        named = {name for step in cause.steps for name in (step.condition.only_with, step.condition.not_with) if name}
        assert named <= signals | own_signals, cause.id
        assert {"now", "verify" if cause.id != "no-matching-scale-set" else "prevent"} <= {
            step.step for step in cause.fix
        }


def test_sql_reads_only_its_own_layer_and_those_below():
    for definition in definitions().values():
        layers = {
            definitions()[name].layer
            for name in names_used(duckdb.default_connection(), definition.read())
            if name in definitions()
        }
        assert layers <= set(LAYERS[: LAYERS.index(definition.layer) + 1]), definition.name
