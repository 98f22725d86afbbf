from io import BytesIO
from types import SimpleNamespace

from inktable.infra.nats.bus import NoResponders
from inktable.infra.store.backup import snapshots
from inktable.infra.store.backup.file import Snapshot


async def test_a_restore_retries_until_its_subject_has_a_subscriber():
    answers, taken = [b'{"deliver_subject": "chunks"}', NoResponders(), NoResponders(), b"", b"{}"], []

    async def request(subject, data, wait_s):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        taken.append((subject, data))
        return answer

    bus = SimpleNamespace(replicas=3, request=request)
    await snapshots.load(bus, "STREAM", Snapshot(config={}, state={}), BytesIO(b"all of it"))

    assert taken[1:] == [("chunks", b"all of it"), ("chunks", b"")]
