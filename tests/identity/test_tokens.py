"""Which tokens are accepted."""

import base64
import hmac
import json
import time

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import given, settings
from hypothesis import strategies as st

from app.auth.local import issue_token, signing_key
from tests.support.admin import ask
from tests.support.client import body, problem
from tests.support.issuer import AUDIENCE, SigningKey


def encoded(part):
    return base64.urlsafe_b64encode(part if isinstance(part, bytes) else json.dumps(part).encode()).decode().rstrip("=")


def forged(header, claims, secret=None):
    signed = f"{encoded(header)}.{encoded(claims)}"
    return f"{signed}.{encoded(hmac.digest(secret, signed.encode(), 'sha256')) if secret else ''}"


def with_public_key_as_secret(issuer, encoding):
    secret = issuer.key.private.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)
    return forged({"alg": "HS256", "kid": issuer.key.kid}, issuer.claims("ann"), secret)


def with_other_claims(issuer):
    header, _, signature = issuer.token("ben").split(".")
    return f"{header}.{encoded(issuer.claims('ann'))}.{signature}"


BAD = {
    "expired": (lambda i: i.token("ann", exp=int(time.time()) - 1), "expired"),
    "without exp": (lambda i: i.token("ann", exp=...), "(exp)"),
    "null exp": (lambda i: i.token("ann", exp=None), "(exp)"),
    "endless": (lambda i: i.token("ann", exp=float("inf")), "(exp)"),
    "exp as text": (lambda i: i.token("ann", exp="9999999999"), "(exp)"),
    "not yet valid": (lambda i: i.token("ann", nbf=time.time() + 3000), "(nbf)"),
    "without aud": (lambda i: i.token("ann", aud=...), "no audience"),
    "another audience": (lambda i: i.token("ann", aud=[AUDIENCE + ".evil.example"]), "another audience"),
    "part of the audience": (lambda i: i.token("ann", aud=AUDIENCE[:-4]), "another audience"),
    "any audience": (lambda i: i.token("ann", aud="https://wlcg.cern.ch/jwt/v1/any"), "another audience"),
    "without sub": (lambda i: i.token(...), "(sub)"),
    "NUL in sub": (lambda i: i.token("a\0b"), "(sub)"),
    "longer issuer": (lambda i: i.token("ann", iss=i.url + "2"), "(iss)"),
    "issuer with a slash": (lambda i: i.token("ann", iss=i.url + "/"), "(iss)"),
    "issuer as a list": (lambda i: i.token("ann", iss=[i.url]), "(iss)"),
    "posing as local": (lambda i: i.token("alice", iss="batchgate", aud="batchgate"), "this gateway's key"),
    "unsigned": (lambda i: forged({"alg": "none"}, i.claims("ann")), "must be signed"),
    "unsigned local": (lambda i: forged({"alg": "none"}, i.claims("alice", iss="batchgate", aud="batchgate")), "key"),
    "no signature": (lambda i: forged({"alg": "RS256", "kid": i.key.kid}, i.claims("ann")), "wrong signature"),
    "HMAC over PEM": (lambda i: with_public_key_as_secret(i, Encoding.PEM), "must be signed"),
    "HMAC over DER": (lambda i: with_public_key_as_secret(i, Encoding.DER), "must be signed"),
    "altered": (with_other_claims, "wrong signature"),
    "a stranger's key": (lambda i: i.token("ann", SigningKey(), {"kid": i.key.kid}), "wrong signature"),
    "a key of the wrong kind": (lambda i: i.token("ann", header={"kid": i.elliptic.kid}), "(kid)"),
    "a weak key": (lambda i: i.token("ann", i.weak), "2,048"),
    "an encryption key": (lambda i: i.token("ann", i.encrypting), "(kid)"),
    "a broken key": (lambda i: i.token("ann", header={"kid": "broken"}), "broken form"),
    "critical header": (lambda i: i.token("ann", header={"crit": ["x"], "x": 1}), "critical"),
    "WLCG 2": (lambda i: i.token("ann", **{"wlcg.ver": "2.0"}), "wlcg.ver"),
    "SciTokens 3": (lambda i: i.token("ann", ver="scitoken:3.0"), "(ver)"),
    "garbage": (lambda i: "a.b.c", "not a JWT"),
    "deep": (lambda i: f"{encoded({'alg': 'RS256'})}.{encoded(b'[' * 20_000)}.", "not a JWT"),
    "huge": (lambda i: "a" * 40_000, "longer"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_token_gets_401_with_its_cause_and_what_is_accepted(client, issuer, kind):
    make, cause = BAD[kind]
    response = ask(client, make(issuer), "/v1/drms")
    detail = problem(response, 401)
    assert cause in detail
    assert issuer.url in detail and AUDIENCE in detail
    assert response.headers["www-authenticate"].startswith("Bearer")


GOOD = {
    "RS256": lambda i: i.token("ann"),
    "ES256": lambda i: i.token("ann", i.elliptic),
    "among audiences": lambda i: i.token("ann", aud=["account", AUDIENCE]),
    "a newer minor version of WLCG": lambda i: i.token("ann", **{"wlcg.ver": "1.9"}),
    "an issuer's clock ahead": lambda i: i.token("ann", nbf=time.time() + 50, iat=time.time() + 50),
    "another use of ver": lambda i: i.token("ann", ver="2.0", at_hash="x"),
    "scopes as a list": lambda i: i.token("ann", scope=..., scp=["compute.read"]),
}


@pytest.mark.parametrize("kind", GOOD)
def test_a_good_token_is_accepted(client, issuer, kind):
    body(ask(client, GOOD[kind](issuer), "/v1/drms"))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
CLAIMS = "iss aud sub exp nbf scope scp ver wlcg.ver wlcg.groups realm_access preferred_username".split()  # noqa: SIM905


def test_no_odd_claim_or_header_is_a_fault(client, issuer):
    @settings(max_examples=150)
    @given(
        st.dictionaries(st.sampled_from(CLAIMS), JSON, max_size=2),
        st.dictionaries(st.sampled_from(["alg", "kid", "typ"]), JSON, max_size=1),
        st.binary(min_size=1, max_size=30),
    )
    def check(claims, header, noise):
        assert ask(client, issuer.token("stranger", **claims)).status_code in (200, 401)
        for start, algorithm in ((issuer.claims("ann"), "ES256"), ({"iss": "batchgate"}, "HS256")):
            assert ask(client, forged({"alg": algorithm} | header, start | claims, noise)).status_code == 401
        assert ask(client, f"{encoded(noise)}.{encoded(noise)}.{encoded(noise)}").status_code == 401

    check()


def test_a_local_token_cannot_be_spelt_like_an_outside_user(site, client, issuer):
    outsider = body(ask(client, issuer.token("ann")))["user"]
    assert outsider == f"{issuer.url}#ann"
    problem(ask(client, issue_token(signing_key(site.home), outsider, ["compute.read"], 60)), 401)


def test_an_outside_subject_spelt_like_a_local_user_is_somebody_else(site, client, issuer):
    namesake = site.client(token=issuer.token("alice", preferred_username="alice"))
    assert body(namesake.get("/v1/me"))["account"] == "alice"
    problem(namesake.get(client.session), 404)
