"""A game's points, in a form that needs no rules to read."""

from inktable.domain.engine.table import game_name, is_over
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.score_pb2 import Scoreboard


def scoreboard_of(game_id: str, state: GameState) -> Scoreboard:
    table = state.public.table
    return Scoreboard(
        game_id=game_id,
        game=game_name(state.public),
        room_id=table.room_id,
        seats=table.seats,
        sides=table.sides,
        rounds=state.hidden.scores,
        ending=table.ending if is_over(table) else None,
        ended_at_ms=state.at_ms if is_over(table) else 0,
        rated=table.rated,
        tournament_id=table.tournament_id,
        private=table.private,
        practice=table.practice,
    )
