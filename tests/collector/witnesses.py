"""Servers and proxies on loopback that note who called them, and the certificates for it."""

import base64
import json
import select
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import trustme

AUTHORITY = trustme.CA()
INTERMEDIATE = AUTHORITY.create_child_ca()
# 0.0.0.0 reaches a loopback listener too, and is the one such address that Go does not exempt from proxies.
OWN_ADDRESSES = ("127.0.0.1", "0.0.0.0", "localhost")


def pair(name, **options):
    """A client certificate and its key, in PEM."""
    issued = AUTHORITY.issue_cert("client.test", common_name=name, **options)
    return issued.cert_chain_pems[0].bytes().decode(), issued.private_key_pem.bytes().decode()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def server_tls(*names, issuer=AUTHORITY, **options):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issuer.issue_cert(*names or OWN_ADDRESSES, **options).configure_cert(tls)
    AUTHORITY.configure_trust(tls)
    tls.verify_mode = ssl.CERT_OPTIONAL
    return tls


def client_of(connection):
    certificate = connection.getpeercert() if isinstance(connection, ssl.SSLSocket) else None
    return certificate and dict(part[0] for part in certificate["subject"])["commonName"]


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 512
    tls = None

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def stop(self):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, address):
        with self.tls.wrap_socket(request, server_side=True) if self.tls else request as connection:
            super().finish_request(connection, address)

    def handle_error(self, *_):
        """Clients hang up whenever they like, and refuse certificates."""


class Witness(LoopbackServer):
    """A cluster that serves only its version, or a proxy to another witness. Both write in `seen`."""

    def __init__(self, name, seen, tls=None):
        super().__init__(("127.0.0.1", 0), _Testimony)
        self.name, self.seen, self.tls = name, seen, tls


class _Testimony(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        if url.netloc:
            self._note(proxy=self.server.name, proxy_login=self.headers["Proxy-Authorization"])
        else:
            self._note(server=self.server.name, prefix=url.path.removesuffix("/version"))
        names = {name.lower() for name in self.headers if name.lower().startswith("impersonate-")}
        self._note(**{name.removeprefix("impersonate-"): self.headers.get_all(name) for name in names})
        self._note(login=self.headers["Authorization"], certificate=client_of(self.connection))
        body = json.dumps({"major": "1", "minor": "34", "gitVersion": "v1.34.0"}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        self._note(proxy=self.server.name, proxy_login=self.headers["Proxy-Authorization"])
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as onward:
            self.send_response(200)
            self.end_headers()
            other = {self.connection: onward, onward: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def _note(self, **facts):
        self.server.seen.update({name: value for name, value in facts.items() if value})
