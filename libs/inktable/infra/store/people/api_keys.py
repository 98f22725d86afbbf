"""Platforms' API keys. A key has 256 random bits, so it is safe to store as an unsalted SHA-256."""

import hashlib
import hmac
import secrets
from collections.abc import Iterable

from inktable.domain.engine.chance import SEED_BYTES, Chance
from inktable.infra.nats.records import Records
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.keys_pb2 import ApiKey
from inktable.protocol.fields import is_id
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal
from inktable.protocol.scopes import Scope

PREFIX = "inktable_"


class ApiKeys:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def create(self, name: str, scopes: Iterable[Scope]) -> tuple[str, ApiKey]:
        key, record = new_key(name, scopes)
        await self.put(record)
        return key, record

    async def put(self, record: ApiKey) -> None:
        await self._records.put(record.id, record.SerializeToString())

    async def all(self) -> list[ApiKey]:
        """Returns every key's record, oldest first."""
        found = [ApiKey.FromString(stored.data) async for stored in self._records.read(0)]
        return sorted(found, key=lambda record: record.created_at_ms)

    async def verify(self, key: str) -> ApiKey:
        """Returns the key's record, or refuses an unknown or revoked key.

        Nothing is cached, so creating or revoking a key takes effect at once on every gateway.
        """
        record = await self.get(id_in(key))
        if record is None or not hmac.compare_digest(record.sha256, _hash(key)):
            raise Refusal("UNAUTHENTICATED", "The API key is not one of this server's.")
        if record.revoked_at_ms:
            raise Refusal("TOKEN_REVOKED", "The API key has been revoked.")
        return record

    async def get(self, key_id: str) -> ApiKey | None:
        stored = await self._records.get(key_id) if is_id(key_id) else None
        return None if stored is None else ApiKey.FromString(stored.data)


def new_key(name: str, scopes: Iterable[Scope]) -> tuple[str, ApiKey]:
    """Returns a new key and its record, which holds only the key's hash."""
    key_id = Chance(secrets.token_bytes(SEED_BYTES), "key").new_id()
    key = f"{PREFIX}{key_id}_{secrets.token_hex(32)}"
    return key, ApiKey(
        id=key_id,
        name=checked_name("name", name),
        scopes=sorted(set(scopes)),
        sha256=_hash(key),
        created_at_ms=now_ms(),
    )


def id_in(key: str) -> str:
    return key.removeprefix(PREFIX).partition("_")[0]


def _hash(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
