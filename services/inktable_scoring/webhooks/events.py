"""What is posted for each result and each report."""

from contextlib import aclosing
from datetime import UTC, datetime
from typing import NamedTuple

from inktable.infra.store.store import Store
from inktable.organizing.tournaments.events import evolve
from inktable.protocol.codecs import encode_json
from inktable.protocol.webhook_types import GAME_AMENDED, GAME_ENDED, REPORT_CREATED, TOURNAMENT_FINISHED
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from inktable.v1.tournament_log_pb2 import TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import Tournament, TournamentResult
from inktable.v1.webhook_pb2 import GameWebhook, ReportWebhook, TournamentWebhook
from inktable_scoring.eligibility import as_rated
from inktable_scoring.follower import amend
from inktable_scoring.reports.queue import find_report

Result = Scoreboard | Amendment | TournamentResult


class Event(NamedTuple):
    id: str
    body: str


def type_and_id(result: Result) -> tuple[str, str]:
    if isinstance(result, TournamentResult):
        return TOURNAMENT_FINISHED, f"tournament_{result.tournament_id}_{result.revision}"
    if isinstance(result, Scoreboard):
        return GAME_ENDED, f"game_{result.game_id}_0"
    return GAME_AMENDED, f"game_{result.game_id}_{result.revision}"


async def report_body(store: Store, report_id: str, public_url: str | None) -> str | None:
    """The body to post, or None if the report has expired."""
    if (report := await find_report(store, report_id)) is None:
        return None
    url = f"{public_url.rstrip('/')}/admin#/reports/{report_id}" if public_url else ""
    data = ReportWebhook.Data(report=report, url=url)
    return encode_json(ReportWebhook(type=REPORT_CREATED, timestamp=_timestamp(report.created_at_ms), data=data))


async def result_body(store: Store, result: Result) -> str | None:
    """The body to post.

    It is None for a ruling on a game that was abandoned or never played, which changes nothing.
    """
    if isinstance(result, TournamentResult):
        return await _tournament_body(store, result)
    if isinstance(result, Scoreboard):
        return await _game_body(store, GAME_ENDED, result.ended_at_ms, result, 0)
    scoreboard = await store.results.get(result.game_id)
    if scoreboard is None or scoreboard.ending.outcome == OUTCOME_ABANDONED:
        return None
    _, at_ms = await _tournament_at(store, scoreboard.tournament_id, result)
    amend(scoreboard, result)
    return await _game_body(store, GAME_AMENDED, at_ms, scoreboard, result.revision)


async def _game_body(store: Store, kind: str, at_ms: int, scoreboard: Scoreboard, revision: int) -> str:
    players = await store.players.get_all(seat.player_id for seat in scoreboard.seats)
    data = GameWebhook.Data(scoreboard=as_rated(scoreboard), players=players, revision=revision)
    data.metadata.update(await store.game_metadata.get(scoreboard.game_id))
    data.references.update(await store.references.of(player.id for player in players))
    return encode_json(GameWebhook(type=kind, timestamp=_timestamp(at_ms), data=data))


async def _tournament_body(store: Store, result: TournamentResult) -> str:
    tournament, at_ms = await _tournament_at(store, result.tournament_id, result)
    data = TournamentWebhook.Data(result=result, title=tournament.settings.title, entrants=tournament.entrants)
    if (first := await store.tournaments.first(result.tournament_id)) is not None:
        data.creator_reference = await store.references.get(
            TournamentCommit.FromString(first.commits[0]).actor.player_id
        )
    players = await store.players.get_all(entrant.player_id for entrant in data.entrants)
    for entrant, player in zip(data.entrants, players, strict=True):
        entrant.name = player.name
    latest = {entrant.competitor: entrant.name for entrant in data.entrants}  # A substitute comes later, and so wins.
    for line in data.result.standings:
        line.name = tournament.competitors[line.competitor - 1].name or latest[line.competitor]
    return encode_json(TournamentWebhook(type=TOURNAMENT_FINISHED, timestamp=_timestamp(at_ms), data=data))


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
