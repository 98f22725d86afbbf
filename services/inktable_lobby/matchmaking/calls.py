"""The calls of quick match."""

import hmac
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from google.protobuf.message import Message

from inktable.domain.engine.chance import Chance
from inktable.infra.redis.ratings import Ratings
from inktable.infra.rpc.handlers import Handler
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.people.players import Players
from inktable.internal.v1.matching_pb2 import Entry, MatchState
from inktable.internal.v1.rooms_pb2 import RoomCommand
from inktable.organizing.rooms.bots import LANGUAGES, known_language
from inktable.organizing.rooms.draft import RoomDraft, check_member, check_token_scope
from inktable.organizing.rooms.events import member_of
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import match_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_PLAYING, ROOM_STATUS_STARTING
from inktable_lobby.matchmaking import queue
from inktable_lobby.matchmaking.matchmaker import Matchmaker
from inktable_lobby.matchmaking.record import MatchRecord
from inktable_lobby.matchmaking.shapes import PRESETS
from inktable_lobby.rooms.bots import BotPool
from inktable_lobby.rooms.routing import Rooms


class QuickMatch:
    def __init__(
        self,
        record: MatchRecord,
        matchmaker: Matchmaker,
        rooms: Rooms,
        bot_pool: BotPool,
        players: Players,
        ratings: Ratings,
        key: bytes,
        bots_after_s: float,
    ) -> None:
        self._record, self._matchmaker, self._rooms, self._bot_pool = record, matchmaker, rooms, bot_pool
        self._players, self._ratings, self._key, self._bots_after_ms = players, ratings, key, bots_after_s * 1000

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.JoinQueueRequest: self.join_queue,
            api.GetTicketRequest: self.get_ticket,
            api.AcceptBotsRequest: self.accept_bots,
            api.LeaveQueueRequest: self.leave_queue,
        }

    async def join_queue(self, caller: Actor, request: api.JoinQueueRequest) -> api.JoinQueueResponse:
        check_request_id(request.request_id)
        check_token_scope(caller)
        if request.game not in PRESETS:
            raise invalid("game", f"be {' or '.join(PRESETS)}")
        if (language := known_language(request.language or "en")) is None:
            raise invalid("language", f"be one of {', '.join(LANGUAGES)}")
        if (await self._players.get(caller.player_id)).bot:
            raise Refusal("BOTS_CANNOT_PLAY", "Quick match is for people.", why="queue")
        party = await self._party(caller, request) if request.room_id else [caller.player_id]
        seed = hmac.digest(self._key, f"ticket {caller.player_id} {request.request_id}".encode(), "sha256")
        new = Entry(id=Chance(seed, "ticket").new_id(), game=request.game, language=language, player_ids=party)
        new.skill = await self._skill(request.game, party)
        done_with = await self._seats_done_with(party)
        new.joined_at_ms = new.asked_at_ms = now_ms()
        ticket = await self._record.apply(
            lambda state: self._ticket(state, queue.join(state, new, caller.player_id, done_with))
        )
        if request.room_id and ticket.id == new.id:
            try:
                await self._rooms.submit_for_player(
                    request.room_id, caller, request.request_id, RoomCommand(ticket_id=new.id)
                )
            except Refusal as refusal:
                if not refusal.is_retryable:
                    await self._record.apply(lambda state: queue.withdraw(state, new.id))
                raise
        return api.JoinQueueResponse(ticket=ticket)

    async def get_ticket(self, caller: Actor, request: api.GetTicketRequest) -> api.GetTicketResponse:
        ticket = await self._record.apply(lambda state: self._ticket(state, _own(state, caller, "")))
        return api.GetTicketResponse(ticket=ticket)

    async def accept_bots(self, caller: Actor, request: api.AcceptBotsRequest) -> api.AcceptBotsResponse:
        check_request_id(request.request_id)
        if not await self._record.apply(lambda state: _own(state, caller, request.ticket_id).room_id):
            await self._bot_pool.check_spare(caller.player_id)

        def accept(state: MatchState) -> api.Ticket:
            entry = _own(state, caller, request.ticket_id)
            entry.bots_accepted = True
            return self._ticket(state, entry)

        return api.AcceptBotsResponse(ticket=await self._record.apply(accept))

    async def leave_queue(self, caller: Actor, request: api.LeaveQueueRequest) -> api.LeaveQueueResponse:
        check_request_id(request.request_id)

        def leave(state: MatchState) -> api.Ticket | None:
            entry = queue.entry_of(state, caller.player_id, request.ticket_id)
            if entry is not None and entry.room_id:
                return self._ticket(state, entry)
            if entry is not None:
                queue.withdraw(state, entry.id)
            return None

        return api.LeaveQueueResponse(ticket=await self._record.apply(leave))

    async def _party(self, caller: Actor, request: api.JoinQueueRequest) -> list[str]:
        state = await self._rooms.up_to_date(request.room_id)
        check_member(state, caller.player_id)
        draft = RoomDraft(state, caller)
        draft.check_host()
        draft.check_between_games()
        if draft.member(caller.player_id).spectator:
            raise invalid("room_id", "name a room in which you are a player")
        party = [m.player_id for m in draft.players if not m.bot and (not m.away or m.player_id == caller.player_id)]
        if len(party) > (most := PRESETS[request.game].most):
            message = f"A party for this game is 1 to {most} players, not {len(party)}."
            raise Refusal("WRONG_PLAYER_COUNT", message, min=1, max=most)
        return party

    async def _skill(self, game: str, party: Sequence[str]) -> float:
        """The party's mean skill, from the ratings as Redis has them now. Anyone missing there counts as a newcomer."""
        skills = dict.fromkeys(party, queue.NEWCOMER_SKILL)
        with suppress(Refusal):
            skills |= {player_id: skill.mu for player_id, skill in (await self._ratings.skills(game, party)).items()}
        return fmean(skills.values())

    async def _seats_done_with(self, party: Sequence[str]) -> set[tuple[str, str]]:
        """The player and the room of each quick match seat at which a member of the party no longer plays."""

        def open_tables(state: MatchState) -> list[tuple[str, str]]:
            opened = {table.room_id for table in state.tables if table.room_code}
            entries = ((player_id, queue.entry_of(state, player_id)) for player_id in party)
            return [(player_id, entry.room_id) for player_id, entry in entries if entry and entry.room_id in opened]

        done = set()
        for player_id, room_id in await self._record.apply(open_tables):
            room = (await self._rooms.up_to_date(room_id)).public
            member = member_of(room, player_id)
            if member is None or member.spectator or room.status not in (ROOM_STATUS_STARTING, ROOM_STATUS_PLAYING):
                done.add((player_id, room_id))
        return done

    def _ticket(self, state: MatchState, entry: Entry) -> api.Ticket:
        """Builds the entry's ticket for a response, and notes that it was asked for, which keeps it in the queue."""
        self._matchmaker.note_asking(entry.id)
        ticket = api.Ticket(id=entry.id, game=entry.game, language=entry.language, player_ids=entry.player_ids)
        ticket.waited_ms, ticket.bots_accepted = max(now_ms() - entry.joined_at_ms, 0), entry.bots_accepted
        table = queue.table_of(state, entry)
        if table is None:
            ticket.waiting_count = queue.waiting_with(state, entry)
            ticket.bots_offered = ticket.waited_ms >= self._bots_after_ms and self._matchmaker.spare_bots > 0
        elif table.room_code:
            ticket.room_id, ticket.room_code, ticket.game_id = table.room_id, table.room_code, table.game_id
        return ticket


def _own(state: MatchState, caller: Actor, ticket_id: str) -> Entry:
    entry = queue.entry_of(state, caller.player_id, ticket_id)
    if entry is None:
        raise Refusal("NOT_QUEUED", "You are not in the queue. JoinQueue gives a ticket.")
    return entry
