"""The alert rules and the dashboard's queries, as Prometheus evaluates them."""

import json
import re
import subprocess

import pytest
import yaml

from tests.conftest import ROOT
from tests.deploy.test_chart import CHART

pytestmark = pytest.mark.services

ALERTS = CHART / "monitoring/alerts.yaml"
DASHBOARD = json.loads((CHART / "monitoring/dashboard.json").read_text())
OPEN = 'forensics_open_incidents{instance="%s", scale_set="linux", cause="image-pull-failed"}'
HELD = 'forensics_waiting_jobs{scale_set="linux", stage="pod-starting", cause="image-pull-failed"}'
LONGEST = 'forensics_longest_wait_seconds{scale_set="linux"}'
DELIVERIES = 'forensics_webhook_deliveries_total{result="%s"}'
FAILED_SENDS = 'forensics_sends_total{channel="notify", result="failed"}'
# An hour, by the minute, in promtool's notation.
WELL = {
    "forensics_lines_total": "0+100x60",
    "forensics_gaps_total": "0x60",
    "forensics_pods": "3x60",
    'forensics_lag_seconds{of="fleet"}': "20x60",
    'forensics_lag_seconds{of="cluster"}': "20x60",
    'forensics_lag_seconds{of="github"}': "400x60",
    'forensics_github_requests_total{result="changed"}': "0+5x60",
    "forensics_spooled_rows": "5 9 2 " * 20,
    'forensics_waiting_jobs{scale_set="linux", stage="scheduling"}': "2x60",
    LONGEST: "30x60",
    'forensics_stage_wait_seconds{scale_set="linux", stage="scheduling", percentile="50"}': "4x60",
    'forensics_stage_wait_seconds{scale_set="linux", stage="scheduling", percentile="90"}': "9x60",
    DELIVERIES % "stored": "0+9x60",
    DELIVERIES % "refused": "0+1x60",
    FAILED_SENDS: "0x50 1x9",
}
INCIDENT = {OPEN % "collect": "1x60", OPEN % "serve": "1x60"}
TROUBLES = [
    (None, {}),
    ("ArcIncident", INCIDENT),
    ("ArcJobsHeld", INCIDENT | {HELD: "500x60", LONGEST: "0+60x60"}),
    (None, INCIDENT | {HELD: "3x60"}),  # each job waits only briefly
    ("ArcUnexplainedWait", {LONGEST: "0+60x60"}),
    ("ForensicsCollectorDown", {"forensics_lines_total": "0x10"}),
    ("ForensicsCollectorDown", {"forensics_lines_total": "_x60"}),
    ("ForensicsCollectorDown", {'forensics_lines_total{cluster="eu"}': "0x10"}),
    ("ForensicsServeDown", {FAILED_SENDS: "0x10"}),
    (None, {FAILED_SENDS: "_x60"}),
    ("ForensicsBehind", {'forensics_lag_seconds{of="cluster"}': "0+60x60"}),
    ("ForensicsBehind", {'forensics_lag_seconds{of="github"}': "0+60x60"}),
    ("ForensicsRowsWaitForBucket", {"forensics_spooled_rows": "0+50x60"}),
    (None, {"forensics_spooled_rows": "0x60"}),
    ("ForensicsWebhooksFailing", {DELIVERIES % "failed": "0x55 1x4"}),
    ("ForensicsWebhooksRefused", {DELIVERIES % "stored": "0x60"}),
    ("ForensicsSendsFailing", {FAILED_SENDS: "0+0.2x60"}),
]


def promtool(*arguments):
    done = subprocess.run(["promtool", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def evaluate(tmp_path, cases):
    """Each case is the series that differ from a fleet that is well, and each query's samples after an hour."""
    tests = [
        {
            "interval": "1m",
            "input_series": [{"series": name, "values": values.strip()} for name, values in (WELL | series).items()],
            "promql_expr_test": [
                {"expr": query, "eval_time": "59m", "exp_samples": samples} for query, samples in expected.items()
            ],
        }
        for series, expected in cases
    ]
    (tmp_path / "cases.yaml").write_text(yaml.safe_dump({"rule_files": [str(ALERTS)], "tests": tests}))
    promtool("test", "rules", tmp_path / "cases.yaml")


def test_promtool_accepts_the_rules():
    promtool("check", "rules", "--lint-fatal", ALERTS)


def test_each_trouble_fires_its_own_alert_once_and_no_other(tmp_path):
    names = {rule["alert"] for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]}
    assert {name for name, _ in TROUBLES if name} == names
    firing = 'count by (alertname) (ALERTS{alertstate="firing"})'
    samples = {name: [{"labels": f'{{alertname="{name}"}}', "value": 1}] for name in names}
    evaluate(tmp_path, [(series, {firing: samples.get(name, [])}) for name, series in TROUBLES])


def test_every_query_of_the_dashboard_finds_data(tmp_path):
    queries = [
        target["expr"].replace("$scale_set", "linux").replace("$__rate_interval", "5m")
        for panel in DASHBOARD["panels"]
        for target in panel["targets"]
    ]
    one = [{"labels": "{}", "value": 1}]
    evaluate(tmp_path, [(INCIDENT, {f"group({query})": one for query in queries} | {queries[0]: one})])


def test_every_metric_that_they_use_is_one_of_the_programs():
    program = "".join(path.read_text() for path in (ROOT / "forensics").rglob("*.py"))
    used = set(re.findall(r"forensics_\w+", ALERTS.read_text() + json.dumps(DASHBOARD)))
    assert {name for name in used if f'"{name.removesuffix("_total")}"' not in program} == set()
