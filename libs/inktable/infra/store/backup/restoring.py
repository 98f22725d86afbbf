"""Restores a backup, wholly or not at all."""

import asyncio
import secrets
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, suppress
from typing import Any
from zipfile import ZipFile

from inktable.infra.nats.bus import Bus, NoResponders
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.store.backup import snapshots
from inktable.infra.store.backup.api import QUESTION_WAIT_S, ask, patiently, stream_info, stream_names
from inktable.infra.store.backup.file import Manifest
from inktable.infra.store.backup.messages import decoded
from inktable.infra.store.backup.nats_formats import archive as nats_archive
from inktable.infra.store.backup.nats_formats import s2
from inktable.infra.store.backup.nats_formats.blocks import snapshot_of
from inktable.infra.store.backup.version_1 import roll_back_to
from inktable.infra.store.store import RESTORING, Store
from inktable.protocol.refusal import Refusal

_IN_PROGRESS_SUBJECT = "restore.at-work"
_RECORDS = "INKTABLE_RECORD"
_REPLICATION_WAIT_S = 3600.0
_REPLICATION_POLL_S = 0.1
# NATS drops an abandoned snapshot after 5 s. A cluster then removes the stream of that name, even if it is a new one.
_ABANDONED_WAIT_S = 6.0


async def restore(bus: Bus, manifest: Manifest, archive: ZipFile, save_keys: Callable[[], None]) -> int:
    """Restores a backup into a NATS that has no Inktable data. Returns how many records the file turned out to lack.

    The stream `RESTORING` marks an unfinished restore. While it exists no server starts, and the next restore may
    delete the data that it finds.
    """
    with suppress(NoResponders):
        await bus.request(_IN_PROGRESS_SUBJECT, b"", 5.0)
        raise StartupError("another restore is at work on this NATS")
    async with AsyncExitStack() as subscriptions:

        def answer(reply_to: str, _: bytes) -> None:
            bus.post(reply_to, b"")

        subscriptions.push_async_callback(await bus.serve(_IN_PROGRESS_SUBJECT, answer))
        found = await stream_names(bus)
        if found and RESTORING not in found:
            raise StartupError("there is Inktable data here already; restore to a new data folder or an empty NATS")
        await Stream(bus, RESTORING).ensure(["restore.unfinished"])
        try:
            if found:
                await _delete_streams(bus)
            lacking = {name: await _restore_stream(bus, manifest, archive, name) for name in manifest.streams}
            if manifest.cut:
                await roll_back_to(bus, manifest.cut)
            server_records = Store(bus, manifest.game_streams).records("server")
            await patiently(server_records.put, "epoch", secrets.token_hex(4).encode())
            save_keys()
        except BaseException:
            with suppress(Refusal, StartupError):
                await _delete_streams(bus)
                await patiently(_delete_stream, bus, RESTORING)
            raise
        await patiently(_delete_stream, bus, RESTORING)
    return lacking[_RECORDS]


async def _restore_stream(bus: Bus, manifest: Manifest, archive: ZipFile, name: str) -> int:
    """Returns how many messages the stream has fewer than it had, which only a file of version 1 may."""
    saved = manifest.streams[name]
    # Each server adds metadata of its own, which says what an older one cannot do. A configuration with no storage type
    # would wedge a 2.10 cluster for good.
    config = saved.config | {"name": name, "num_replicas": bus.replicas, "storage": "file", "metadata": {}}
    try:
        await snapshots.load(bus, config, _snapshot(manifest, archive, config))
    except ValueError as error:
        raise StartupError(f"the backup is damaged in the stream {name}: {error}") from None
    await Stream(bus, name).wait_for_leader()
    await _wait_for_majority(bus, name)
    state = (await patiently(stream_info, bus, name)).state
    lacking = 0 if config.get("max_age") else saved.state.messages - state.messages
    if manifest.version > 1 and (lacking or state.last_seq != saved.state.last_seq):
        raise StartupError(f"the restored stream {name} is not as the backup describes it")
    return max(lacking, 0)


def _snapshot(manifest: Manifest, archive: ZipFile, config: dict[str, Any]) -> Iterator[bytes]:
    last_position = manifest.streams[config["name"]].state.last_seq
    with archive.open(manifest.member_for(config["name"])) as member:
        if manifest.version > 1:
            yield from snapshot_of(config, decoded(member), last_position)
            return
        has_blocks = not nats_archive.is_archive(member)
        member.seek(0)
        yield from (
            s2.frames(member) if has_blocks else snapshot_of(config, nats_archive.messages_in(member), last_position)
        )


async def _wait_for_majority(bus: Bus, name: str) -> None:
    """Waits until most of a stream's replicas have it. Only the leader gets the snapshot, and writes need most."""
    for _ in range(round(_REPLICATION_WAIT_S / _REPLICATION_POLL_S)):
        info = await patiently(ask, bus, f"STREAM.INFO.{name}", None, QUESTION_WAIT_S)
        followers = info.get("cluster", {}).get("replicas", [])
        if sum(follower["current"] and not follower.get("lag") for follower in followers) >= bus.replicas // 2:
            return
        await asyncio.sleep(_REPLICATION_POLL_S)
    raise StartupError(f"the cluster has not replicated the stream {name}")


async def _delete_streams(bus: Bus) -> None:
    """Deletes what an unfinished restore has left."""
    if bus.replicas > 1:
        await asyncio.sleep(_ABANDONED_WAIT_S)
    for name in set(await patiently(stream_names, bus)) - {RESTORING}:
        await patiently(_delete_stream, bus, name)


async def _delete_stream(bus: Bus, name: str) -> None:
    """Safe to repeat, since a cluster deletes a stream that has no leader without a reply."""
    if name in await stream_names(bus):
        await ask(bus, f"STREAM.DELETE.{name}", wait_s=QUESTION_WAIT_S)
