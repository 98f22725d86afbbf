"""`Store`: one object for everything that JetStream holds, with the names of its streams and records."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import cache, partial
from typing import Any

import structlog

from inktable.infra.nats.bus import Bus, connect_bus
from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Stream
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks, retrying
from inktable.infra.store.decks import Decks
from inktable.infra.store.feed import FeedLog, Origin
from inktable.infra.store.game_metadata import GameMetadata
from inktable.infra.store.ink import Ink
from inktable.infra.store.logs import Logs
from inktable.infra.store.moderation.audit import AuditTrail
from inktable.infra.store.moderation.reports import Reports
from inktable.infra.store.moderation.takedowns import Takedowns
from inktable.infra.store.monitoring import shared_monitor
from inktable.infra.store.people.api_keys import ApiKeys
from inktable.infra.store.people.erasures import Erasures
from inktable.infra.store.people.hosted_bots import Assignments
from inktable.infra.store.people.identities import Identities
from inktable.infra.store.people.organizers import Organizers
from inktable.infra.store.people.players import KEPT_S, Players
from inktable.infra.store.people.references import References
from inktable.infra.store.people.revocations import Revocations
from inktable.infra.store.quota import Level, Quota
from inktable.infra.store.retirements import Retirements
from inktable.infra.store.seasons import Seasons
from inktable.infra.store.side_streams import Chat, Results, Uploads
from inktable.protocol import limits

log = structlog.get_logger()

# A stream that exists only until a restore has finished.
RESTORING = "INKTABLE_RESTORING"
# The stored data's format goes up when an older Inktable would misread the data. Data starts in the first, which
# release 0.1.0 reads, and docs/operate/compatibility.md lists what raises it to the second.
_FIRST_FORMAT, _SECOND_FORMAT = b"1", b"2"
_LOOK_FOR_OLD_REPLICAS_EVERY_S = 2.0

_RETENTION: dict[str, dict[str, Any]] = {
    "record": {"kept_per_subject": 1},
    "chat": {"kept_per_subject": limits.CHAT_KEPT_PER_ROOM},
    "upload": {"kept_per_subject": 1, "kept_s": limits.UPLOAD_KEPT_S},
}


class Store:
    # Identifies this history of the logs; a restore changes it. Redis keys include it, so data cached from another
    # history is never used.
    epoch: str

    def __init__(self, bus: Bus, game_streams: int, quota: Quota | None = None) -> None:
        self.bus = bus
        self._has_second_format = False
        self.quota = quota or Quota(bus, None)

        @cache
        def limited(name: str) -> Stream:
            return Stream(bus, f"INKTABLE_{name.upper()}", partial(self.quota.check, Level.FULL))

        unlimited = ("record", "result", "retired", "audit", "feed")
        self._streams = {name: Stream(bus, f"INKTABLE_{name.upper()}") for name in unlimited}
        self._streams["report"] = Stream(bus, "INKTABLE_REPORT")
        self._streams |= {name: limited(name) for name in ("chat", "upload")}
        games = [limited(f"game_{number}") for number in range(game_streams)]
        self.games = Logs("game", games, self.records("live-game"))
        self.rooms = Logs("room", [limited("room")], self.records("live-room"))
        self.tournaments = Logs("tournament", [limited("tournament")], self.records("live-tournament"))
        self.seasons = Seasons(self.records("season"), self.records("season-of"))
        self.revocations = Revocations(self.records("revoked"))
        self.api_keys = ApiKeys(self.records("api-key"))
        self.audit = AuditTrail(self._streams["audit"], self.records("audit-pending"))
        self.players = Players(self.records("player"), self.records("player-stub"), self.records("full-name"))
        # Has the key "<player id>.<keyed hash of a name>" for each name that a moderator has replaced.
        self.replaced_names = self.records("replaced-name")
        self.references = References(self.records("reference"))
        self.game_metadata = GameMetadata(self.records("game-metadata"))
        # A hosted bot's assignment has the bot's player id.
        self.hosted_bots = Assignments(self.records("hosted-bot"), "bots")
        self.practice_games = Assignments(self.records("practice-game"), "practice")
        self.organizers = Organizers(self.records("organizer"))
        self.identities = Identities(self.records("identity"), self.records("server"), limited("tournament"))
        self.erasures = Erasures(self.records("erasure"), self.records("erasure-turn"), self.records("erased-seat"))
        self.retirements = Retirements(self._streams["retired"], self.records("expiry"))
        self.decks = Decks(bus)
        self.takedowns = Takedowns(self.records("withheld"))
        self.ink = Ink(self.games, limited, self.takedowns, partial(self.quota.check, Level.NO_INK))
        self.chat = Chat(self._streams["chat"])
        self.results = Results(self._streams["result"])
        self.reports = Reports(self._streams["report"], self.erasures)
        self.uploads = Uploads(self._streams["upload"])
        # Causes come before their effects, which orders the events of one millisecond.
        origins = [
            Origin("room", limited("room")),
            *(Origin("game", stream) for stream in games),
            Origin("result", self._streams["result"]),
            Origin("tournament", limited("tournament")),
            Origin("report", self._streams["report"], "report.entry.>"),
        ]
        self.feed = FeedLog(self._streams["feed"], origins)

    def records(self, kind: str) -> Records:
        return Records(self._streams["record"], kind)

    async def ensure_stream(self, name: str) -> None:
        await self._streams[name].ensure([f"{name}.>"], **_RETENTION.get(name, {}))
        if name == "record" and not await self.records("server").get("format"):
            await self.records("server").claim("format", _FIRST_FORMAT)

    async def ensure(self, ink_streams: int = 1) -> None:
        for name in self._streams:
            await self.ensure_stream(name)
        await self.games.ensure()
        await self.rooms.ensure()
        await self.tournaments.ensure()
        await self.ink.ensure(ink_streams)
        await self.decks.ensure()
        self.epoch = await self.random_once("epoch", 4)

    async def spread_ink(self, streams: int) -> None:
        """Spreads new games' ink over that many streams, unless a replica of release 0.1.0 is still running.

        That release would look for all ink in the first stream.
        """
        if self.ink.spread != streams and await self.shut_out_first_release():
            self.ink.spread = streams
            log.info("new games' ink is spread", streams=streams)

    async def shut_out_first_release(self) -> bool:
        """Raises the data's format, which keeps release 0.1.0 from starting. Returns False while that still runs.

        Each of its replicas follows the records, which gives it away.
        """
        if not self._has_second_format:
            if (stored := await self.records("server").get("format")) is None or stored.data == _FIRST_FORMAT:
                if await self._streams["record"].has_old_reader():
                    return False
                await self.records("server").put("format", _SECOND_FORMAT)
            self._has_second_format = True
        return True

    async def runs_first_release(self) -> bool:
        """Whether a replica of release 0.1.0 is running. Asking does not keep one from starting."""
        return not self._has_second_format and await self._streams["record"].has_old_reader()

    async def random_once(self, name: str, size: int) -> str:
        """Returns `size` random bytes in hex.

        The first call with a name stores them, and every later call gets the same.
        """
        value = None
        while value is None:
            value = await self.records("server").claim(name, secrets.token_hex(size).encode())
        return value.decode()


@asynccontextmanager
async def open_store(settings: Settings, *, echo: bool = True) -> AsyncIterator[Store]:
    async with (
        _connect(settings, echo) as bus,
        shared_monitor(bus, settings.required("nats_url"), settings.nats_max_store, "INKTABLE_RECORD") as monitor,
        Tasks() as tasks,
    ):
        await check_usable(bus)
        store = Store(bus, settings.game_streams, monitor.quota)
        await store.ensure(settings.ink_streams)
        await retrying(partial(store.spread_ink, settings.ink_streams))
        if store.ink.spread != settings.ink_streams:
            log.warning("all ink goes to one stream while a replica of release 0.1.0 is running")
            tasks.every(_LOOK_FOR_OLD_REPLICAS_EVERY_S, partial(store.spread_ink, settings.ink_streams))
        await monitor.start()
        tasks.spawn(store.players.follow(await store._streams["record"].last_position()))
        tasks.every(KEPT_S / 2, store.players.forget_old)
        yield store


@asynccontextmanager
async def open_records(settings: Settings) -> AsyncIterator[Store]:
    """Opens a store of which only the records may be used, and any stream that the caller ensures.

    It creates no log streams, since their number is the server's to choose.
    """
    async with _connect(settings) as bus:
        await check_usable(bus)
        store = Store(bus, game_streams=0)
        await store.ensure_stream("record")
        yield store


async def has_old_timer(bus: Bus) -> bool:
    """Whether a timer of release 0.1.0 may be running. Nothing but a timer follows the tournaments' logs."""
    return await Stream(bus, "INKTABLE_TOURNAMENT").has_old_reader()


async def check_usable(bus: Bus) -> None:
    """Raises StartupError if a restore is unfinished or the data has another format. Call it before any write."""
    if await Stream(bus, RESTORING).exists():
        raise StartupError("a restore of this data has not finished; wait for it, or run `inktable restore` again")
    records = Stream(bus, "INKTABLE_RECORD")
    if await records.exists():
        await records.wait_for_leader()
        stored = await Records(records, "server").get("format")
        if stored and stored.data not in (_FIRST_FORMAT, _SECOND_FORMAT):
            found = stored.data.decode(errors="replace")
            raise StartupError(f"the data has format {found}, and this Inktable reads 1 and 2; use a later one")


def _connect(settings: Settings, echo: bool = True) -> AbstractAsyncContextManager[Bus]:
    return connect_bus(settings.required("nats_url"), settings.nats_ca_file, settings.stream_replicas, echo=echo)
