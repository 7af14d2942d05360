"""An OIDC issuer on loopback, which also answers as GitHub's login does. Whoever comes is signed in at once."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT_ID, CLIENT_SECRET = "forensics", "the-client-secret"


class Issuer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = ECKey.generate_key("P-256", {"kid": "one"})
        self.claims = {"groups": ["platform"]}  # laid over those of the ID token
        self.userinfo = {}
        self.memberships = {}  # by path, the state that GitHub gives
        self._grants = {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def grant(self, query):
        self._grants[code := secrets.token_hex()] = query
        return f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"

    def redeem(self, form, authorization):
        asked = self._grants.pop(form.get("code"), None)
        proof = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest()).rstrip(b"=")
        client = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if not asked or asked["code_challenge"] != proof.decode() or authorization != f"Basic {client}":
            return {"error": "invalid_grant"}
        token = {"access_token": "an-access-token", "token_type": "bearer"}
        if "openid" not in asked["scope"]:
            return token
        now = int(time.time())
        claims = {"iss": self.url, "sub": "7", "aud": CLIENT_ID, "iat": now, "exp": now + 300, "nonce": asked["nonce"]}
        return token | {"id_token": jwt.encode({"alg": "ES256", "kid": "one"}, claims | self.claims, self.signing_key)}

    def documents(self):
        paths = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
        discovery = {name: f"{self.url}/{path}" for name, path in (paths | {"jwks_uri": "keys"}).items()}
        return {
            "/.well-known/openid-configuration": discovery
            | {"issuer": self.url, "id_token_signing_alg_values_supported": ["ES256"]},
            "/keys": {"keys": [self.key.as_dict(private=False)]},
            "/userinfo": {"sub": "7", **self.userinfo},
            "/user": {"login": "dev"},
        } | {path: {"state": state} for path, state in self.memberships.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path.endswith("/authorize"):
            return self._answer(302, {}, Location=self.server.grant(dict(parse_qsl(url.query))))
        document = self.server.documents().get(url.path)
        return self._answer(200 if document else 404, document or {})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._answer(200, self.server.redeem(form, self.headers["Authorization"]))

    def _answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
