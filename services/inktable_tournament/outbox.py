"""Carries out a tournament's outbox entries: opens tables, sends rulings, revokes tokens and adds results."""

import asyncio
from contextlib import aclosing
from itertools import takewhile

from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import MISSING_GAME, is_api_key
from inktable.eventlog.router import Router
from inktable.infra.rpc.internal import Upstream
from inktable.infra.store.store import Store
from inktable.internal.v1.rooms_pb2 import OpenTableRequest, OpenTableResponse
from inktable.organizing.tournaments.events import find_game
from inktable.organizing.tournaments.settings import table_settings
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.room_pb2 import Team
from inktable.v1.score_pb2 import Amendment
from inktable.v1.tournament_log_pb2 import ErrandsDone, TournamentCommit, TournamentErrand, TournamentState
from inktable.v1.tournament_state_pb2 import TableGame

_TABLES_AT_ONCE = 16


class Outbox:
    def __init__(self, store: Store, lobby: Upstream, games: Router) -> None:
        self._store, self._lobby, self._games = store, lobby, games

    async def run_next(self, state: TournamentState) -> ErrandsDone:
        """Carries out the first outbox entry, or the first few if they open tables. Each is safe to repeat."""
        # Tokens are revoked at once, even behind entries that wait for another service.
        if revocations := [entry.revoke for entry in state.errands if entry.HasField("revoke")]:
            await self._store.identities.catch_up(self._store.epoch)
        for revocation in revocations:
            # A tournament ends only the tokens of the identities that it made, and never those of a platform's user.
            if await self._store.identities.get(revocation.player_id) is not None:
                await self._store.revocations.add(revocation)
        if openings := list(takewhile(lambda each: each.open_game_id, state.errands[:_TABLES_AT_ONCE])):
            key_created = await self._was_created_by_key(state.public.id)
            opened = await asyncio.gather(*(self._open(state, each.open_game_id, key_created) for each in openings))
            return ErrandsDone(number=openings[-1].number, opened=opened)
        entry = state.errands[0]
        match entry.WhichOneof("kind"):
            case "tell":
                await self._tell(state.public.id, entry)
            case "amend":
                await self._amend(entry.amend)
            case "announce":
                await self._store.results.announce(entry.announce)
            case "retire":
                await self._store.retirements.add(entry.retire.game_ids, entry.retire.room_ids)
        return ErrandsDone(number=entry.number)

    async def _amend(self, amendment: Amendment) -> None:
        """It counts only if it follows the result, which may not be stored yet when a round is taken back."""
        if await self._store.results.get(amendment.game_id) is None:
            try:
                await self._games.apply_deadlines(amendment.game_id)
            except Refusal as refusal:
                if refusal.reason not in MISSING_GAME:
                    raise
        await self._store.results.amend(amendment)

    async def _was_created_by_key(self, tournament_id: str) -> bool:
        async with aclosing(self._store.tournaments.read(tournament_id)) as commits:
            first = await anext(commits, None)
        return first is not None and is_api_key(TournamentCommit.FromString(first[1]).actor)

    async def _open(self, state: TournamentState, game_id: str, key_created: bool) -> TableGame:
        tournament = state.public
        found = find_game(tournament, game_id)
        assert found is not None
        played, _, game = found
        request = OpenTableRequest(
            room_id=game.room_id,
            game_id=game_id,
            settings=table_settings(tournament, len(game.lineups)),
            sides=[Team(player_ids=lineup.player_ids) for lineup in game.lineups],
            tournament_id=tournament.id,
            self_seated=not key_created and played.number not in state.key_started_rounds,
        )
        room = (await self._lobby.call(SERVER, request, OpenTableResponse)).room
        return TableGame(game_id=game_id, room_code=room.code)

    async def _tell(self, tournament_id: str, entry: TournamentErrand) -> None:
        tell = entry.tell
        arbiter = Actor(player_id=tell.arbiter_player_id, authority=AUTHORITY_ORGANIZER, tournament_id=tournament_id)
        try:
            # No player's request id has a space in it, so this one cannot collide with theirs.
            await self._games.send(tell.game_id, tell.command, arbiter, f"ruling {entry.number}")
        except Refusal as refusal:
            if refusal.reason not in (*MISSING_GAME, "GAME_OVER", "NOT_SEATED"):
                raise
