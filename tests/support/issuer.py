"""An issuer on loopback whose keys, answers and outages a test controls."""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from jose import jwk, jws

from schemas.identity import DEFAULT_SCOPES

AUDIENCE = "https://gateway.example.org"


class SigningKey:
    def __init__(self, algorithm="RS256", bits=2048):
        self.algorithm, self.kid = algorithm, secrets.token_hex(4)
        self.private = (
            rsa.generate_private_key(65537, bits) if algorithm == "RS256" else ec.generate_private_key(ec.SECP256R1())
        )
        pem = self.private.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        self.signer = jwk.construct(pem, algorithm)
        self.public = self.signer.public_key().to_dict() | {"kid": self.kid, "use": "sig"}


class Issuer:
    def __init__(self, url):
        self.url = url
        self.key = SigningKey()
        self.published = [self.key.public]
        self.discovery = {"issuer": url, "jwks_uri": f"{url}/keys"}
        self.is_up = True
        self.fetches = 0

    def table(self, **settings):
        return {"issuer": self.url, "audience": AUDIENCE, **settings}

    def claims(self, subject, **changes):
        """A change to `...` leaves the claim out."""
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": subject, "exp": int(time.time()) + 3600}
        claims = usual | {"scope": " ".join(DEFAULT_SCOPES), "jti": secrets.token_hex(8)} | changes
        return {name: value for name, value in claims.items() if value is not ...}

    def token(self, subject, key=None, header=None, **changes):
        key = key or self.key
        return jws.sign(self.claims(subject, **changes), key.signer, {"kid": key.kid} | (header or {}), key.algorithm)


@contextmanager
def running_issuer():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            wants_keys = self.path.endswith("/keys")
            issuer.fetches += wants_keys
            content = json.dumps({"keys": issuer.published} if wants_keys else issuer.discovery).encode()
            self.send_response(200 if issuer.is_up else 503)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = Issuer(f"http://127.0.0.1:{server.server_port}/realms/hpc")
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield issuer
        finally:
            server.shutdown()
