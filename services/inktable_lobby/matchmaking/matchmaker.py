"""Keeps the quick match queue moving: forms tables, opens them, and drops stale tickets. Every replica runs it."""

import asyncio
import secrets

from inktable.domain.engine.chance import SEED_BYTES, Chance
from inktable.domain.engine.machine import SERVER
from inktable.formats.decks.catalog import shipped_names
from inktable.infra.runtime.clock import now_ms
from inktable.internal.v1.matching_pb2 import MatchedTable, MatchState
from inktable.internal.v1.rooms_pb2 import OpenTableRequest
from inktable.organizing.rooms.bots import sketchbook_deck
from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, Room, RoomSettings
from inktable.v1.table_pb2 import TableSettings
from inktable_lobby.matchmaking import queue
from inktable_lobby.matchmaking.record import MatchRecord
from inktable_lobby.matchmaking.shapes import PRESETS
from inktable_lobby.rooms.bots import BotPool
from inktable_lobby.rooms.tables import Tables

PASS_EVERY_S = 0.5

# Strangers wait less for each other than friends do.
_TABLE = TableSettings(no_show_ms=30_000, pause_limit_ms=120_000)
_OPENED_PER_PASS = 16
_OUTAGE_MS = 5_000


class Matchmaker:
    def __init__(self, record: MatchRecord, tables: Tables, bot_pool: BotPool) -> None:
        self._record, self._tables, self._bot_pool = record, tables, bot_pool
        self._asked_at_ms: dict[str, int] = {}
        self._passed_at_ms = self._reachable_since_ms = now_ms()
        self._bots_wanted = False
        # How many hosted bots were free, at the latest pass in which anyone was waiting.
        self.spare_bots = 0

    def note_asking(self, ticket_id: str) -> None:
        self._asked_at_ms[ticket_id] = now_ms()

    async def make_pass(self) -> None:
        asked_at_ms, self._asked_at_ms = self._asked_at_ms, {}
        if asked_at_ms or self._bots_wanted:
            self.spare_bots = await self._bot_pool.spare()

        def advance(state: MatchState) -> list[MatchedTable]:
            now = now_ms()
            if now - self._passed_at_ms > _OUTAGE_MS:
                self._reachable_since_ms = now
            self._passed_at_ms = now
            queue.note_asking(state, asked_at_ms)
            queue.drop_old(state, now, self._reachable_since_ms)
            spare_bots = self.spare_bots if asked_at_ms or self._bots_wanted else 0
            queue.seat(state, now, spare_bots, Chance(secrets.token_bytes(SEED_BYTES), "tables"))
            self._bots_wanted = any(entry.bots_accepted and not entry.room_id for entry in state.entries)
            return [table for table in state.tables if not table.room_code][:_OPENED_PER_PASS]

        outcomes = await asyncio.gather(*map(self._open, await self._record.apply(advance)), return_exceptions=True)
        if failure := next((outcome for outcome in outcomes if outcome is not None), None):
            raise failure

    async def withdraw_if_party_changed(self, room: Room) -> None:
        """Withdraws the room's ticket if one of its party has left or now spectates, or the room has started a game."""
        players = {member.player_id for member in room.members if not member.spectator}

        def withdraw(state: MatchState) -> None:
            party = next((entry.player_ids for entry in state.entries if entry.id == room.ticket_id), ())
            if room.status != ROOM_STATUS_OPEN or not players.issuperset(party):
                queue.withdraw(state, room.ticket_id)

        await self._record.apply(withdraw)

    async def _open(self, table: MatchedTable) -> None:
        """Opens a matched table's room and starts its bots. Safe to repeat, even on two replicas at once."""
        await self._bot_pool.create_players(table.bot_player_ids)
        request = OpenTableRequest(
            room_id=table.room_id,
            game_id=table.game_id,
            settings=_settings(table),
            sides=table.sides,
            quick_match=True,
            self_seated=table.one_party,
        )
        room = (await self._tables.open_table(SERVER, request)).room
        await self._bot_pool.start_playing(table.bot_player_ids, room.id)

        def note_open(state: MatchState) -> None:
            for stored in state.tables:
                if stored.room_id == room.id and not stored.room_code:
                    stored.room_code, stored.at_ms = room.code, now_ms()

        await self._record.apply(note_open)


def _settings(table: MatchedTable) -> RoomSettings:
    deck = f"{table.game}-{table.language}"
    if table.bot_player_ids or deck not in shipped_names():
        deck = sketchbook_deck(table.game, table.language)
    return RoomSettings(game=PRESETS[table.game].settings, table=_TABLE, deck=deck)
