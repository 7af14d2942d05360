"""Kubeconfigs and environments, each with what the servers must see, or the words in which it is refused.

In any text, $HERE is the test's folder and $NAME the port of the witness with that name.
"""

import json
import time
from dataclasses import dataclass, field

import trustme

from tests.collector.witnesses import AUTHORITY, INTERMEDIATE, encoded, pair

V1, BETA = "client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"
CA = AUTHORITY.cert_pem.bytes().decode()
STRANGE_CA = trustme.CA().cert_pem.bytes().decode()
CERTIFICATE, KEY = pair("ada")
INLINE_PAIR = {"client-certificate-data": encoded(CERTIFICATE), "client-key-data": encoded(KEY)}
PLUGIN_PAIR = {"clientCertificateData": CERTIFICATE, "clientKeyData": KEY}
STAGING = {"server": "staging", "login": "Bearer t"}
PROD = {"server": "prod", "login": "Bearer t"}
PROXIED = STAGING | {"proxy": "proxy"}
BASIC = f"Basic {encoded('ada:p@ss')}"
POD = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": "$prod"}
ACCOUNT = {"account/token": "pod\n", "account/ca.crt": CA}


@dataclass
class Row:
    expected: dict | str
    files: dict  # a file that starts with #! may be run
    environment: dict = field(default_factory=dict)  # KUBECONFIG is `config` unless it is given
    kubeconfig: str | None = None
    context: str | None = None


def cluster(witness="staging", **fields):
    return {"server": f"https://127.0.0.1:${witness}", "certificate-authority-data": encoded(CA)} | fields


def config(name="main", place=None, user=None, **more):
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "clusters": [{"name": name, "cluster": place or cluster()}],
        "users": [{"name": name, "user": {"token": "t"} if user is None else user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
    } | more


def merged(expected, first, second, listed="a:b", **options):
    return Row(expected, {"a": first, "b": second}, {"KUBECONFIG": listed}, **options)


def with_cluster(expected, fields, files=None, **environment):
    return Row(expected, {"config": config(place=cluster(**fields))} | (files or {}), environment)


def with_user(expected, user, files=None):
    return Row(expected, {"config": config(user=user)} | (files or {}))


def remote(expected, fields=None, **environment):
    return with_cluster(expected, {"server": "https://0.0.0.0:$staging"} | (fields or {}), **environment)


def credential(version=V1, **status):
    return json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status or {"token": "t"}})


def plugin(script=None, **fields):
    """Unless it is given a script, it saves what it was told in `told`, and prints `answer`."""
    arguments = ["-c", script or "printenv KUBERNETES_EXEC_INFO >told; cat - answer"]
    return {"exec": {"apiVersion": V1, "interactiveMode": "Never", "command": "sh", "args": arguments} | fields}


def told(version=V1, **spec):
    return {"told": {"kind": "ExecCredential", "apiVersion": version, "spec": spec | {"interactive": False}}}


def answering(expected, answer=None, **fields):
    return with_user(expected, plugin(**fields), {"answer": credential() if answer is None else answer})


def id_token(expiry):
    return ".".join(encoded(json.dumps(part)).rstrip("=") for part in ({}, {"exp": expiry}, {}))


def oidc(token):
    settings = {"idp-issuer-url": "https://127.0.0.1:$closed", "client-id": "c", "id-token": token}
    return {"auth-provider": {"name": "oidc", "config": settings}}


A, B = config("a"), config("b", cluster("prod"))
NO_CA = {"certificate-authority-data": None}
EXEC_EXTENSION = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": ["x", 1]}}]
LIVE_TOKEN = id_token(int(time.time()) + 86400)
YAML = f"""\
current-context: 2026-01-31
clusters: [{{name: c, cluster: {json.dumps(cluster())}}}]
users:
- {{name: base, user: &base {{token: t}}}}
- {{name: =, user: {{<<: *base}}}}
contexts: [{{name: 2026-01-31, context: {{cluster: c, user: =}}}}]
"""

FILES = {
    "the first file's context": merged(STAGING, A, B),
    "the first file's context, reversed": merged(PROD, A, B, "b:a"),
    "a context from the second file": merged(PROD, A, B, context="b"),
    "the first of two entries": merged(STAGING, A, config("a", cluster("prod"), {"token": "other"})),
    "an entry is taken whole": merged(STAGING, A, config("a", user={"token": "other", "as": "root"})),
    "entries from both files": merged(
        {"server": "prod", "login": "Bearer own"},
        {"users": [{"name": "b", "user": {"token": "own"}}]},
        B,
    ),
    "an empty current-context": merged(PROD, A | {"current-context": ""}, B),
    "an empty file": merged(PROD, "", B),
    "a file of comments": merged(PROD, "# nothing yet\n", B),
    "null lists": merged(PROD, "clusters: null\ncontexts: null\nusers: null\npreferences: {}\n", B),
    "missing, blank and repeated paths": merged(STAGING, A, B, ":nowhere::a:b:a:"),
    "a tilde is no home": Row(PROD, {"home/a": A, "b": B}, {"KUBECONFIG": "~/a:b"}),
    "a broken second file": merged("kubeconfig b: it is not valid YAML", A, "a: [b"),
    "a folder in the list": Row("Is a directory", {"a": A, "b/c": ""}, {"KUBECONFIG": "a:b"}),
    "the flag replaces the variable": merged(PROD, A, B, kubeconfig="b"),
    "the flag is not merged": merged("no context 'a'", A, B, kubeconfig="b", context="a"),
    "the flag is no list": merged("no kubeconfig at a:b", A, B, kubeconfig="a:b"),
    "an empty flag": merged(STAGING, A, B, kubeconfig=""),
    "the home's file": Row(STAGING, {"home/.kube/config": A}, {"KUBECONFIG": ""}),
    "the variable hides the home's file": Row("no kubeconfig", {"home/.kube/config": A}),
    "no current context": Row("no current context", {"config": A | {"current-context": ""}}),
    "no current context, but a flag": Row(STAGING, {"config": A | {"current-context": ""}}, context="a"),
    "a current context that is gone": Row("no context 'x'.*one of: a", {"config": A | {"current-context": "x"}}),
    "a cluster that is gone": Row("its cluster is missing", {"config": A | {"clusters": []}}),
    "a user that is gone": Row("its user is missing", {"config": A | {"users": []}}),
    "one name twice in a file": Row("two clusters named 'a'", {"config": A | {"clusters": A["clusters"] * 2}}),
    "another kind of file": Row("not of kind Config", {"config": A | {"kind": "Pod"}}),
    "YAML's dates, merges and second document": Row(STAGING, {"config": f"{YAML}---\ncurrent-context: x\n"}),
    "JSON with tabs": Row(STAGING, {"config": json.dumps(A, indent="\t")}),
    "a byte order mark and CRLF": Row(STAGING, {"config": "\ufeff" + YAML.replace("\n", "\r\n")}),
    "a number for a token": with_user("token should be text", {"token": 12345}),
    "paths are relative to their own file": Row(
        {"server": "staging", "login": "Bearer two", "certificate": "ada"},
        {
            "one/config": config(place=cluster(**NO_CA, **{"certificate-authority": "ca"}), users=[]),
            "one/ca": CA,
            "one/token": "one",
            "two/config": config(user={"tokenFile": "token", "client-certificate": "../crt", "client-key": "x/../key"}),
            "two/token": " two\n",
            "two/key": KEY,
            "crt": CERTIFICATE,
        },
        {"KUBECONFIG": "one/config:two/config"},
    ),
    "a pod with no kubeconfig": Row(PROD | {"login": "Bearer pod"}, ACCOUNT, POD),
    "a pod with an empty kubeconfig": Row(PROD | {"login": "Bearer pod"}, ACCOUNT | {"config": ""}, POD),
    "a pod with a kubeconfig": Row(STAGING, ACCOUNT | {"config": A}, POD),
    "a pod and a context": Row("no kubeconfig", ACCOUNT, POD, context="a"),
    "a pod and a missing file": Row("no kubeconfig at gone", ACCOUNT, POD, kubeconfig="gone"),
    "a pod with no token": Row("mount its token", {"account/ca.crt": CA}, POD),
}

SERVERS = {
    "a path prefix": with_cluster(STAGING | {"prefix": "/k8s/c-1"}, {"server": "https://127.0.0.1:$staging/k8s/c-1/"}),
    "a last slash": with_cluster(STAGING, {"server": "https://localhost:$staging/"}),
    "http gets no credentials": with_cluster({"server": "plain"}, {"server": "http://127.0.0.1:$plain"}),
    "no scheme is http": with_cluster({"server": "plain"}, {"server": "127.0.0.1:$plain"}),
    "no scheme and a path": with_cluster("not an http or https URL", {"server": "127.0.0.1:$plain/k8s"}),
    "http runs no plugin, but impersonates": Row(
        {"server": "plain", "user": ["eve"]},
        {"config": config(place={"server": "http://127.0.0.1:$plain"}, user=plugin("exit 1") | {"as": "eve"})},
    ),
    "a password in the address": with_cluster(
        STAGING | {"login": BASIC}, {"server": "https://ada:p%40ss@127.0.0.1:$staging"}
    ),
    "a strange authority": with_cluster("not trusted", {"certificate-authority-data": encoded(STRANGE_CA)}),
    "no authority": with_cluster("not trusted", NO_CA),
    "the system's authorities": with_cluster(STAGING, NO_CA, {"ca": CA}, SSL_CERT_FILE="ca"),
    "an authority replaces the system's": with_cluster(
        "not trusted", {"certificate-authority-data": encoded(STRANGE_CA)}, {"ca": CA}, SSL_CERT_FILE="ca"
    ),
    "a bundle with comments": with_cluster(
        STAGING, {"certificate-authority-data": encoded(f"# Zürich\n{STRANGE_CA}\nours:\n{CA}")}
    ),
    "an authority that is no root": with_cluster(
        STAGING | {"server": "named"},
        {
            "server": "https://127.0.0.1:$named",
            "tls-server-name": "api.test",
            "certificate-authority-data": encoded(INTERMEDIATE.cert_pem.bytes().decode()),
        },
    ),
    "an authority that is no PEM": with_cluster("no PEM certificate", {"certificate-authority-data": encoded("x")}),
    "an authority that is no base64": with_cluster("is not base64", {"certificate-authority-data": "DATA+OMITTED!"}),
    "an authority's file and data": with_cluster("has both", {"certificate-authority": "ca"}, {"ca": CA}),
    "an authority's file that is gone": with_cluster("cannot read its", NO_CA | {"certificate-authority": "gone"}),
    "a certificate for another name": with_cluster("not trusted", {"server": "https://127.0.0.1:$named"}),
    "a wrong tls-server-name": with_cluster("not trusted", {"tls-server-name": "api.test"}),
    "no verification": with_cluster(STAGING, NO_CA | {"insecure-skip-tls-verify": True}),
    "no verification, and an authority": with_cluster("has both", {"insecure-skip-tls-verify": True}),
    "no verification, in quotes": with_cluster("true or false", NO_CA | {"insecure-skip-tls-verify": "false"}),
}

USERS = {
    "a password": with_user(STAGING | {"login": BASIC}, {"username": "ada", "password": "p@ss"}),
    "a password and a token": with_user("has both", {"username": "ada", "password": "p", "token": "t"}),
    "a token with a line break": with_user("line break", {"token": "t\n"}),
    "a token's file before the token": with_user(STAGING, {"token": "old", "tokenFile": "f"}, {"f": "t\n"}),
    "a token in place of its file": with_user(STAGING, {"token": "t", "tokenFile": "gone"}),
    "a token's file that is gone": with_user("cannot read its tokenFile", {"tokenFile": "gone"}),
    "a token's file that is empty": with_user("is empty", {"tokenFile": "f"}, {"f": "\n"}),
    "a certificate": with_user({"server": "staging", "certificate": "ada"}, INLINE_PAIR),
    "a certificate and a token": with_user(STAGING | {"certificate": "ada"}, INLINE_PAIR | {"token": "t"}),
    "one file for certificate and key": with_user(
        {"server": "staging", "certificate": "ada"},
        {"client-certificate": "$HERE/both", "client-key": "both"},
        {"both": KEY + CERTIFICATE},
    ),
    "a certificate with no key": with_user("no key", INLINE_PAIR | {"client-key-data": None}),
    "a certificate with another's key": with_user(
        "not a pair", INLINE_PAIR | {"client-key-data": encoded(pair("eve")[1])}
    ),
    "a key's file and data": with_user("has both", INLINE_PAIR | {"client-key": "key"}, {"key": KEY}),
    "a key with no certificate": with_user(STAGING, {"token": "t", "client-key": "gone"}),
    "impersonation": with_user(
        STAGING | {"user": ["eve"], "uid": ["7"], "group": ["a", "b c"], "extra-x.test%2fa%20%25": ["1", "2"]},
        {"token": "t", "as": "eve", "as-uid": "7", "as-groups": ["a", "b c"], "as-user-extra": {"x.test/a %": [*"12"]}},
    ),
    "groups with no user": with_user("without as", {"token": "t", "as-groups": ["a"]}),
    "an id-token": with_user(STAGING | {"login": f"Bearer {LIVE_TOKEN}"}, oidc(LIVE_TOKEN)),
    "an id-token past renewing": with_user("id-token has expired", oidc(id_token(1))),
    "a provider that was removed": with_user(
        "gke-gcloud-auth-plugin", {"auth-provider": {"name": "gcp", "config": {"access-token": "t"}}}
    ),
}

PLUGINS = {
    "v1": answering(STAGING | told()),
    "v1beta1": answering(STAGING | told(BETA), credential(BETA), apiVersion=BETA, interactiveMode=None),
    "v1alpha1": answering("needs apiVersion", apiVersion="client.authentication.k8s.io/v1alpha1"),
    "v1 with no interactiveMode": answering("needs interactiveMode", interactiveMode=None),
    "a prompt if possible": answering(STAGING | told(), interactiveMode="IfAvailable"),
    "a prompt with no terminal": answering("not a terminal", interactiveMode="Always"),
    "a certificate": answering({"server": "staging", "certificate": "ada"} | told(), credential(**PLUGIN_PAIR)),
    "a certificate and a token": answering(
        STAGING | {"certificate": "ada"} | told(), credential(token="t", **PLUGIN_PAIR)
    ),
    "a certificate with no key": answering("with its key", credential(token="t", clientCertificateData=CERTIFICATE)),
    "a token that has expired": answering(
        STAGING | told(), credential(token="t", expirationTimestamp="2020-01-01T01:00:00.123456789+01:00")
    ),
    "an answer in YAML": answering(STAGING | told(), f"apiVersion: {V1}\nkind: ExecCredential\nstatus:\n  token: t\n"),
    "an answer in another version": answering("did not answer in", credential(BETA)),
    "an answer with no token": answering("neither a token", credential(token="")),
    "an answer that is a bare token": answering("did not print an ExecCredential", "hunter2"),
    "an answer with no kind": answering(STAGING | told(), json.dumps({"apiVersion": V1, "status": {"token": "t"}})),
    "a failure": answering("exit code 3", script="cat answer; exit 3"),
    "a command that is missing": answering(
        "not found.*; brew install it$", command="gone", installHint="brew\ninstall it"
    ),
    "variables": Row(
        STAGING | {"login": "Bearer own-kept"},
        {
            "config": config(
                user=plugin(f"printf '{credential(token='%s')}' $X-$Y", env=[{"name": "X", "value": "own"}])
            )
        },
        {"X": "inherited", "Y": "kept"},
    ),
    "a command relative to its file": Row(
        STAGING,
        {
            "k/config": config(user=plugin(command="./login")),
            "k/login": "#!/bin/sh\ncat answer",
            "answer": credential(),
        },
        {"KUBECONFIG": "k/config"},
    ),
    "a bare command is not looked for nearby": Row(
        "not found",
        {"config": config(user=plugin(command="nearby")), "nearby": "#!/bin/sh\ncat answer", "answer": credential()},
        {"PATH": ".:/usr/bin:/bin"},
    ),
    "a token takes its place": with_user(STAGING, plugin("exit 1") | {"token": "t"}),
    "a certificate takes its place": with_user(
        {"server": "staging", "certificate": "ada"}, plugin("exit 1") | INLINE_PAIR
    ),
    "the cluster's details": Row(
        STAGING | told(cluster=cluster() | {"config": None}),
        {"config": config(user=plugin(provideClusterInfo=True)), "answer": credential()},
    ),
    "all of the cluster's details": Row(
        PROXIED
        | told(
            cluster=cluster(**(DETAILS := {"tls-server-name": "localhost", "proxy-url": "http://127.0.0.1:$proxy"}))
            | {"config": {"audience": ["x", 1]}}
        ),
        {
            "config": config(
                place=cluster(**NO_CA, **DETAILS, extensions=EXEC_EXTENSION) | {"certificate-authority": "ca"},
                user=plugin(provideClusterInfo=True),
            ),
            "ca": CA,
            "answer": credential(),
        },
    ),
}

PROXY, CLOSED = "http://127.0.0.1:$proxy", "http://127.0.0.1:$closed"
PROXIES = {
    "HTTPS_PROXY": remote(PROXIED, HTTPS_PROXY=PROXY, https_proxy=CLOSED),
    "https_proxy with no scheme": remote(PROXIED, https_proxy="localhost:$proxy"),
    "a password": remote(PROXIED | {"proxy_login": BASIC}, HTTPS_PROXY="ada:p%40ss@127.0.0.1:$proxy"),
    "a proxy that is down": remote("the proxy at 127.0.0.1:[0-9]+ cannot be reached", HTTPS_PROXY=CLOSED),
    "loopback goes direct": with_cluster(STAGING, {}, HTTPS_PROXY=PROXY),
    "localhost goes direct": with_cluster(STAGING, {"server": "https://localhost:$staging"}, HTTPS_PROXY=PROXY),
    "HTTP_PROXY and ALL_PROXY": remote(STAGING, HTTP_PROXY=PROXY, ALL_PROXY="socks5://127.0.0.1:$closed"),
    "HTTP_PROXY for http": remote({"proxy": "proxy"}, {"server": "http://0.0.0.0:$plain"}, HTTP_PROXY=PROXY),
    "NO_PROXY's ranges": remote(STAGING, HTTPS_PROXY=PROXY, NO_PROXY="fd00::/8, 0.0.0.0/24"),
    "NO_PROXY's port": remote(STAGING, HTTPS_PROXY=PROXY, no_proxy="0.0.0.0:$staging"),
    "NO_PROXY's other port": remote(PROXIED, HTTPS_PROXY=PROXY, NO_PROXY="0.0.0.0:$prod"),
    "proxy-url before all variables": with_cluster(PROXIED, {"proxy-url": PROXY}, HTTPS_PROXY=CLOSED, NO_PROXY="*"),
    "proxy-url over TLS": with_cluster(STAGING | {"proxy": "prod"}, {"proxy-url": "https://127.0.0.1:$prod"}),
    "proxy-url and tls-server-name": with_cluster(
        PROXIED | {"server": "named"},
        {"server": "https://127.0.0.1:$named", "tls-server-name": "api.test", "proxy-url": PROXY},
    ),
    "proxy-url with no scheme": with_cluster("proxy-url is not a proxy's address", {"proxy-url": "localhost:$proxy"}),
}

GROUPS = {"files": FILES, "server": SERVERS, "user": USERS, "plugin": PLUGINS, "proxy": PROXIES}
TABLE = {f"{group}: {name}": row for group, rows in GROUPS.items() for name, row in rows.items()}
