"""The command processor of rooms."""

import asyncio
from collections.abc import Sequence

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import MISSING_GAME
from inktable.eventlog.processor import CommandProcessor
from inktable.eventlog.router import Router
from inktable.eventlog.timer_summary import OUTBOX_OVERDUE_MS, TimerSummary, timer_summary_of
from inktable.infra.nats import subjects
from inktable.infra.redis.state_cache import StateCache
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.people.hosted_bots import practice_assignment
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import Errand, RoomChanged, RoomCommand, RoomCommit, RoomState
from inktable.organizing.rooms import bots, practice, seats
from inktable.organizing.rooms.draft import RoomContext, check_member, room_not_found
from inktable.organizing.rooms.games import seen_before, with_room_defaults
from inktable.organizing.rooms.machine import ROOMS
from inktable.organizing.rooms.members import tracked_members
from inktable.protocol.names import tell_members_apart
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_PLAYING, Room
from inktable_lobby.deck_catalog import DeckCatalog
from inktable_lobby.rooms.directory import Directory, members_ever_in
from inktable_lobby.rooms.lost_games import abandon_lost_game, is_lost

# The refusals that complete an outbox entry: the game is over or lost, or is already as the entry would leave it.
NOTHING_LEFT_TO_DO = (*MISSING_GAME, "GAME_OVER", "NOT_SEATED", "ALREADY_DONE")


class RoomProcessor(CommandProcessor[RoomState, RoomCommand, RoomCommit]):
    def __init__(
        self,
        store: Store,
        cache: StateCache,
        directory: Directory,
        deck_catalog: DeckCatalog,
        games: Router,
        tasks: Tasks,
        *,
        rates_only_seated: bool,
    ) -> None:
        super().__init__(ROOMS, store.rooms, cache, tasks)
        self._store = store
        self._directory = directory
        self._deck_catalog = deck_catalog
        self._games = games
        self._rates_only_seated = rates_only_seated

    def not_found(self) -> Refusal:
        return room_not_found()

    async def context(self, state: RoomState, command: RoomCommand | None) -> RoomContext:
        if command is None:
            return RoomContext()
        kind, settings = command.WhichOneof("kind"), state.public.settings
        if kind == "ended_game_id":
            # A game stores its result before it tells its room.
            return RoomContext(result=await self._store.results.get(command.ended_game_id))
        if kind == "open_practice" and not state.version:
            deck = await self._deck_catalog.deck_for(practice.settings_for(command.open_practice.request))
            deck = await self._deck_catalog.pin(deck)
            return RoomContext(deck_sha256=deck.sha256, lexicon_sha256=deck.lexicon_sha256)
        if kind == ("start" if state.version else "open_table"):
            table = command.open_table.table
            deck = await self._deck_catalog.deck_for(settings if state.version else table.settings, table.tournament_id)
            if table.hosted_bot_ids:
                deck = await self._deck_catalog.named(bots.deck_for_bots(table.settings.game, deck.languages))
            deck = await self._deck_catalog.pin(deck)
            self_seated = kind == "start" or table.self_seated
            # Release 0.1.0 would log `unrated` without heeding it, and that game would then never verify.
            unrated = self._rates_only_seated and self_seated and await self._store.shut_out_first_release()
            seen = await asyncio.to_thread(seen_before, state, deck) if state.dealt else None
            return RoomContext(
                deck.sha256, deck.languages, unrated=unrated, seen_before=seen, lexicon_sha256=deck.lexicon_sha256
            )
        if command.update_access.new_code and state.version:
            can_change = state.public.status != ROOM_STATUS_CLOSED and not state.public.fixed_seats
            return RoomContext(new_code=await self._directory.claim_next_code(state) if can_change else "")
        has_bots = any(member.bot for member in state.public.members)
        may_choose_deck = has_bots and kind in ("update_settings", "update_member")
        if state.version and (may_choose_deck or command.join.bot or kind == "add_bot_player_id"):
            name = with_room_defaults(command.update_settings).deck if kind == "update_settings" else settings.deck
            return RoomContext(deck_languages=(await self._deck_catalog.named(name)).languages)
        return RoomContext()

    @staticmethod
    def timer_summary(state: RoomState) -> TimerSummary:
        room = state.public
        summary = timer_summary_of(room.id, room.settings.table, tracked_members(room))
        summary.deadline_ms = state.at_ms + OUTBOX_OVERDUE_MS if state.errands else ROOMS.next_deadline(state) or 0
        summary.ended = room.status == ROOM_STATUS_CLOSED
        return summary

    async def view(self, state: RoomState) -> Room:
        room = Room(version=state.version)
        room.MergeFrom(state.public)
        if not room.fixed_seats:
            room.next_game.CopyFrom(seats.next_game(room))
        if deck := await self._deck_catalog.summary(room.settings.deck):
            room.deck_languages.extend([deck.language, *deck.other_languages])
        if not room.fixed_seats:
            room.imported_decks.extend(
                filter(None, [await self._deck_catalog.summary(name) for name in state.imported_decks])
            )
        players = await self._store.players.get_all(member.player_id for member in room.members)
        for member, player in zip(room.members, players, strict=True):
            member.name = player.name
        tell_members_apart(room)
        return room

    async def show(self, log_id: str, state: RoomState, actor: Actor) -> bytes:
        if actor != SERVER:
            check_member(state, actor.player_id)
        return (await self.view(state)).SerializeToString()

    async def publish(self, log_id: str, state: RoomState, commits: Sequence[RoomCommit]) -> None:
        changed = RoomChanged(room=await self.view(state), removed_player_ids=state.removed_player_ids)
        self._store.bus.notify(subjects.notifications("room", log_id, "changed"), changed.SerializeToString())

    async def finish(self, log_id: str, state: RoomState) -> RoomState:
        """Drains the room's outbox, or else checks on its running game. Retires the room once it has closed."""
        if state.errands:
            for entry in state.errands:
                await self._run(entry)
                await self._call_bots(entry)
            state, _ = await self.submit(log_id, SERVER, "", RoomCommand(errands_done=state.errands[-1].number))
        elif state.public.status == ROOM_STATUS_PLAYING and await is_lost(self._games, state.public.game_id):
            await abandon_lost_game(self._store, state.public)
            state, _ = await self.submit(log_id, SERVER, "", RoomCommand(lost_game_id=state.public.game_id))
        if state.public.status == ROOM_STATUS_CLOSED and not state.errands:
            await self._directory.forget(state, await members_ever_in(self.commits(log_id)))
            # An erasure finds games through their rooms, so a tournament's rooms are retired with its games, when it
            # closes.
            if not state.public.tournament_id:
                await self._store.retirements.add(room_ids=[log_id])
            await self.logs.active_index.delete(log_id)
        return state

    async def _run(self, entry: Errand) -> None:
        try:
            # No player's request id has a space in it, so this one cannot collide with theirs.
            await self._games.send(entry.game_id, entry.command, entry.actor, f"errand {entry.number}")
        except Refusal as refusal:
            if refusal.reason not in NOTHING_LEFT_TO_DO:
                raise

    async def _call_bots(self, entry: Errand) -> None:
        """Hands a new game's bots to the bots service. As part of an outbox entry, this outlives a crash."""
        create = entry.command.create
        for player_id in entry.hosted_bot_ids:
            await self._store.hosted_bots.add(player_id, create.room_id)
        if create.HasField("practice_seed"):
            player_id = next(entrant.player_id for entrant in create.entrants if not entrant.scripted)
            await self._store.practice_games.add(practice_assignment(player_id, entry.game_id), create.room_id)
