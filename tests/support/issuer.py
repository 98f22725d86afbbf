"""An OpenID Connect issuer on loopback, with discovery and a key set."""

import secrets
import time
from collections import Counter
from functools import cache

import jwt
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from inktable.infra.runtime.ports import free_port

AUDIENCE = "inktable"
DISCOVERY, KEYS = "/realm/.well-known/openid-configuration", "/keys"


@cache
def private_key(key_id):
    """The id starts with the kind of key: rsa, weak, p256, p384, p521 or ed."""
    kind = key_id.partition("-")[0]
    if kind in ("rsa", "weak"):
        return rsa.generate_private_key(65537, 2048 if kind == "rsa" else 1024)
    if kind == "ed":
        return ed25519.Ed25519PrivateKey.generate()
    return ec.generate_private_key({"p256": ec.SECP256R1, "p384": ec.SECP384R1, "p521": ec.SECP521R1}[kind]())


def algorithm_of(key_id):
    return {"p256": "ES256", "p384": "ES384", "p521": "ES512", "ed": "EdDSA"}.get(key_id.partition("-")[0], "RS256")


def jwk(key_id, **more):
    algorithm = jwt.get_algorithm_by_name(algorithm_of(key_id))
    return algorithm.to_jwk(private_key(key_id).public_key(), as_dict=True) | {"kid": key_id} | more


class Issuer:
    def __init__(self, tls=None):
        self._port, self._tls = free_port(), tls
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self._port}"
        self.url = f"{self.origin}/realm"
        self.keys = [jwk("rsa"), jwk("p256")]
        self.discovery = {"issuer": self.url, "jwks_uri": self.origin + KEYS}
        # By path: a handler that answers in the issuer's place.
        self.faults = {}
        self.requests = Counter()

    @property
    def settings(self):
        return {"oidc_issuer": self.url, "oidc_audience": AUDIENCE}

    def id_token(self, key_id="rsa", algorithm=None, header=None, **claims):
        """A new user's token. A claim or a header parameter that is None is left out."""
        now = int(time.time())
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": secrets.token_hex(8), "iat": now, "exp": now + 600}
        payload, header = _without_none(usual | claims), _without_none({"kid": key_id} | (header or {}))
        return jwt.encode(payload, private_key(key_id), algorithm or algorithm_of(key_id), header)

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        self._runner = web.ServerRunner(web.Server(self._answer, handler_cancellation=True), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, ssl_context=self._tls).start()

    async def stop(self):
        await self._runner.cleanup()

    async def _answer(self, request):
        self.requests[request.path] += 1
        if request.path in self.faults:
            return await self.faults[request.path](request)
        document = {DISCOVERY: self.discovery, KEYS: {"keys": self.keys}}.get(request.path)
        return web.json_response(document, status=200 if document else 404)


def _without_none(members):
    return {name: value for name, value in members.items() if value is not None}
