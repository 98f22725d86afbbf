"""Backs up and restores in the test's own process, and reads what a NATS holds."""

from typing import NamedTuple

from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.backup.api import patiently, stream_names
from inktable.infra.store.backup.file import open_backup
from inktable.infra.store.backup.restoring import restore
from inktable_launcher.backups import write_backup
from tests.support.process import SIGNING_KEY


class Held(NamedTuple):
    """A stored message without its time, which a test cannot foresee."""

    subject: str
    position: int
    data: bytes


async def back_up(url, file):
    await write_backup(Settings(nats_url=url, signing_key=SIGNING_KEY), file)


async def restore_into(bus, file):
    with open_backup(file) as (manifest, archive):
        return await restore(bus, manifest, archive, lambda: None)


async def contents(bus):
    """Returns each stream's messages, but for the epoch, which a restore changes."""

    async def read(name):
        messages = [Held(each.subject, each.position, each.data) async for each in Stream(bus, name).read("*.>")]
        return [message for message in messages if message.subject != "record.server.epoch"]

    return {name: await patiently(read, name) for name in await patiently(stream_names, bus)}
