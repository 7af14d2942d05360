"""Finds the names in a case's rows: in the columns that hold one, and where a text says what a word names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import polars as pl

from forensics.parsers.rows.job_lines import ANSWER_FORMAT
from forensics.parsers.rows.kubernetes import HELM_VALUES
from forensics.report.cloud_ids import CLOUD_PLACES, Accounts
from forensics.report.hosts import is_top_level_domain
from forensics.report.input_files import InputFiles
from forensics.report.patterns import IS, NAME, SUFFIX, matches_in
from forensics.report.stand_ins import canonical
from forensics.report.vocabulary import is_fixed

# A name of several kinds takes its stand-in from the first.
KINDS = (
    "set",
    "ns",
    "org",
    "repo",
    "node",
    "cluster",
    "group",
    "label",
    "env",
    "reviewer",
    "user",
    "host",
    "branch",
    "cloud",
)

_REF = r"[^\s\"'\\,;)]*[A-Za-z0-9]"
_OWNER_REPO = rf"(?P<org>{NAME})(?:/(?P<repo>{NAME}))?"
_PATH = rf"{NAME}(?:/{NAME})*"
# How EC2, GKE and AKS name a machine.
_CLOUD_NODE = (
    r"(?:ip|ec2)(?:-[0-9]{1,3}){4}|i-0[0-9a-f]{16}|gk[e3]-[a-z0-9-]+-[0-9a-f]{8}-[a-z0-9]{4}"
    r"|aks-[a-z0-9]+-[0-9]{8}-vmss[0-9A-Za-z]{6}"
)
_GROUP_KEY = r"(?:[rR]unner_?[gG]roup(?:_?[nN]ame)?|runner-group-name|groupName|PoolName|Runner group name)"
_IMAGE = r"(?P<image>[A-Za-z0-9][A-Za-z0-9_.-]*(?::[0-9]+)?(?:/[A-Za-z0-9][A-Za-z0-9_.-]*)+)"
_HOST_LIST = r"""(?P<host_list>(?:\[\]string)?[\[{][^\]}]*|\\*["']?(?:[A-Za-z0-9_.*:/-]|, ?)+)"""
_PLACES = (
    rf"[Nn]amespace{IS}(?P<ns>{NAME})",
    rf"(?:/namespaces/|namespaces? \\*\"|system:serviceaccount:)(?P<ns>{NAME})",
    rf"(?:secret: \\*\"|acquired lease |resource lock )(?P<ns>{NAME})/",
    rf"Successfully assigned (?P<ns>{NAME})/\S+ to (?P<node>{NAME})",
    rf"(?i:autoscaling|ephemeral)(?i:runner|runnerset|listener)\": ?\"(?P<ns>{NAME})/",
    rf"(?P<ns>[a-z0-9-]+)_{NAME}_[0-9a-f]{{8}}-[0-9a-f]{{4}}-",
    rf"(?:scale-set-name|[sS]caleSetName|autoscalingRunnerSetName){IS}(?P<set>{NAME})",
    rf"(?i:autoscalingrunnerset)\": ?(?:\{{\s*\"name\": ?\"|\"{NAME}/)(?P<set>{NAME})",
    rf"(?i:ephemeralrunnerset)\": ?(?:\{{\s*\"name\": ?\"|\"{NAME}/)(?P<runner_set>{NAME})",
    rf"ephemeralrunnersets(?:/|\.actions\.github\.com \\*\")(?P<runner_set>{NAME})",
    rf"runner set scaled\..*[\" ]name{IS}(?P<runner_set>{NAME})",
    rf"(?P<runner_set>[a-z0-9][a-z0-9-]*)-runner-?{SUFFIX}(?:[^a-z0-9]|$)",
    r"(?P<set>[a-z0-9][a-z0-9-]*)-[bcdf4-9]{6,8}-listener",
    rf"(?P<label>[a-z0-9][a-z0-9-]*)-{SUFFIX}-{SUFFIX}(?:[^a-z0-9-]|$)",  # a runner of ARC's legacy mode
    rf"(?:scaleset |[?&]name=)(?P<set>{NAME})(?: already|&)",
    rf"app\.kubernetes\.io/instance{IS}(?P<label>{NAME})",
    r"(?P<label>[a-z0-9][a-z0-9-]*)-gha-rs-controller",
    rf"(?:exceeded|failed) quota: (?P<label>{NAME})",
    rf"""{_GROUP_KEY}\\*["']?(?:: *|=)\\*"(?P<group>(?:[^"\\\n]|\\+u)+)""",
    rf"{_GROUP_KEY}(?:: *|=)'(?P<group>[^'\n]+)",
    rf"""{_GROUP_KEY}=(?P<group>[^\s"'\\&,;]*[A-Za-z0-9])""",
    rf"(?m:^[ \t]*(?:\S+/)?(?:{_GROUP_KEY}|Runner Group): +(?P<group>\w(?:[^#\n]*[^#\s])?))",
    rf"{_GROUP_KEY}: *(?P<group>{NAME})(?:[,;}}\]]|\\n|$)",
    r"""(?i:runner group)(?: found)?(?: with name| named)?:? \\*["'](?P<group>\w[^"'\\\n]*)""",
    rf"(?:/orgs/|/enterprises/|(?:ownerName|github\.com/organization|github\.com/enterprise){IS})(?P<org>{NAME})",
    rf"(?:repoName|github\.com/repository){IS}(?P<repo>{NAME})",
    rf"(?:/repos/|[/@]github\.com[/:]|(?:raw\.githubusercontent|codeload\.github)\.com/|/_actions/){_OWNER_REPO}",
    rf"""(?:action(?: repository)? |uses{IS}|\[group\]Run )[\\"'`]*{_OWNER_REPO}(?:/{_PATH})?@""",
    rf"(?:RepositoryName|[rR]epository|Worker\] +\"v){IS}(?P<org>{NAME})/(?P<repo>{NAME})",
    rf"(?i:config_?url|githuburl){IS}https?://[^/\s]+/(?:enterprises/)?{_OWNER_REPO}",
    rf"{_OWNER_REPO}/(?:\.github/workflows/|actions/runs/)",
    rf"(?:git@|ssh://(?:{NAME}@)?)(?P<host>{NAME})(?::[0-9]+/|:/?|/)(?P<repository_path>{_PATH})",
    rf"(?:://(?:[^\s/@\"]+@)?{NAME}(?::[0-9]+)?/|@{NAME}:)(?P<repository_path>{_PATH})\.git(?:[^A-Za-z0-9]|$)",
    rf"/(?:_work|__w)/(?P<repo>{NAME})/",
    rf"""(?:(?i:image(?:_?(?:id|name|ref))?){IS}|(?:image(?: name| tag)?|reference) \\*["']){_IMAGE}""",
    rf"(?:docker(?:-pullable)?://|access denied for |docker (?:pull|push) |repository name \(|Pulling from ){_IMAGE}",
    rf"(?P<image>(?:(?:ghcr|docker|quay|gcr|azurecr)\.io|pkg\.dev|ecr\.aws)/{_PATH})",
    rf"(?P<image>{NAME}:[0-9]{{2,5}}/{_PATH})(?::[A-Za-z0-9]|@sha256)",
    rf"FROM (?:--platform=\S+ )?{_IMAGE}",
    rf"\.dkr\.ecr\.[a-z0-9-]+\.amazonaws\.com(?:\.cn)?/(?P<image>{_PATH})",
    # Wherever it has a registry and a tag. A source file and its line differ by the dot in the last part.
    rf"""(?:^|[\s"'`=(])(?P<image>{NAME}\.[a-z]+/{_PATH}/[a-z0-9_-]+)(?::[A-Za-z0-9]|@sha256)""",
    rf"/v2/(?P<image>{_PATH})/(?:manifests|blobs)/",
    rf"refs/(?:heads|tags)/(?P<branch>{_REF})",
    rf"(?:nodeName|NodeName|Node|kubernetes\.io/hostname|Machine name){IS}(?P<node>{NAME})",
    rf"(?:[nN]odes? \\*[\"']|Registered Node |[ \"]node/)(?P<node>{NAME})",
    rf"(?:^|[^A-Za-z0-9]|\\[nt])(?P<node>{_CLOUD_NODE})",
    rf"(?i:node-?(?:group|pool)|agentpool)(?:-name)?{IS}(?P<label>{NAME})",
    rf"(?i:cluster[_-]?name|azure\.com/cluster){IS}(?P<cluster>{NAME})",
    rf"(?:(?:[aA]ctor|login|[uU]ser[nN]ame){IS}|/home/|/Users/|\\Users\\+)(?P<user>{NAME})",
    rf"[uU]ser \\*\"(?P<user>{NAME})\\*\"",
    rf"(?:https?://(?:[^\s/@\"]+@)?|(?:tcp|udp):? lookup |resolve host: |wanted to match )(?P<host>{NAME})",
    r"(?:certificate is valid for |DNS:)(?P<host_list>[\w.*:-]+(?:, (?:not )?[\w.*:-]+)*)",
    rf"""(?i:no[_-]?proxy|hostnames|searches|dnsNames)\\*["']?[:=] ?{_HOST_LIST}""",
    r"(?:hostnames|searches):(?P<host_list>(?:(?:\n|\\n) *- \S+?)+(?:\n|$))",
    r"(?:^|\n|\\n)search (?P<host_list>(?:[A-Za-z0-9.-]+ )*[A-Za-z0-9-]+\.[A-Za-z0-9. -]+)",
    rf"""["'](?:hostname|subdomain){IS}(?P<node>{NAME})""",
    *CLOUD_PLACES,
)
_COLUMN_KINDS = {"namespace": "ns", "cluster": "cluster", "branch": "branch", "host": "host", "runner_group": "group"}
_ANSWER_KINDS = {"env": "environment", "reviewer": "reviewers", "group": "runner_group"}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TEXT_COLUMNS = ("text", "body", "message", "source", "pod", "name", "runner", "url", "reason")
_REPOSITORY_ALONE = re.compile(_OWNER_REPO)


@dataclass
class Name:
    kinds: set[str] = field(default_factory=set)
    spellings: set[str] = field(default_factory=set)

    @property
    def kind(self) -> str:
        return min(self.kinds, key=KINDS.index)


class Names:
    def __init__(self) -> None:
        self._found: dict[str, set[str]] = {kind: set() for kind in (*KINDS, "runner_set")}
        self.accounts = Accounts()
        self.files = InputFiles()

    def add(self, kind: str, values: Iterable[str | None]) -> None:
        self._found[kind].update(value.partition(":")[0] if kind == "host" else value for value in values if value)

    def add_repositories(self, repositories: Iterable[str | None]) -> None:
        for repository in filter(None, repositories):
            self._add_groups(_REPOSITORY_ALONE.search(repository))

    def add_rows(self, rows: pl.DataFrame) -> None:
        self.files.add_rows(rows)
        self.accounts.add_rows(rows)
        for column in _COLUMN_KINDS.keys() & rows.columns:
            self.add(_COLUMN_KINDS[column], rows[column].unique())
        if "repository" in rows.columns:
            self.add_repositories(rows["repository"].unique())
            self.add("label", rows["labels"].explode().unique())
        if "format" in rows.columns:
            self._add_answers(rows.filter(pl.col("format") == ANSWER_FORMAT)["text"])
        if {"kind", "name"} <= set(rows.columns):
            self._add_objects(rows)
        self.add_texts(pl.concat([rows[column].unique() for column in _TEXT_COLUMNS if column in rows.columns]))

    def add_settings(self, objects: Sequence[tuple[str | None, ...]]) -> None:
        columns = dict.fromkeys(("cluster", "kind", "namespace", "name", "body"), pl.String)
        rows = pl.DataFrame(objects, schema=columns, orient="row")
        self.add_rows(rows)
        for kind, of_kind in (("set", HELM_VALUES), ("label", "ResourceQuota")):
            self.add(kind, rows.filter(pl.col("kind") == of_kind)["name"].unique())

    def add_texts(self, texts: pl.Series) -> None:
        self.accounts.add_texts(texts)
        for place in _PLACES if len(texts) else ():
            for found in matches_in(texts, place):
                self._add_groups(re.match(place, found))

    def by_canonical_name(self) -> dict[str, Name]:
        names: dict[str, Name] = {}
        found = {**self._found, "set": self._scale_sets(), "node": self._nodes()}
        for kind in KINDS:
            for spelling in found[kind]:
                if not is_fixed(canonical(spelling)) and "[redacted:" not in spelling:
                    name = names.setdefault(canonical(spelling), Name())
                    name.kinds.add(kind)
                    name.spellings.add(spelling)
        return names

    def _add_groups(self, match: re.Match[str] | None) -> None:
        groups = match.groupdict() if match else {}
        if path := groups.pop("repository_path", None):
            *owners, groups["repo"] = path.split("/")
            groups["org"] = owners[0] if owners else None
            self.add("org", owners[1:])
        if image := groups.pop("image", None):
            return self._add_image(image)
        if hosts := groups.pop("host_list", None):
            self.add("host", _hosts_in(hosts))
        if groups.get("org") == "actions":
            return self.add("host", [groups.get("host")])
        for kind, value in groups.items():
            self.add(kind, [value and value.removesuffix(".git")])
        return None

    def _add_image(self, image: str) -> None:
        """All but the last part says whose it is."""
        owners = image.split("/")[:-1]
        if owners and re.search("[.:]", owners[0]):
            self.add("host", [owners.pop(0)])
        if "actions" not in owners[:1]:
            self.add("org", owners)

    def _add_answers(self, texts: pl.Series) -> None:
        """GitHub allows any character in these names."""
        for text in texts.drop_nulls().unique():
            for kind, key in _ANSWER_KINDS.items():
                for values in re.findall(rf'"{key}": \[?((?:{_QUOTED}(?:, (?={_QUOTED}[,\]]))?)+)', text):
                    self.add(kind, (quoted[1:-1] for quoted in re.findall(_QUOTED, values)))

    def _add_objects(self, rows: pl.DataFrame) -> None:
        for kind, of_kind in (("node", "Node"), ("set", "AutoscalingRunnerSet"), ("runner_set", "EphemeralRunnerSet")):
            self.add(kind, rows.filter(pl.col("kind") == of_kind)["name"].unique())
        if "body" in rows.columns:
            lists = rows["body"].str.extract(r'"runnerScaleSetLabels": ?(\[[^\]]*)').drop_nulls().unique()
            self.add("label", (label for one in lists for label in re.findall(r'"([^"]+)"', one)))

    def _scale_sets(self) -> set[str]:
        """A runner set is named after its scale set, with a suffix in all but the newest releases."""
        declared = set(map(canonical, self._found["set"]))
        derived = {re.sub(f"-{SUFFIX}$", "", name) for name in self._found["runner_set"] - declared}
        return self._found["set"] | derived

    def _nodes(self) -> set[str]:
        """A node is also called by the first part of its name. Runners call their own pod a machine."""
        nodes = {node for node in self._found["node"] if not re.search(f"-runner-?{SUFFIX}$", node)}
        return nodes | {node.partition(".")[0] for node in nodes if not node[0].isdigit()}


def _hosts_in(listed: str) -> list[str]:
    """Addresses show by their shape, and a suffix such as `.svc` names nobody."""
    words = re.findall(
        NAME, re.sub(r"\[redacted:.*|^\[\]string|, not |DNS:|, IP$|\\[nt]|[0-9a-f:]*::[0-9a-f:]*", " ", listed)
    )
    endings = {word for word in words if f".{word}" in listed and "." not in word and is_top_level_domain(word)}
    return [word for word in words if re.search("[A-Za-z]", word) and word not in endings]
