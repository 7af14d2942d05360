"""What is sent to a bucket, by which way, and what the user hears of its refusal, with a stand-in on loopback."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from forensics.errors import ForensicsError
from forensics.store import s3
from forensics.store.location import Store
from forensics.store.s3_failures import BucketUnreachable, explain

FAR = "http://objects.invalid:9000"  # only ever named to the proxy


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        status, code, message, headers = self.server.reply
        self.server.seen.append((self.command, self.path, self.headers))
        body = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode() if code else b""
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.send_response(status)
        for name, value in {"content-length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_GET = do_HEAD = do_PUT = do_CONNECT = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    once = s3.fs.AwsStandardS3RetryStrategy(max_attempts=1)  # the pause before a retry is a second
    monkeypatch.setattr(s3.fs, "AwsStandardS3RetryStrategy", lambda **_: once)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.reply, server.address = [], (200, "", "", {}), f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{server.address}")
        yield server
        server.shutdown()


def put():
    store = Store.at("s3://bucket/arc")
    with store.explaining("write to"), store.filesystem.open_output_stream("bucket/arc/FORMAT") as stream:
        stream.write(b"1\n")


@pytest.mark.parametrize(
    ("status", "code", "message", "way_out"),
    [
        (400, "AuthorizationHeaderMalformed", "the region 'x' is wrong; expecting 'eu-west-1'", "AWS_REGION=eu-west-1"),
        (301, "PermanentRedirect", "Use the specified endpoint.", "AWS_REGION=eu-north-1"),
        (403, "InvalidAccessKeyId", "The key is disabled.", "AWS_ACCESS_KEY_ID"),
        (403, "SignatureDoesNotMatch", "The signature differs.", "AWS_SECRET_ACCESS_KEY"),
        (403, "RequestTimeTooSkewed", "The difference is too large.", "clock"),
        (400, "ExpiredToken", "The provided token has expired.", "sign in again"),
        (403, "AllAccessDisabled", "All access to this object has been disabled", "provider"),
        (403, "AccessDenied", "An explicit deny in a VPC endpoint policy", "policy"),
        (403, "AccessDenied", "User: me is not authorized to perform: kms:Decrypt", "encryption key"),
        (400, "InvalidArgument", "Unsupported header x-amz-sdk-checksum-algorithm", "CHECKSUM_CALCULATION"),
        (418, "OfItsOwnMaking", "No list has this.", "AWS_ENDPOINT_URL"),
    ],
)
def test_the_servers_own_reason_is_kept(server, status, code, message, way_out):
    server.reply = (status, code, message, {"x-amz-bucket-region": "eu-north-1"} if status == 301 else {})
    for attempt in (Store.at("s3://bucket/arc").exists, put):
        with pytest.raises(ForensicsError) as refusal:
            attempt()
        assert all(part in str(refusal.value) for part in (code, message, way_out))


@pytest.mark.parametrize("name", ["ci-proxy", "certificate-team", "Quota", "Redirect", "KMS", "a checksum b"])
@pytest.mark.parametrize("code", ["AccessDenied", "Forbidden"])
def test_no_name_turns_a_refusal_into_something_else(server, code, name):
    role = f"arn:aws:sts::1:assumed-role/{name.replace(' ', '-')}/me"
    server.reply = (403, code, f'User: {role} is not authorized on resource: "arn:aws:s3:::bucket/{name}"', {})
    with pytest.raises(ForensicsError, match="credentials and the bucket's policy") as refusal:
        put()
    assert not isinstance(refusal.value, BucketUnreachable)


@pytest.mark.parametrize(
    ("network", "way_out"),
    [
        ("6, Could not resolve hostname; Details: Could not resolve host: certificate-proxy.invalid", "the network"),
        ("5, Could not resolve proxy name", "HTTPS_PROXY"),
        ("56, Failure when receiving data from the peer; Details: CONNECT tunnel failed, response 407", "a password"),
        ("60, SSL peer certificate or SSH remote key was not OK; Details: no match for ci-proxy", "AWS_CA_BUNDLE"),
    ],
)
def test_a_network_error_is_told_by_what_failed_and_not_by_the_host(network, way_out):
    error = OSError(f"AWS Error NETWORK_CONNECTION during PutObject operation: curlCode: {network}")
    said = explain(error, "cannot", s3.fs.LocalFileSystem(), "bucket")
    assert isinstance(said, BucketUnreachable) and way_out in str(said).partition("(")[0]


def test_a_servers_words_stay_one_harmless_line_without_our_key(server, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
    server.reply = (403, "AccessDenied", "not\nmade-up-secret\u202e" + "x" * 5000, {})
    with pytest.raises(ForensicsError) as refusal:
        put()
    said = str(refusal.value)
    assert said.isprintable() and len(said) < 600 and "made-up-secret" not in said


@pytest.mark.parametrize(("setting", "has_checksum"), [(None, False), ("when_supported", True)])
def test_another_vendor_gets_a_plain_put_unless_the_user_says_otherwise(server, monkeypatch, setting, has_checksum):
    if setting:
        monkeypatch.setenv("AWS_REQUEST_CHECKSUM_CALCULATION", setting)
    put()
    headers = str(server.seen[0][2]).lower()
    assert ("x-amz-checksum" in headers, "aws-chunked" in headers) == (has_checksum, has_checksum)


def test_the_proxy_is_used_with_its_password_which_is_never_shown(server, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", FAR)
    monkeypatch.setenv("http_proxy", f"me:p%40ssword@{server.address}")
    server.reply = (407, "", "", {})
    with pytest.raises(BucketUnreachable, match="proxy wants a password") as refusal:
        put()
    method, path, headers = server.seen[0]
    assert (method, path) == ("PUT", f"{FAR}/bucket/arc/FORMAT")
    assert headers["proxy-authorization"] == f"Basic {base64.b64encode(b'me:p@ssword').decode()}"
    assert "ssword@" not in str(refusal.value)


@pytest.mark.parametrize(
    ("endpoint", "exempt", "is_proxied"),
    [
        ("", "", True),
        ("", ".amazonaws.com", False),
        ("objects.invalid", "", True),
        ("https://objects.invalid", "fd00::/8, objects.invalid", False),
        ("http://objects.invalid", "", False),
        ("https://127.0.0.1:9000", "", False),
    ],
)
def test_which_endpoints_go_by_the_proxy(monkeypatch, endpoint, exempt, is_proxied):
    settings = {"AWS_ENDPOINT_URL": endpoint, "AWS_REGION": "eu-west-1", "NO_PROXY": exempt}
    for name, value in (settings | {"HTTPS_PROXY": "127.0.0.1:1"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(s3.fs, "S3FileSystem", dict)  # so nothing connects
    assert bool(s3.connect("s3://bucket")[0]["proxy_options"]) == is_proxied


@pytest.mark.parametrize(("proxy", "said"), [("socks5://127.0.0.1:1", "NO_PROXY"), ("http://me:pw@", "HTTP_PROXY is")])
def test_a_proxy_that_cannot_be_used_gets_one_line(monkeypatch, proxy, said):
    monkeypatch.setenv("AWS_ENDPOINT_URL", FAR)
    monkeypatch.setenv("HTTP_PROXY", proxy)
    with pytest.raises(ForensicsError, match=said):
        Store.at("s3://bucket")
