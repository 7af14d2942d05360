"""Replaces hosts, IP and e-mail addresses. These show by their shape, so they need not have been seen before."""

import ipaddress
import re
from collections.abc import Iterable

from forensics.report.hosts import EXTENSION, host_at_start, is_public, is_top_level_domain
from forensics.report.patterns import WORD_START
from forensics.report.stand_ins import StandIns

_STAND_IN_HOST = re.compile(r"(?:.*\.)?[a-z]+-[0-9]+\.(?:example|ghe\.com)")
# GitHub's services are told apart, and matched to their server, by these.
_SERVICE = re.compile(r"(?:(?:api|www|broker|pipelines|actions|uploads)\.(?=.*\.))*")

# The alphabets that put spaces between words. In other scripts, a host would take in the sentence around it.
_LETTERS = r"A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0386-\u04ff"
_ADDRESS = re.compile(
    rf"{WORD_START}(?=[\w+-]{{1,64}}(?:[.:@]|%40))(?<![A-Za-z0-9]\.)(?P<address>"
    r"(?P<ipv4>(?:[0-9]{1,3}\.){3}[0-9]{1,3})"
    rf"(?:(?!\.?[A-Za-z0-9])|(?=\.(?:{EXTENSION.pattern})(?![A-Za-z0-9-])))"
    rf"|(?:(?P<user>[{_LETTERS}0-9][\w.+-]{{0,63}})(?P<at>@|%40))?"
    rf"(?P<host>(?:[{_LETTERS}0-9][{_LETTERS}0-9-]{{0,62}}\.){{1,12}}[{_LETTERS}][{_LETTERS}0-9-]*)"
    r"|(?<!:)(?P<ipv6>[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{0,4}){2,7})(?![\w:])"
    r")"
)
_STAND_IN_V4 = ipaddress.ip_network("198.18.0.0/15")  # reserved for benchmarks, so no real cluster's


class Addresses:
    def __init__(self, stand_ins: StandIns, known_hosts: Iterable[str]) -> None:
        self._stand_ins = stand_ins
        self._known_domains = tuple(f".{host.lower()}" for host in known_hosts if "." in host)

    def replace_in(self, text: str) -> str:
        return _ADDRESS.sub(lambda match: match["lead"] + self._replace(match), text)

    def _replace(self, match: re.Match[str]) -> str:
        if not match["host"]:
            return self._ip(match["address"])
        word, user = match["host"], match["user"]
        host = self._host_in(word, match)
        if host is None:
            return match["address"]
        mailbox = f"{user if user == 'git' else self._stand_ins.of(user, 'user')}{match['at']}" if user else ""
        return mailbox + self._host(host) + word[len(host) :]

    def _host_in(self, word: str, match: re.Match[str]) -> str | None:
        text, (start, end) = match.string, match.span("host")
        before = text[max(0, start - 3) : start]
        is_addressed = before.endswith(("@", "%40", "://")) and is_top_level_domain(word.rpartition(".")[2])
        if is_addressed or f".{word.lower()}".endswith(self._known_domains):
            return word
        return host_at_start(word, before, text[end : end + 8])

    def _host(self, host: str) -> str:
        if is_public(host) or _STAND_IN_HOST.fullmatch(host):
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
