"""What reaches a store from the files and the objects that only risks read."""

import json

import pytest

from forensics.importer.run import import_paths
from forensics.intake import Intake
from forensics.store.location import Store
from tests.lab.collecting import StoreReader

VALUES = """\
# old: plum-one
githubConfigUrl: https://github.com/acme
githubConfigSecret:
  github_token: plum-two
  github_app_private_key: |
    plum-three is not found
ourOwn: plum-four
minRunners: 2
proxy:
  https:
    url: http://bob:plum-five@proxy.example.test
template:
  spec:
    containers:
      - name: runner
        args: [--login, plum-six]
        env:
          - name: REGISTRY
            value: plum-seven
"""


def indented(text, columns):
    return "".join(" " * columns + line for line in text.splitlines(keepends=True))


def release(kind, spec):
    return f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: build\nspec:\n{spec}"


FORMS = {
    "plain": VALUES,
    "windows": "\ufeff" + VALUES.replace("\n", "\r\n"),
    "capitals": f"OUR_TEAM: builds\n{VALUES}",
    "helm-get": f"COMPUTED VALUES:\n{VALUES}",
    "documents": f"---\n{VALUES}---\nflags:\n  updateStrategy: eventual\n",
    "template": VALUES.replace("minRunners: 2", "{{- if .Values.warm }}\nminRunners: 2\n{{- end }}"),
    "anchor": f"_shared: &shared\n{indented(VALUES, 2)}build:\n  <<: *shared\n",
    "umbrella": f"gha-runner-scale-set:\n{indented(VALUES, 2)}",
    "flux": release("HelmRelease", f"  chartRef:\n    name: arc\n  values:\n{indented(VALUES, 4)}"),
    "argo": release(
        "Application", f"  source:\n    chart: gha-runner-scale-set\n    helm:\n      values: |\n{indented(VALUES, 8)}"
    ),
}


def imported(tmp_path, text):
    (tmp_path / "values.yaml").write_bytes(text.encode())
    with Intake(Store.at(str(tmp_path / "store"))) as intake:
        import_paths(["values.yaml"], intake)
    return StoreReader(tmp_path / "store")


@pytest.mark.parametrize("form", FORMS)
def test_values_are_stored_as_their_settings_and_without_their_secrets(tmp_path, form):
    stored = imported(tmp_path, FORMS[form])
    bodies = [json.loads(row["body"]) for row in stored.rows("objects", kind="HelmValues")]
    [body] = [body for body in bodies if body["spec"]["chart"] == "gha-runner-scale-set"]
    [line] = [place["line"] for place in body["places"] if place["path"] == "minRunners"]
    assert body["spec"]["values"]["minRunners"] == 2 and FORMS[form].splitlines()[line - 1].strip() == "minRunners: 2"
    assert "plum" not in str([stored.rows("objects"), stored.rows("logs")])


@pytest.mark.parametrize(
    "text",
    [
        "minRunners: 2\nError: INSTALLATION FAILED: cannot re-use a name\n",
        "minRunners: 2\nerror: the server is gone\n",
        '{"level":"info","msg":"refreshing token","githubConfigUrl":"https://github.com/acme"}\n',
        "flags:\n  verbose: true\nupdateStrategy: RollingUpdate\n",
    ],
)
def test_other_text_is_not_taken_for_values(tmp_path, text):
    stored = imported(tmp_path, text)
    assert not stored.rows("objects") and text.splitlines()[-1] in "\n".join(stored.texts())


def test_a_file_of_only_the_secret_leaves_nothing_of_it(tmp_path):
    stored = imported(tmp_path, "githubConfigSecret:\n  our_key: plum\n")
    assert "plum" not in str([stored.rows("objects"), stored.rows("logs")])


def test_values_that_are_no_yaml_are_not_passed_over_in_silence(tmp_path):
    (tmp_path / "values.yaml").write_text("minRunners: 2\ntemplate:\n    spec: {}\n  metadata: {}\n")
    with Intake(Store.at(str(tmp_path / "store"))) as intake:
        [result] = import_paths(["values.yaml"], intake)
    assert "not valid YAML at line 4" in result.problem


@pytest.mark.parametrize(
    ("name", "content", "doubt"),
    [
        ("quote.yaml", 'maxRunners: 4\nminRunners: "2\n', "not valid YAML near line 2"),
        (
            "tab.yaml",
            release("AutoscalingRunnerSet", "  maxRunners: 4\n\tminRunners: 2\n"),
            "not valid YAML near line 6",
        ),
        ("conflict.yaml", "<<<<<<< HEAD\nminRunners: 0\n=======\nminRunners: 2\n>>>>>>> warm\n", "not valid YAML"),
        ("control.yaml", "maxRunners: 4\nminRunners: 2\x07\n", "not valid YAML near line 2"),
        ("map.yaml", "kind: ConfigMap\ndata:\n  values.yaml: |\n    minRunners: 2\n", "line 4 is in no form"),
        ("two.yaml", "maxRunners: 4\n---\nmetadata: {}\nminRunners: 2\n", "line 4 is in no form"),
        ("binary.yaml", "\x89PNG\0\0\0\1" * 99, "not text"),
        ("logo.png", "\x89PNG\0\0\0\1" * 99, None),
        ("README.md", "# Runners\n\nSet this: like so:\n\n```\nminRunners: 2\n```\n", None),
        ("other.yaml", "replicas: [\n", None),
        *((f"{form}.yaml", text, None) for form, text in FORMS.items()),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_file_that_may_hide_a_setting_is_known(tmp_path, name, content, doubt):
    (tmp_path / name).write_bytes(content.encode())
    with Intake(Store.at(str(tmp_path / "store"))) as intake:
        [result] = import_paths([name], intake)
    assert doubt in result.doubt_about_settings if doubt else result.doubt_about_settings is None
