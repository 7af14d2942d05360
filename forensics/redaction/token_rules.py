"""Secrets that their own shape gives away."""

import re
from collections.abc import Iterable

from forensics.redaction.rule import MARGIN, Match, Rule, before, secret_of
from forensics.redaction.shapes import ALL_KINDS, is_object_name, is_random, is_word

# How vendors start their keys. Most are random enough to be found without this; these may be short, or of one case.
_VENDORS = """
    AIza ya29. GOCSPX- LTAI AKCp cmVmd NRAK- NRII- PMAK- HRKU- AGE-SECRET-KEY- SG. GR1348941 EZAK EZTK FLWSECK
    xoxa- xoxb- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xapp- dckr_pat_ dckr_oat_ hvs. hvb. hvr. dp.pt. dp.st.
    glpat- glptt- glrt- gldt- glcbt- gloas- glsoat- glagent- glft- glffct- glimt- glsa_ glc_
    sk-proj- sk-ant- sk-svcacct- sk-admin- sk-or- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ whsec_
    pypi-Ag rubygems_ CLOJARS_ dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ sntrys_ sntryu_ xkeysib-
    lin_api_ pscale_tkn_ pscale_pw_ pscale_oauth_ sq0atp- sq0csp- dt0c01. sha256~ tskey- bkua_ rdme_ s-s4t2
    shippo_live_ shippo_test_ duffel_live_ duffel_test_ fio-u- bedrock-api-key- sm_pat_ sm_aat_ sm_sat_
""".split()  # noqa: SIM905
# These starts are common in other words, so a long tail must follow.
_SHORT_VENDORS = (
    "npm_",
    "hf_",
    "sk-",
    "pul-",
    "dapi",
    "sgp_",
    "sqp_",
    "squ_",
    "sqa_",
    "oy2",
    "key-",
    "api_org_",
    "p8e-",
)
_TAIL = r"(?:[A-Za-z0-9_.~+/=-]*[A-Za-z0-9_=-])?"
_IN_A_TOKEN = r"A-Za-z0-9_+/=.~\-"
_PLAIN_NAME = re.compile("[A-Za-z]{2,8}(?:[-_./][a-z]{1,10}){2,}")
_NO_SECRET_FOLLOWS = re.compile(
    r"(?:(?:[a-z0-9]://|(?:^|[\s\"'=(\[])(?:~|\.{0,2})/[a-z_.]+)[^\s\"'?=]*"  # within an address or a path
    r"|(?i:sha[0-9]+|h1|md5):"
    r"|(?:(?<![A-Za-z])(?i:id|uid|etag|hash|digest|checksum|fingerprint|revision|nonce)|[a-z](?:Id|ID))[\\\"':= ]+)$"
)


def _any_of(starts: Iterable[str]) -> str:
    return "|".join(start.replace(".", r"\.") for start in starts)


def _ends_a_word(match: Match) -> bool:
    """As in laughs_per_minute. An escape's letter is no part of a word."""
    return bool(re.search(r"(?<![\\%0-9])[A-Za-z]$", before(match)))


def _is_name(match: Match) -> bool:
    return (_ends_a_word(match) and not is_random(match[0][-20:])) or bool(_PLAIN_NAME.fullmatch(match[0]))


def _is_not_mixed_case(match: Match) -> bool:
    """A digest or a path, where base64 would mix both cases."""
    return secret_of(match) in (secret_of(match).lower(), secret_of(match).upper()) or is_word(secret_of(match))


def _is_not_random(match: Match) -> bool:
    word = secret_of(match)
    is_base64 = re.fullmatch("[A-Za-z0-9+/]{32,}=*", word) and is_random(re.sub("[+/=]", "", word))
    if is_object_name(word) or not (is_base64 or any(map(is_random, re.split("[^A-Za-z0-9]", word)))):
        return True
    is_path_or_digest = re.match(r"sha[0-9]+-|//|[.~]*/?[a-z_.]+/[a-z_.-]+/|/(?:tmp|home|var|runner|__w)/", word)
    return bool(is_path_or_digest or _NO_SECRET_FOLLOWS.search(before(match) + match[0].removesuffix(word)))


TOKEN_RULES = (
    Rule(
        "pem",
        ("-----begin",),
        r"-----BEGIN [A-Z0-9 ]+-----(?:[ \t]|\\+[nr])*"
        r"((?:(?:Proc-Type|DEK-Info): [A-Z0-9,-]+|[A-Za-z0-9+/=\\ \t])+)",
        lambda match: re.fullmatch(r"(?:[a-z]{1,12}\b|[\\nr \t])*+", secret_of(match)),
    ),
    Rule("pem", ("ls0tls1crudjti",), r"LS0tLS1CRUdJTi[A-Za-z0-9+/=]*"),
    Rule(
        "github-token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "v1."),
        r"(?:gh[pousr]_|github_pat_)[A-Za-z0-9_-]{4,}(?:\.[A-Za-z0-9_-]{4,})*|v1\.[0-9a-f]{40}",
        lambda match: _ends_a_word(match) and len(match[0]) < 24,
    ),
    Rule(
        "cloud-key",
        tuple(start.lower() for start in _VENDORS),
        rf"(?:{_any_of(_VENDORS)})[A-Za-z0-9_+/-]{{4,}}{_TAIL}",
        _is_name,
    ),
    Rule("cloud-key", _SHORT_VENDORS, rf"(?:{_any_of(_SHORT_VENDORS)})[A-Za-z0-9]{{30,}}{_TAIL}", _is_name),
    Rule("jwt", ("eyj",), r"eyJ[A-Za-z0-9_-]{4,2000}\.[A-Za-z0-9_-]{2,}(?:\.[A-Za-z0-9_=-]*)+"),
    Rule("jit-config", ("eyj",), rf"eyJ[A-Za-z0-9+/_-]{{16,}}{_TAIL}"),
    Rule(
        "cloud-key",
        ("",),
        r"(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16,}|SK[0-9a-f]{32}|API-[A-Z0-9]{26,}|A3-[A-Z0-9]{6}-[A-Z0-9-]{25,}"
        r"|v1\.0-[0-9a-f]{24}-[0-9a-f]+|pat[A-Za-z0-9]{14}\.[0-9a-f]{32,}",
    ),
    Rule("cloud-key", ("q~",), r"[A-Za-z0-9_~.]{3}[0-9]Q~[A-Za-z0-9_~.-]{30,}", trigger="[0-9]Q~"),
    Rule("cloud-key", (".atlasv1.",), rf"[A-Za-z0-9]{{14}}\.atlasv1\.{_TAIL}", trigger=r"\.atlasv1\."),
    Rule("cloud-key", ("-us",), r"[0-9a-f]{32}-us[0-9]{1,2}", trigger="[0-9a-f]-us[0-9]"),
    Rule(
        "pem",
        ("",),
        rf"^{MARGIN}([A-Za-z0-9+/]{{64}})$",
        _is_not_mixed_case,
    ),
)

# They come after the rules that know more about a secret, and so name it better.
LAST_TOKEN_RULES = (
    Rule(
        "random",
        ("",),
        rf"(?<![{_IN_A_TOKEN}\\])(?:\\+[a-z])?\\*(?:[A-Za-z_.-]{{1,40}}=)*([{_IN_A_TOKEN}]{{15,}}[A-Za-z0-9_+/=-])",
        _is_not_random,
        trigger=ALL_KINDS,
    ),
    Rule("github-token", ("",), r"A[A-Z2-7]{28,}[A-Za-z0-9]*"),  # a runner's registration token
)
