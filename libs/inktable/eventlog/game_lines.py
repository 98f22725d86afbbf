"""The lines that the server's log has for each game's start and end."""

import structlog

from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import Outcome

log = structlog.get_logger()


def log_game_start(scoreboard: Scoreboard) -> None:
    log.info("game started", **_about(scoreboard))


def log_game_end(result: Scoreboard, played_ms: int | None) -> None:
    """`played_ms` is the game clock's last reading, which is unknown if the game's log was lost."""
    outcome = Outcome.Name(result.ending.outcome).removeprefix("OUTCOME_")
    log.info("game ended", **_about(result), outcome=outcome, rounds=len(result.rounds), played_ms=played_ms)


def _about(scoreboard: Scoreboard) -> dict[str, object]:
    return {
        "game_id": scoreboard.game_id,
        "game": scoreboard.game,
        "room_id": scoreboard.room_id,
        **({"tournament_id": scoreboard.tournament_id} if scoreboard.tournament_id else {}),
        "seats": [seat.player_id for seat in scoreboard.seats],
    }
