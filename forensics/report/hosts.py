"""Tells a host from a file's name, an identifier or a field's path, and a public host from a team's own."""

import re
from functools import cache, lru_cache

from publicsuffixlist import PublicSuffixList

from forensics.report.vocabulary import is_known_word, is_wording

PUBLIC_HOST = (
    r"(?:github\.com|githubstatus\.com|githubusercontent\.com|ghcr\.io|docker\.io|docker\.com|quay\.io|gcr\.io"
    r"|public\.ecr\.aws|k8s\.io|kubernetes\.io|containerd\.io|helm\.sh|karpenter\.sh|k8s\.aws|summerwind\.dev"
    r"|nvidia\.com|golang\.org|uber\.org|projectcalico\.org|mcr\.microsoft\.com|cloud\.google\.com|eks\.amazonaws\.com"
    r"|kubernetes\.azure\.com|kubernetes\.default\.svc(?:\.cluster\.local)?"
    # The API groups of what commonly runs beside ARC
    r"|x-k8s\.io|cert-manager\.io|argoproj\.io|fluxcd\.io|istio\.io|linkerd\.io|cilium\.io|kyverno\.io|gatekeeper\.sh"
    r"|keda\.sh|coreos\.com|prometheus\.io|external-secrets\.io|opentelemetry\.io|opencontainers\.org|cncf\.io|k3s\.io"
    r"|cattle\.io|openshift\.io|gke\.io|csi\.aws\.com|csi\.azure\.com|karpenter\.azure\.com|vpc\.amazonaws\.com"
    # Where tools and packages come from
    r"|gopkg\.in|go\.dev|npmjs\.org|nodejs\.org|pypi\.org|pythonhosted\.org|nuget\.org|rubygems\.org|crates\.io"
    r"|maven\.org|apache\.org|debian\.org|ubuntu\.com|alpinelinux\.org|aka\.ms)"
)

# A host under EKS's domain is one cluster's API server.
_PUBLIC = re.compile(
    rf"(?!.+\.eks\.amazonaws)(?:.*\.)?{PUBLIC_HOST}|(?:svc\.)?cluster\.local|(?:ec2|compute|(?:metadata\.)?google)\.internal"
    r"|(?:sts|ec2|s3)(?:\.[a-z]{2}-[a-z]+-[0-9])?\.amazonaws\.com|[a-z0-9]+\.googleapis\.com"
    r"|login\.microsoftonline\.com|management\.azure\.com|azure\.workload\.identity|kubernetes\.default"
)
_PRIVATE_ENDING = re.compile("corp|internal|intranet|intra|local|localdomain|localhost|lan|svc|consul|priv")
# These endings are also those of files and of code, so a word needs more than its ending to count as a host.
_FILE_ENDING = re.compile("sh|py|md|rs|so|zip|java|cc|tf|mk|ml|pm|ps|am|ac|mov|cab|pub|pid|map|properties|target")
_CODE_ENDING = re.compile(
    "id|is|as|to|do|name|info|data|host|run|build|email|events|group|jobs|link|network|security|services|storage|store"
    "|stream|page|call|channel|click|country|date|day|docs|domains|download|fail|final|free|help|int|new|next|now|open"
    "|ping|post|property|read|report|review|save|search|select|shell|show|style|top|total|watch|web|windows|work|zone"
    "|author|directory|test|home|private|prod"
)
_SITE_ENDING = re.compile("prod|private|home|network|zone")  # of those, the ones that fields seldom have
_PROGRAM_ENDING = re.compile("pl|in|app")  # mostly hosts, but also Perl, a build's templates and macOS's programs
_PROGRAM = re.compile(r"(?i:makefile|manifest|requirements|configure|config|script|main|test|run|build|setup|.*\.h)")
_CODE_ROOT = re.compile("spec|metadata|items|steps|matrix|needs|inputs|outputs|event|vars|self|this|org|com|java|io")
_LIBRARY_ROOT = re.compile(r"(?:System|Microsoft|Windows|GitHub\.(?:Runner|Services|DistributedTask))\b")
_CALL = re.compile(r"\((?![0-9]{1,3}\.[0-9]{1,3}\.|[0-9a-f]{4}:)")  # ping puts a host's address in brackets
_PORT = re.compile(":[0-9]{2}")
_FIELDS = ("id", "name", "run", "test", "data", "host")
EXTENSION = re.compile("crt|pem|key|cer|conf|log|txt|csv|jsonl?|ya?ml|toml")
_MOST_EXTENSIONS = 2


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)


@lru_cache(4096)
def is_public(host: str) -> bool:
    return bool(_PUBLIC.fullmatch(host.lower()))


@lru_cache(4096)
def is_top_level_domain(word: str) -> bool:
    """On the public suffix list, or used inside private networks."""
    word = word.lower()
    return bool(
        _PRIVATE_ENDING.fullmatch(word) or _CODE_ENDING.fullmatch(word) or _suffixes().publicsuffix(f"a.{word}")
    )


def host_at_start(word: str, before: str, after: str) -> str | None:
    """The host that a dotted word is, or starts with as in `git.example.com.crt`, going by its shape and neighbours."""
    labels = word.split(".")
    if _is_host(labels, before, after):
        return word
    for end in range(len(labels) - 1, max(1, len(labels) - 1 - _MOST_EXTENSIONS), -1):
        if EXTENSION.fullmatch(labels[end]) and _is_host(labels[:end], "", ""):
            return ".".join(labels[:end])
    return None


def _is_host(labels: list[str], before: str, after: str) -> bool:
    *names, ending = labels
    if not is_top_level_domain(ending) or _CALL.match(after):
        return False
    if not ending.islower():  # System.IO and README.MD, but CORP.EXAMPLE.PL
        shouted = ".".join(labels).isupper() and (len(names) > 1 or bool(_PRIVATE_ENDING.fullmatch(ending.lower())))
        return shouted or ending.lower() == "com" or _is_capitalized_host(names, ending.lower(), after)
    ends_a_path = before.endswith(("/", "\\")) and not before.endswith("//") and not after.startswith("/")
    if _FILE_ENDING.fullmatch(ending):
        return len(names) > 1 and len(ending) == 2 and not ends_a_path and not _is_code(names)
    if _CODE_ENDING.fullmatch(ending):
        names = [name.lower() for name in names] if _SITE_ENDING.fullmatch(ending) else names
        return not _is_code(names) and (len(names) > 1 or not (ends_a_path or ending in _FIELDS))
    if _PROGRAM_ENDING.fullmatch(ending):
        is_file = (ends_a_path and len(names) == 1) or _PROGRAM.fullmatch(".".join(names)) or after.startswith(" line ")
        return not is_file
    return True


def _is_capitalized_host(names: list[str], ending: str, after: str) -> bool:
    """As `Git.Example.Pl` is, and `Socket.IO` and `Microsoft.AspNetCore.App` are not."""
    if _LIBRARY_ROOT.match(".".join(names)) or _is_code([name.lower() for name in names]):
        return False
    if _PRIVATE_ENDING.fullmatch(ending):
        return True
    if _FILE_ENDING.fullmatch(ending) or (_CODE_ENDING.fullmatch(ending) and not _SITE_ENDING.fullmatch(ending)):
        return False
    return len(names) > 1 or bool(_PORT.match(after))


def _is_code(names: list[str]) -> bool:
    """In a host, the word before the ending is its owner's name, and no common word."""
    owner = names[-1]
    is_camel_case = re.search("[a-z][A-Z]", ".".join(names))
    return bool(_CODE_ROOT.fullmatch(names[0]) or is_camel_case or is_wording(owner.lower()) or is_known_word(owner))
