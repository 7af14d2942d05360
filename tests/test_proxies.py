import pytest

from forensics.proxies import proxy_for

PROXY = "http://proxy.test:3128"


@pytest.mark.parametrize(
    ("environment", "url", "expected"),
    [
        ({}, "https://a.test", None),
        ({"HTTPS_PROXY": PROXY}, "https://a.test", PROXY),
        ({"HTTPS_PROXY": PROXY}, "http://a.test", None),
        ({"HTTP_PROXY": PROXY}, "https://a.test", None),
        ({"http_proxy": PROXY}, "http://a.test", PROXY),
        ({"HTTPS_PROXY": PROXY, "https_proxy": "http://other.test"}, "https://a.test", PROXY),
        ({"HTTPS_PROXY": "", "https_proxy": PROXY}, "https://a.test", PROXY),
        ({"HTTPS_PROXY": "proxy.test:3128"}, "https://a.test", PROXY),
        ({"HTTPS_PROXY": "me:pw@proxy.test"}, "https://a.test", "http://me:pw@proxy.test"),
        ({"HTTPS_PROXY": "socks5://proxy.test"}, "https://a.test", "socks5://proxy.test"),
        ({"ALL_PROXY": PROXY}, "https://a.test", None),
        ({"HTTPS_PROXY": PROXY, "no_proxy": "a.test"}, "https://a.test", None),
        ({"HTTPS_PROXY": PROXY, "NO_PROXY": "b.test", "no_proxy": "a.test"}, "https://a.test", PROXY),
    ],
)
def test_the_variable_that_counts(monkeypatch, environment, url, expected):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert proxy_for(url) == expected


EXEMPTIONS = [
    ("", "localhost:6443 127.0.0.1 127.8.9.1:1 [::1]:6443 [::ffff:127.0.0.1]", "a.localhost 192.0.2.1"),
    ("b.test, *", "a.test 192.0.2.1", ""),
    ("A.test", "a.test x.a.test A.TEST:8", "xa.test a.test.b"),
    (".a.test", "x.a.test", "a.test"),
    ("*.a.test", "x.a.test", "a.test"),
    ("*a.test", "", "a.test xa.test"),
    ("a.test:443", "a.test x.a.test:443", "a.test:6443"),
    ("192.0.2.1", "192.0.2.1:6443 [::ffff:192.0.2.1]", "192.0.2.11"),
    ("192.0.2.1:6443", "192.0.2.1:6443", "192.0.2.1"),
    (".2.1,2.1", "", "192.0.2.1"),
    ("192.0.2.9/25", "192.0.2.127", "192.0.2.128 a.test [2001:db8::1]"),
    ("2001:db8::/48", "[2001:db8::5]:6443", "[2001:db8:1::5] 192.0.2.1 a.test"),
    ("2001:DB8::1", "[2001:db8:0::1]", "[2001:db8::2]"),
    ("[2001:db8::1]:443", "[2001:db8::1]", "[2001:db8::1]:8"),
    ("bücher.test", "xn--bcher-kva.test bücher.test", "bucher.test"),
    (",:443,[,x/99,https://a.test,a.test b.test,192.0.2.0/99", "", "a.test b.test 192.0.2.1"),
]


@pytest.mark.parametrize(("no_proxy", "direct", "proxied"), EXEMPTIONS)
def test_hosts_that_go_direct(monkeypatch, no_proxy, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", PROXY)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    expected = dict.fromkeys(direct.split()) | dict.fromkeys(proxied.split(), PROXY)
    assert {host: proxy_for(f"https://{host}/api") for host in expected} == expected


@pytest.mark.parametrize("value", ["http://me:hunter2@proxy.test:port", "http://", "http://[::1", "a b"])
def test_a_value_that_is_no_address_is_named_but_not_quoted(monkeypatch, value):
    monkeypatch.setenv("https_proxy", value)
    assert proxy_for("https://localhost") is None
    with pytest.raises(ValueError, match=r"^HTTPS_PROXY is not a proxy's address; write it as http://HOST:PORT$"):
        proxy_for("https://a.test")
