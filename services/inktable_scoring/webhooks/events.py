"""What is posted for each entry of the results stream."""

from contextlib import aclosing
from datetime import UTC, datetime
from typing import NamedTuple

from inktable.infra.store.store import Store
from inktable.organizing.tournaments.events import evolve
from inktable.protocol.codecs import encode_json
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from inktable.v1.tournament_log_pb2 import TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import Tournament, TournamentResult
from inktable.v1.webhook_pb2 import GameWebhook, TournamentWebhook
from inktable_scoring.eligibility import as_rated
from inktable_scoring.follower import amend

Result = Scoreboard | Amendment | TournamentResult


class Event(NamedTuple):
    # The id derives from what happened, so it is the same on each try, from any replica, and after a restore.
    id: str
    body: str


async def event_for(store: Store, result: Result) -> Event | None:
    """The event to post.

    It is None for a ruling on a game that was abandoned or never played, which changes nothing.
    """
    if isinstance(result, TournamentResult):
        return await _tournament_event(store, result)
    if isinstance(result, Scoreboard):
        return await _game_event(store, "game.ended", result.ended_at_ms, result, 0)
    scoreboard = await store.results.get(result.game_id)
    if scoreboard is None or scoreboard.ending.outcome == OUTCOME_ABANDONED:
        return None
    _, at_ms = await _tournament_at(store, scoreboard.tournament_id, result)
    amend(scoreboard, result)
    return await _game_event(store, "game.amended", at_ms, scoreboard, result.revision)


async def _game_event(store: Store, kind: str, at_ms: int, scoreboard: Scoreboard, revision: int) -> Event:
    players = await store.players.get_all(seat.player_id for seat in scoreboard.seats)
    data = GameWebhook.Data(scoreboard=as_rated(scoreboard), players=players, revision=revision)
    body = encode_json(GameWebhook(type=kind, timestamp=_timestamp(at_ms), data=data))
    return Event(f"game_{scoreboard.game_id}_{revision}", body)


async def _tournament_event(store: Store, result: TournamentResult) -> Event:
    tournament, at_ms = await _tournament_at(store, result.tournament_id, result)
    data = TournamentWebhook.Data(result=result, title=tournament.settings.title, entrants=tournament.entrants)
    players = await store.players.get_all(entrant.player_id for entrant in data.entrants)
    for entrant, player in zip(data.entrants, players, strict=True):
        entrant.name = player.name
    latest = {entrant.competitor: entrant.name for entrant in data.entrants}  # A substitute comes later, and so wins.
    for line in data.result.standings:
        line.name = tournament.competitors[line.competitor - 1].name or latest[line.competitor]
    body = encode_json(TournamentWebhook(type="tournament.finished", timestamp=_timestamp(at_ms), data=data))
    return Event(f"tournament_{result.tournament_id}_{result.revision}", body)


async def _tournament_at(store: Store, log_id: str, result: Amendment | TournamentResult) -> tuple[Tournament, int]:
    """The tournament as of the commit that brought this result about, and that commit's time."""
    state = TournamentState()
    async with aclosing(store.tournaments.read(log_id)) as commits:
        async for _, data in commits:
            commit = TournamentCommit.FromString(data)
            for event in commit.events:
                evolve(state, event)
            if any(result in (event.errand_added.amend, event.errand_added.announce) for event in commit.events):
                return state.public, commit.at_ms
    raise LookupError(f"the log of tournament {log_id} lacks one of its results")


def _timestamp(at_ms: int) -> str:
    return datetime.fromtimestamp(at_ms / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
