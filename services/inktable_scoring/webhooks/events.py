"""What is posted for each result, each report and each event of the feed."""

from datetime import UTC, datetime
from typing import NamedTuple

from inktable.infra.store.store import Store
from inktable.protocol.codecs import encode_json
from inktable.protocol.webhook_types import GAME_AMENDED, GAME_ENDED, REPORT_CREATED, TOURNAMENT_FINISHED
from inktable.v1.feed_pb2 import FeedEvent, FeedWebhook
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from inktable.v1.tournament_state_pb2 import TournamentResult
from inktable.v1.webhook_pb2 import GameWebhook, ReportWebhook, TournamentWebhook
from inktable_scoring.eligibility import as_rated
from inktable_scoring.follower import amend
from inktable_scoring.reports.queue import find_report
from inktable_scoring.tournaments import add_names, creator_reference, state_behind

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


def feed_body(event: FeedEvent) -> str:
    return encode_json(FeedWebhook(type=event.type, timestamp=_timestamp(event.at_ms), data=event))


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
    at_ms = (await state_behind(store, scoreboard.tournament_id, result)).at_ms
    amend(scoreboard, result)
    return await _game_body(store, GAME_AMENDED, at_ms, scoreboard, result.revision)


async def _game_body(store: Store, kind: str, at_ms: int, scoreboard: Scoreboard, revision: int) -> str:
    players = await store.players.get_all(seat.player_id for seat in scoreboard.seats)
    data = GameWebhook.Data(scoreboard=as_rated(scoreboard), players=players, revision=revision)
    data.metadata.update(await store.game_metadata.get(scoreboard.game_id))
    data.references.update(await store.references.of(player.id for player in players))
    return encode_json(GameWebhook(type=kind, timestamp=_timestamp(at_ms), data=data))


async def _tournament_body(store: Store, result: TournamentResult) -> str:
    state = await state_behind(store, result.tournament_id, result)
    tournament, at_ms = state.public, state.at_ms
    data = TournamentWebhook.Data(result=result, title=tournament.settings.title)
    data.creator_reference = await creator_reference(store, result.tournament_id)
    await add_names(store, tournament, data.result.standings)
    data.entrants.extend(tournament.entrants)
    return encode_json(TournamentWebhook(type=TOURNAMENT_FINISHED, timestamp=_timestamp(at_ms), data=data))


def _timestamp(at_ms: int) -> str:
    return datetime.fromtimestamp(at_ms / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
