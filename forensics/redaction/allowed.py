"""The env values, arguments and annotations that diagnosis needs. All others are removed."""

import re

from forensics.redaction.markers import hide, marker
from forensics.redaction.shapes import is_made_up

ENV_NAMES = frozenset(
    {
        "ACTIONS_RUNNER_CONTAINER_HOOKS",
        "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE",
        "ACTIONS_RUNNER_PRINT_LOG_TO_STDOUT",
        "ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER",
        "ACTIONS_RUNNER_RETURN_VERSION_DEPRECATED_EXIT_CODE",
        "ACTIONS_RUNNER_USE_KUBE_SCHEDULER",
        "CONTROLLER_MANAGER_CONTAINER_IMAGE",
        "GITHUB_ACTIONS_RUNNER_EXTRA_USER_AGENT",
        "LISTENER_CONFIG_PATH",
        "LOG_LEVEL",
        "NO_PROXY",
        "RUNNER_ALLOW_RUNASROOT",
        "RUNNER_WAIT_FOR_DOCKER_IN_SECONDS",
        "no_proxy",
    }
)

_ANSWERS_FIELDS = frozenset({"message", "error", "status", "code", "reason", "state", "documentation_url"})
_SECRETS_PLACE = re.compile(
    r"(?i)name|namespace|key|path|(?:existing|secret) ?(?:name|secret)|type|audience|default ?mode|expiration ?seconds"
    r"|url|user(?:name)?|github_app_(?:installation_)?id"
)
_ANNOTATION = re.compile(
    r"(?:actions\.github\.com|meta\.helm\.sh|karpenter\.sh|cluster-autoscaler\.kubernetes\.io)/.*"
    r"|(?:node\.alpha|volumes)\.kubernetes\.io/.*"
    r"|kubectl\.kubernetes\.io/(?:default-container|restartedAt)|runner-scale-set-id"
)
_CONTROLLER_FLAG = re.compile(
    r"--(?:update-strategy|log-level|log-format|watch-single-namespace|runner-max-concurrent-reconciles"
    r"|(?:listener-)?metrics-(?:addr|endpoint)|health-probe-bind-address|(?:enable-)?leader-election(?:-id)?"
    r"|auto-scaler-image-pull-secrets|exclude-label-propagation-prefix|k8s-client-rate-limiter-(?:qps|burst))=.*"
)
_UPDATE_STRATEGIES = ("eventual", "immediate")  # where the flag and its value are two arguments
_FLAG = re.compile(r"--[a-z][a-z0-9-]*|-[a-zA-Z]{1,3}")
_SECRET_FLAG = re.compile(r"-p|--.*(?:token|pass|secret|key|jitconfig).*")
_PATH = re.compile(r"(?:unix://|\.{0,2})(?:/[a-z_.][a-zA-Z0-9_.-]{0,30})+/?")
_PROGRAM = re.compile(r"[a-z][a-z0-9_.-]{0,30}")
_COMMON_PROGRAMS = frozenset({"bash", "chown", "cp", "docker", "dockerd", "exec", "run.sh", "sh", "sleep", "sudo"})


def says_where_a_secret_is(key: str) -> bool:
    """Or whose it is: the fields that stay under a key such as `secret` or `credentials`."""
    return bool(_SECRETS_PLACE.fullmatch(key))


def env_value(name: str, value: str) -> str:
    return value if name in ENV_NAMES else hide(value, "env-value")


def data_value(key: str, value: str) -> str:
    """A Secret's, or else an API's answer, whose complaint must stay."""
    return value if key in _ANSWERS_FIELDS and not is_made_up(value) else hide(value, "named-secret")


def annotation_value(key: str, value: str) -> str:
    if _ANNOTATION.fullmatch(key):
        return value
    return hide(value, "last-applied" if key.endswith("last-applied-configuration") else "annotation")


def argument(text: str, previous: str | None) -> str:
    """An argument or a script, cut down to its programs, paths and flag names. A command's first has no `previous`."""
    kept: list[str] = []
    for word in text.split():
        shown = _word(word, previous)
        if shown != marker("argument") or kept[-1:] != [shown]:
            kept.append(shown)
        previous = word
    return text if kept == text.split() else " ".join(kept)


def _word(word: str, previous: str | None) -> str:
    if previous is None and _PROGRAM.fullmatch(word) and not is_made_up(word):
        return word
    if (_FLAG.fullmatch(word) and not is_made_up(word)) or _CONTROLLER_FLAG.fullmatch(word) or word in _COMMON_PROGRAMS:
        return word
    flag, equals, value = word.partition("=")
    if equals and _FLAG.fullmatch(flag):
        return f"{flag}={_word(value, flag)}"
    if (_PATH.fullmatch(word) or word in _UPDATE_STRATEGIES) and not _SECRET_FLAG.fullmatch(previous or ""):
        return word
    return hide(word, "argument")
