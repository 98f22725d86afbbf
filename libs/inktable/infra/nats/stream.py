"""One JetStream stream.

A read first asks the stream's leader where the subject ends, and reads up to there. So no read is stale, even though
its consumer may live on a follower that is behind.
"""

import asyncio
import base64
import json
import re
import secrets
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any, NamedTuple

import structlog

from inktable.infra.nats.bus import Bus, NoResponders
from inktable.infra.nats.core.wire import Message
from inktable.infra.nats.following import keep_following
from inktable.infra.nats.jetstream_api import Answer, call_api, error_code
from inktable.infra.runtime.errors import StartupError
from inktable.infra.tracing import conventions, spans
from inktable.protocol.refusal import Refusal, unavailable

log = structlog.get_logger()

_TIMEOUT_S = 2.0
# A read sent during a leader election gets no reply, and the new leader never sees it, so it is resent this often.
_GET_RESEND_S = 0.5
_SET_UP_WAIT_S = 30.0
# A read fetches this many messages one by one before it creates a consumer, unless the caller expects more than this.
# A consumer costs a lone server about as much as four fetches. In a cluster it also needs the others' agreement.
_READ_SINGLY, _LONE_SERVER_READ_SINGLY = 12, 4
# How long a read waits for a cluster to create a consumer. A cluster that has lost a server places a third of new
# consumers on the dead one, and creates none while it elects its own leader.
_CLUSTER_CONSUMER_WAIT_S = 0.3
# Messages in one pull. If a consumer fails or is not created in time, a read also fetches this many one by one before
# it tries another.
_PULL_BATCH = 256
# A pull ends after this long, and the answer shows that its consumer is alive. A lone server can lose a consumer
# only by saying so or by closing the connection, so a follower need not keep asking it.
_PULL_WAIT_S, _LONE_SERVER_PULL_WAIT_S = 1.0, 20.0
# The statuses of a pull that has expired, and of one that has found no more messages.
_PULL_ENDED = (b"408", b"404")
# An append that got no reply waits this much longer to learn whether its stream has failed.
_DIAGNOSIS_WAIT_S = 0.25
_UNUSED_POSITION = 2**62
_NS_PER_S, _NS_PER_MS = 1_000_000_000, 1_000_000
_UNIX_EPOCH = datetime.fromtimestamp(0, UTC)
# The usual answer to an append, which this reads faster than a JSON parser does.
_ACKNOWLEDGEMENT = re.compile(rb'\{"stream":"\w+", ?"seq":(\d+)\}')
_ONCE_HEADER = re.compile(rb"\nNats-Msg-Id: ?(\S+)")
# Release 0.1.0 lets NATS name its consumers, so this prefix tells a later one's from them.
_CONSUMER_PREFIX = "inktable-"

# JetStream's error codes. These two mean that too few servers are known yet to place a stream, or that there is no
# leader yet.
_NOT_READY = {10005, 10008}
_NO_MESSAGE = 10037
_DELETE_FAILED = 10057
_NO_STREAM = 10059
# A wrong last sequence, in its two forms, and a write to the subject still in flight.
_CONFLICTS = {10071, 10164, 10158}
# The account's storage limit was reached, or the server's, which has two codes.
_STORAGE_FULL = {10002, 10023, 10047}
# A full stream and a full disk share a code with every other failure to store, so only the text tells them apart.
_STORAGE_FULL_CAUSES = ("maximum bytes exceeded", "no space left", "disk quota exceeded")


def storage_full() -> Refusal:
    return Refusal("STORAGE_FULL", "The server's storage is full. Send the same request again.", retry_after_ms=1000)


def new_consumer_name() -> str:
    return _CONSUMER_PREFIX + secrets.token_hex(8)


class Conflict(Exception):
    """The subject's last message is not the expected one. It may be from an earlier attempt at this same append."""


class Stored(NamedTuple):
    subject: str
    # The message's sequence number in the stream.
    position: int
    data: bytes
    # When NATS stored it, in Unix milliseconds.
    at_ms: int = 0


Handle = Callable[[Stored], Awaitable[None]]


class Stream:
    def __init__(self, bus: Bus, name: str, check_space: Callable[[], None] = lambda: None) -> None:
        self._bus = bus
        self.name = name
        # Raises STORAGE_FULL while nothing may be appended.
        self.check_space = check_space

    async def ensure(
        self, subjects: Sequence[str], *, kept_per_subject: int = -1, kept_s: int = 0, rollups: bool = False
    ) -> None:
        """Creates the stream if it is missing, and checks that its configuration on the server is the one needed."""
        wanted = {
            "subjects": list(subjects),
            "storage": "file",
            "discard": "new",
            "max_age": kept_s * _NS_PER_S,
            "max_msgs_per_subject": kept_per_subject,
            "allow_rollup_hdrs": rollups,
        }
        info = await self._set_up("STREAM.INFO", {})
        if error_code(info) == _NO_STREAM:
            info = await self._set_up(
                "STREAM.CREATE", {"name": self.name, "num_replicas": self._bus.replicas, **wanted}
            )
        elif "config" in info and info["config"]["num_replicas"] < self._bus.replicas:
            info = await self._set_up("STREAM.UPDATE", info["config"] | {"num_replicas": self._bus.replicas})
        if "error" in info:
            raise StartupError(f"cannot set up the stream {self.name}: {info['error']['description']}")
        for key, value in wanted.items():
            if info["config"].get(key) != value:
                hint = "; INKTABLE_GAME_STREAMS cannot change once there is a log" if key == "subjects" else ""
                raise StartupError(f"the stream {self.name} does not have the {key} that Inktable needs{hint}")
        if info["config"]["num_replicas"] > 1:
            await self.wait_for_leader()

    async def exists(self) -> bool:
        return error_code(await self._set_up("STREAM.INFO", {})) != _NO_STREAM

    async def wait_for_leader(self) -> None:
        await self._set_up("STREAM.MSG.GET", {"last_by_subj": "none"})  # Only a leader answers it.

    async def _set_up(self, action: str, request: dict[str, Any]) -> Answer:
        """Makes an API call at start-up, retrying while the cluster is still forming or electing a leader."""
        give_up_at, answer = time.monotonic() + _SET_UP_WAIT_S, None
        while time.monotonic() < give_up_at:
            try:
                if error_code(answer := await self._call_api(action, request)) not in _NOT_READY:
                    return answer
            except NoResponders:
                if self._bus.replicas == 1:
                    break
            except Refusal:
                pass
            await asyncio.sleep(0.25)
        if answer is None:
            raise StartupError("JetStream is not answering; start nats-server with JetStream on")
        return answer

    async def append(self, subject: str, data: bytes, *, after: int | None = None, once: str | None = None) -> int:
        """Appends a message, and returns its position once it is on disk.

        If this raises UNAVAILABLE, the message may still be stored. With `after`, raises `Conflict` unless that is the
        position of the subject's last message (0 if it has none). `once` is a de-duplication id: a second append with
        the same one within two minutes stores nothing, and returns the first one's position.
        """
        if spans.is_on and spans.sampled():
            return await self._append_traced(subject, data, after, once)
        self.check_space()
        headers = {} if after is None else {"Nats-Expected-Last-Subject-Sequence": str(after)}
        if once is not None:
            headers["Nats-Msg-Id"] = once
        try:
            reply = await self._bus.request(subject, data, _TIMEOUT_S, headers)
        except Refusal:
            if self._bus.is_connected and _is_about_space(await self.write_failure(_DIAGNOSIS_WAIT_S) or ""):
                raise storage_full() from None
            raise
        if acknowledged := _ACKNOWLEDGEMENT.match(reply):
            return int(acknowledged[1])
        if error_code(answer := json.loads(reply)) in _CONFLICTS:
            raise Conflict
        return int(self._checked(answer)["seq"])

    async def _append_traced(self, subject: str, data: bytes, after: int | None, once: str | None) -> int:
        """Gives each trace that shares the append a span for it. A subject may hold a secret, so they leave it out."""
        description = conventions.messaging("send", self.name, {"messaging.message.body.size": len(data)})
        with spans.ending([parent.start_child(*description) for parent in spans.sampled()]) as appends:
            try:
                position = await self.append(subject, data, after=after, once=once)
            except Conflict:
                for span in appends:
                    span.end("CONFLICT")
                raise
            for span in appends:
                span.describe({"messaging.message.id": str(position)})
            return position

    async def write_failure(self, wait_s: float = _TIMEOUT_S) -> str | None:
        """Returns the error of a failed write, after which NATS 2.15 ignores this stream's appends until it restarts.

        NATS gives that error for any delete, even of a message that does not exist. A replicated stream has no such
        state to ask about: its failed copy steps down.
        """
        if self._bus.replicas > 1:
            return None
        answer = await self._call_api("STREAM.MSG.DELETE", {"seq": _UNUSED_POSITION, "no_erase": True}, wait_s)
        # A file's error reads "write PATH: CAUSE". The answers of a sound stream have no colon.
        cause: str = answer["error"]["description"] if error_code(answer) == _DELETE_FAILED else ""
        return cause if ": " in cause else None

    async def last(self, subject: str) -> Stored | None:
        return await self._get({"last_by_subj": subject})

    async def at(self, position: int) -> Stored | None:
        return await self._get({"seq": position})

    async def once_of(self, position: int) -> str | None:
        """Returns the de-duplication id that a message was appended with, or None if it had none or is gone."""
        answer = await self._call_api("STREAM.MSG.GET", {"seq": position})
        if error_code(answer) == _NO_MESSAGE:
            return None
        found = _ONCE_HEADER.search(base64.b64decode(self._checked(answer)["message"].get("hdrs", "")))
        return found[1].decode() if found else None

    async def next(self, subject: str, after: int) -> Stored | None:
        return await self._get({"seq": after + 1, "next_by_subj": subject})

    async def _get(self, request: dict[str, Any]) -> Stored | None:
        answer = await self._call_api("STREAM.MSG.GET", request)
        if error_code(answer) == _NO_MESSAGE:
            return None
        message = self._checked(answer)["message"]
        at_ms = (datetime.fromisoformat(message["time"]) - _UNIX_EPOCH) // timedelta(milliseconds=1)
        return Stored(message["subject"], message["seq"], base64.b64decode(message.get("data", "")), at_ms)

    async def last_position(self) -> int:
        return int(self._checked(await self._call_api("STREAM.INFO", {}))["state"]["last_seq"])

    async def position_before(self, at_ms: int, time_of: Callable[[Stored], int] = attrgetter("at_ms")) -> int:
        """Returns the position after which all messages are of this time or later, by default as NATS timed them."""
        old, new = 0, await self.last_position() + 1
        while new - old > 1:
            stored = await self.next(">", (middle := (old + new) // 2) - 1)
            old, new = (middle, new) if stored and time_of(stored) < at_ms else (old, middle)
        return old

    async def subjects(self, pattern: str) -> list[str]:
        found: list[str] = []
        while True:
            info = self._checked(
                await self._call_api("STREAM.INFO", {"subjects_filter": pattern, "offset": len(found)})
            )
            page = info["state"].get("subjects") or {}
            found += page
            if not page or len(found) >= info["total"]:
                return sorted(found)

    async def count_subjects(self, pattern: str) -> int:
        """Returns how many subjects match. An offset past the end spares NATS the sending of their names."""
        request = {"subjects_filter": pattern, "offset": _UNUSED_POSITION}
        return int(self._checked(await self._call_api("STREAM.INFO", request))["total"])

    async def has_old_reader(self) -> bool:
        """Whether a replica of release 0.1.0, or some other program, is reading or following the stream."""
        names: list[str] = []
        while True:
            page = self._checked(await self._call_api("CONSUMER.NAMES", {"offset": len(names)}))
            names += page["consumers"] or ()
            if len(names) >= page["total"] or not page["consumers"]:
                return not all(name.startswith(_CONSUMER_PREFIX) for name in names)

    async def purge(self, subject: str) -> None:
        self._checked(await self._call_api("STREAM.PURGE", {"filter": subject}))

    async def purge_before(self, position: int) -> None:
        self._checked(await self._call_api("STREAM.PURGE", {"seq": position}))

    async def wipe(self, position: int) -> None:
        """Deletes a message if it is there, and overwrites its bytes on disk, which a purge does not."""
        await self.delete(position, overwrite=True)

    async def delete_all(self, subject: str) -> None:
        """Deletes a subject's messages one by one, oldest first.

        A purge would scan every block of the stream, and block its appends meanwhile.
        """
        for position in [stored.position async for stored in self.read(subject)]:
            await self.delete(position)

    async def delete(self, position: int, *, overwrite: bool = False) -> None:
        answer = await self._call_api("STREAM.MSG.DELETE", {"seq": position, "no_erase": not overwrite})
        if "error" in answer and error_code(await self._call_api("STREAM.MSG.GET", {"seq": position})) != _NO_MESSAGE:
            self._checked(answer)

    async def read(self, subject: str, after: int = 0) -> AsyncGenerator[Stored]:
        """Yields the subject's messages after a position, up to its current end.

        Close the generator if you stop early.
        """
        if (last := await self.last(subject)) is not None:
            async with aclosing(self.read_up_to(subject, after, last)) as messages:
                async for stored in messages:
                    yield stored

    async def read_up_to(self, subject: str, after: int, last: Stored, expected: int = 0) -> AsyncGenerator[Stored]:
        """Like `read`, for a caller that has just fetched the subject's `last` message.

        `expected` is roughly how many messages there are to read, if the caller knows.
        """
        few = _LONE_SERVER_READ_SINGLY if self._bus.is_server_alone else _READ_SINGLY
        singly, is_long = few if expected <= few else 0, False
        wait_s = _TIMEOUT_S if self._bus.replicas == 1 else _CLUSTER_CONSUMER_WAIT_S
        while after < last.position:
            if singly:
                if (stored := await self.next(subject, after)) is None:
                    if is_long:  # The subject was purged during the read, and a partial read must not look complete.
                        raise unavailable("The log")
                    return
                yield stored
                after, singly = stored.position, singly - 1
                continue
            with suppress(Refusal):
                # The consumer may live on a follower that is behind, so its count of pending messages cannot be
                # trusted. The read ends at `last` instead.
                consumer = await self._create_consumer(subject, after, wait_s)
                async with aclosing(self._pull(consumer, may_idle=False)) as messages:
                    async for stored in messages:
                        yield stored
                        if (after := stored.position) >= last.position:
                            return
            singly, is_long = _PULL_BATCH, True

    async def follow(
        self, name: str, subject: str | list[str], after: int, handle: Handle, *, gather_s: float = 0
    ) -> None:
        """Handles every message after a position, in order and without end. `name` is for logs and metrics.

        With `gather_s`, messages that follow each other closely are left to gather for that long, and come together.
        """

        async def open_after(position: int) -> AsyncGenerator[Stored]:
            return self._pull(await self._create_consumer(subject, position), may_idle=True, gather_s=gather_s)

        await keep_following(name, self._bus.health, open_after, after, handle)

    async def _create_consumer(self, subject: str | list[str], after: int, wait_s: float = _TIMEOUT_S) -> str:
        """Creates a consumer that starts after a position, and returns its name. `_pull` deletes it."""
        config = {
            "name": new_consumer_name(),
            "filter_subject" if isinstance(subject, str) else "filter_subjects": subject,
            "deliver_policy": "by_start_sequence",
            "opt_start_seq": after + 1,
            "ack_policy": "none",
            "mem_storage": True,
            "num_replicas": 1,
            "inactive_threshold": 30 * _NS_PER_S,
        }
        info = await self._call_api("CONSUMER.CREATE", {"stream_name": self.name, "config": config}, wait_s)
        return str(self._checked(info)["name"])

    async def _pull(self, consumer: str, *, may_idle: bool, gather_s: float = 0) -> AsyncGenerator[Stored]:
        """Yields a consumer's messages, and deletes the consumer at the end.

        Raises UNAVAILABLE if the consumer goes silent or a message goes missing, as when one is purged.
        """
        wait_s = _LONE_SERVER_PULL_WAIT_S if may_idle and self._bus.is_server_alone else _PULL_WAIT_S
        # A pull with both `expires` and `no_wait` waits for a first message, and ends as soon as there are no more.
        pull = json.dumps({"batch": _PULL_BATCH, "expires": int(wait_s * _NS_PER_S), "no_wait": gather_s > 0}).encode()
        delivered = 0
        try:
            with self._bus.inbox() as inbox:
                while True:
                    self._bus.post(f"$JS.API.CONSUMER.MSG.NEXT.{self.name}.{consumer}", pull, reply=inbox.subject)
                    for _ in range(_PULL_BATCH):
                        message = await inbox.next(wait_s + _TIMEOUT_S)
                        if message is None or not message.reply:
                            if may_idle and message is not None and message.status in _PULL_ENDED:
                                await asyncio.sleep(gather_s)
                                break
                            raise unavailable("The log")
                        position, number, at_ms = _delivery(message)
                        if number != (delivered := delivered + 1):
                            raise unavailable("The log")
                        yield Stored(message.subject, position, message.data, at_ms)
        finally:
            self._bus.post(f"$JS.API.CONSUMER.DELETE.{self.name}.{consumer}", b"", reply="_INBOX.unheard")

    async def _call_api(self, action: str, request: dict[str, Any], wait_s: float = _TIMEOUT_S) -> Answer:
        resend_s = _GET_RESEND_S if action == "STREAM.MSG.GET" else 0
        return await call_api(self._bus, f"{action}.{self.name}", request, wait_s, resend_s=resend_s)

    def _checked(self, answer: Answer) -> Answer:
        if "error" in answer:
            cause = answer["error"].get("description", "")
            log.warning("JetStream refused", stream=self.name, cause=cause)
            if error_code(answer) in _STORAGE_FULL or _is_about_space(cause):
                raise storage_full()
            raise unavailable("The log")
        return answer


def _is_about_space(cause: str) -> bool:
    return any(words in cause for words in _STORAGE_FULL_CAUSES)


def _delivery(message: Message) -> tuple[int, int, int]:
    """Returns a delivery's stream and consumer sequence numbers and its time, from either form of its reply subject."""
    tokens = message.reply.split(".")
    at = 5 if len(tokens) == 9 else 7
    return int(tokens[at]), int(tokens[at + 1]), int(tokens[at + 2]) // _NS_PER_MS
