"""An operator's acts on API keys, each with its entry in the audit trail."""

import getpass
import os
from collections.abc import Iterable

from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.moderation.audit import KEYS_SCOPE
from inktable.infra.store.people.api_keys import new_key
from inktable.infra.store.store import Store
from inktable.internal.v1.keys_pb2 import ApiKey
from inktable.protocol.fields import optional_reason
from inktable.protocol.scopes import Scope
from inktable.v1.audit_pb2 import AuditEntry
from inktable.v1.player_pb2 import Player


async def create_key(store: Store, name: str, scopes: Iterable[Scope], reason: str) -> tuple[str, ApiKey]:
    secret, record = new_key(name, scopes)
    await _put(store, "CreateKey", record, reason)
    await store.players.add(Player(id=record.id, name=record.name))
    return secret, record


async def revoke_key(store: Store, key_id: str, reason: str) -> ApiKey | None:
    """Returns the key's record, or None if there is no such key."""
    record = await store.api_keys.get(key_id)
    if record is not None and not record.revoked_at_ms:
        record.revoked_at_ms = now_ms()
        await _put(store, "RevokeKey", record, reason)
    return record


async def _put(store: Store, action: str, record: ApiKey, reason: str) -> None:
    entry = AuditEntry(
        at_ms=now_ms(),
        actor_name=_account(),
        action=action,
        scope=KEYS_SCOPE,
        target_kind="key",
        target_id=record.id,
        reason=optional_reason(reason),
        outcome="OK",
        details={"name": record.name, "scopes": " ".join(record.scopes)},
    )
    await store.ensure_stream("audit")
    pending = await store.audit.begin(entry)
    await store.api_keys.put(record)
    await store.audit.finish(pending, entry)


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user often has no name.
        return f"uid {os.getuid()}"
