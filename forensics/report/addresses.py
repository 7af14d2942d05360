"""Replaces hosts, IP and e-mail addresses. These show by their shape, so they need not have been seen before."""

import ipaddress
import re
from collections.abc import Iterable

from forensics.report.stand_ins import StandIns

PUBLIC_HOST = (
    r"(?:github\.com|githubstatus\.com|githubusercontent\.com|ghcr\.io|docker\.io|docker\.com|quay\.io|gcr\.io|public\.ecr\.aws"
    r"|k8s\.io|kubernetes\.io|containerd\.io|helm\.sh|karpenter\.sh|k8s\.aws|summerwind\.dev|nvidia\.com"
    r"|golang\.org|uber\.org|projectcalico\.org|mcr\.microsoft\.com|cloud\.google\.com|eks\.amazonaws\.com"
    r"|kubernetes\.azure\.com|kubernetes\.default\.svc(?:\.cluster\.local)?)"
)
# A word also starts after an escape or a colour, which a replacement must put back.
WORD_START = r"(?P<lead>\\[nrt]|\\u00[0-9a-f]{2}|\[[0-9;]{1,20}m|%2F|(?<![A-Za-z0-9]))"

# A host under EKS's domain is one cluster's API server.
_PUBLIC = re.compile(rf"(?!.+\.eks\.amazonaws)(?:.*\.)?{PUBLIC_HOST}|cluster\.local")
_STAND_IN_HOST = re.compile(r"(?:.*\.)?[a-z]+-[0-9]+\.(?:example|ghe\.com)")
_DOMAINS = (
    "com|net|org|io|dev|cloud|tech|ai|co|edu|gov|biz|corp|internal|intranet|local|localhost|lan|svc"
    "|at|au|be|br|ca|ch|cn|de|dk|es|eu|fi|fr|it|jp|kr|nl|no|nz|se|uk|us"
)
_HAS_DOMAIN = re.compile(rf".*\.(?:{_DOMAINS})")
# GitHub's services are told apart, and matched to their server, by these.
_SERVICE = re.compile(r"(?:(?:api|www|broker|pipelines|actions|uploads)\.(?=.*\.))*")

_ADDRESS = re.compile(
    rf"{WORD_START}(?=[\w+-]{{1,64}}[.:@])(?<![A-Za-z0-9]\.)(?P<address>"
    r"(?P<ipv4>(?:[0-9]{1,3}\.){3}[0-9]{1,3})(?!\.?[A-Za-z0-9])"
    r"|(?:(?P<user>[A-Za-z0-9][\w.+-]{0,63})@)?(?P<host>(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,12}[A-Za-z][A-Za-z0-9-]*)"
    r"|(?<!:)(?P<ipv6>[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{0,4}){2,7})(?![\w:])"
    r"|(?P<account>[0-9]{12})(?=:[a-z])"
    r")"
)
_STAND_IN_V4 = ipaddress.ip_network("198.18.0.0/15")  # reserved for benchmarks, so no real cluster's


def is_top_level_domain(word: str) -> bool:
    return word in _DOMAINS.split("|")


class Addresses:
    def __init__(self, stand_ins: StandIns, known_hosts: Iterable[str]) -> None:
        self._stand_ins = stand_ins
        self._known_domains = tuple(f".{host.lower()}" for host in known_hosts if "." in host)

    def replace_in(self, text: str) -> str:
        return _ADDRESS.sub(lambda match: match["lead"] + self._replace(match), text)

    def _replace(self, match: re.Match[str]) -> str:
        if match["account"]:
            return self._stand_ins.of(match["address"], "account", lambda number: f"{number:012d}")
        if not match["host"]:
            return self._ip(match["address"])
        host = match["host"]
        if not f".{host.lower()}".endswith(self._known_domains) and not _HAS_DOMAIN.fullmatch(host):
            return match["address"]
        user = match["user"] and (
            match["user"] if match["user"] == "git" else self._stand_ins.of(match["user"], "user")
        )
        return f"{user}@{self._host(host)}" if user else self._host(host)

    def _host(self, host: str) -> str:
        if _PUBLIC.fullmatch(host.lower()) or _STAND_IN_HOST.fullmatch(host):
            return host
        service = _SERVICE.findall(host.lower())[0]
        server = host.lower()[len(service) :]
        kind = "github" if "github" in server else "host"
        domain = "ghe.com" if server.endswith(".ghe.com") else "example"
        return f"{service}{self._stand_ins.of(server, kind, lambda number: f'{kind}-{number}.{domain}')}"

    def _ip(self, text: str) -> str:
        try:
            address = ipaddress.ip_address(text)
        except ValueError:
            return text
        if address.is_loopback or address.is_unspecified:
            return text
        if address.version == 6:
            return self._stand_ins.of(text, "ipv6", lambda number: f"2001:db8::{number:x}")
        return self._stand_ins.of(text, "ipv4", lambda number: str(_STAND_IN_V4.network_address + number))
