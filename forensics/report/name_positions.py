"""Tells where a name that is also an ordinary word, such as `build`, stands as a name."""

import re

from forensics.report.names import Name
from forensics.report.patterns import IS, SUFFIX
from forensics.report.vocabulary import PATH_WORDS, is_wording

# What comes before a name of each kind.
_INTRODUCED = {
    kind: re.compile(f"(?:{pattern})$")
    for kind, pattern in {
        "ns": r"(?i:namespaces?)(?:/|:? +)|(?<!\S)-n +|serviceaccount:",
        "set": r"(?i:scale[ -]?set|runnersets?(?:\.actions\.github\.com)?)[ /]|[Nn]ame: +|runs-on:? "
        r"|Running job: |(?<!\S)-n \S+ ",
        "node": r"(?i:nodes?)(?:/|:? +)|assigned \S+ to ",
        "org": r"://[^/\s]+/|\.(?:com|io|example)[/:]|/(?:orgs|repos|enterprises)/|--repo |git@[\w.-]+:",
        "repo": rf"(?:repoName|repository){IS}|/(?:_work|__w)/(?:[\w.-]+/)?",
        "branch": r"refs/(?:heads|tags)/|(?i:branch)" + IS,
        "user": rf"(?i:actor|login|user|username){IS}|[uU]ser \\*\"|/home/|/Users/",
        "host": r"""://|@|lookup |(?i:no_?proxy|hostnames|searches)[\\"]*[:=] ?\[?(?:[\w.*:/\\"-]*, ?)*[\\"]*""",
        "cluster": r"--(?:cluster|context|kube-context)[ =]",
        "group": r"(?i:runner group) ",
        "env": r"(?i:environment):? ",
        "reviewer": r"(?i:reviewers?):? ",
        "cloud": r"(?i:projects?|resourceGroups|role)/|(?:gce|gs|s3)://|(?:amazonaws|googleapis)\.com/",
        "label": r"(?i:labels?|runs-on):? ",
    }.items()
}
# These are also quoted, joined and derived from, with nothing to introduce them.
_UNINTRODUCED = frozenset({"set", "ns", "node", "org", "cluster", "group", "label", "env", "reviewer"})
_GENERATED = re.compile(rf"-(?:{SUFFIX}(?![a-z0-9])|runner-?{SUFFIX}|[bcdf4-9]{{4,8}}-listener|gha-rs)")
_KUBELET_FOLDER = re.compile(r"_[a-z0-9.-]+_[0-9a-f]{8}-")
_OPENS_VALUE = re.compile(r"""(?:^|["'`=]|\\u0022)$""")
_CLOSES_VALUE = re.compile(r"""$|\\*["'`]|[,&]""")
_IN_LIST = r"\[(?:[^\]\n]*, *)?"
_OPENS_YAML_VALUE = re.compile(rf"(?:^|\n) *(?:- +|(?:- +)?[\w./-]+: +(?:{_IN_LIST})?|{_IN_LIST})\Z")
_CLOSES_YAML_VALUE = re.compile(r" *(?:\Z|\n|\]|,[^\n]*\]| #)")
_OPENS_KEY = re.compile(r'(?:[{,]\s*|^\s*)\\*"$')
_CLOSES_KEY = re.compile(r'\\*":')
_LAST_WORD = re.compile(r"([\w.-]+)/$")
_REST_OF_WORD = re.compile(r"[a-z0-9-]*")


def stands_as_name(word: str, name: Name, before: str, after: str) -> bool:
    if word not in name.spellings and word != word.lower():
        return False
    if name.kinds & _UNINTRODUCED and (_GENERATED.match(after) or _KUBELET_FOLDER.match(after)):
        return not before.endswith("-")
    if before[-1:] in ("-", "_", ".") or after[:1] == "_" or re.match(r"\.[a-z]", after):
        return "repo" in name.kinds and after.startswith(".git")
    if after.startswith("-"):
        return bool(name.kinds & {"set", "ns", "org"}) and not is_wording(
            word.lower() + _REST_OF_WORD.findall(after)[0]
        )
    if word == "api" and after.startswith("/v"):
        return False
    if any(_INTRODUCED[kind].search(before) for kind in name.kinds):
        return True
    if word.isdigit():
        return False
    return bool(name.kinds & _UNINTRODUCED) and (_is_value(before, after) or _is_in_path(word, before, after))


def word_before_slash(before: str) -> str | None:
    found = _LAST_WORD.search(before)
    return found[1] if found else None


def _is_value(before: str, after: str) -> bool:
    if _OPENS_KEY.search(before) and _CLOSES_KEY.match(after):
        return False
    if before.endswith("Job ") and after.startswith(" completed with"):
        return True
    if _OPENS_YAML_VALUE.search(before) and _CLOSES_YAML_VALUE.match(after):
        return True
    return before.endswith("=") or bool(_OPENS_VALUE.search(before) and _CLOSES_VALUE.match(after))


def _is_in_path(word: str, before: str, after: str) -> bool:
    return word not in PATH_WORDS if before.endswith("/") else after.startswith("/")
