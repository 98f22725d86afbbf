"""Which results count for ratings. This reads the result alone, so it holds for games of every release."""

from inktable.v1.score_pb2 import Scoreboard
from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED, OUTCOME_CUT_SHORT, Seat

# One is not enough: the round in which a player leaves may still be scored.
_ROUNDS_OF_REAL_PLAY = 2


def is_walkover(result: Scoreboard) -> bool:
    """Whether the game broke off before it was really played."""
    if result.ending.outcome == OUTCOME_COMPLETED:
        # A time limit can complete a game by the very command with which a player leaves its first round.
        return len(result.rounds) == 1 and _has_leaver(result)
    told_sides_apart = any(len({side.points for side in played.sides}) > 1 for played in result.rounds)
    was_played = len(result.rounds) >= _ROUNDS_OF_REAL_PLAY and told_sides_apart
    return result.ending.outcome == OUTCOME_CUT_SHORT and not was_played


def is_rated(result: Scoreboard) -> bool:
    """Whether a result moves a rating. No amendment changes this: a voided game is a rated one without standings.

    Once a round has been scored, even a walkover counts against its leavers, or leaving would dodge a loss.
    """
    if is_walkover(result) and not (result.rounds and _has_leaver(result)):
        return False
    return result.rated and result.ending.outcome != OUTCOME_ABANDONED and len({s.side for s in result.seats}) > 1


def rated_seats(result: Scoreboard) -> list[Seat]:
    """The seats, each with the player who began in it. Otherwise handing a seat on would dodge a loss."""
    return [
        Seat(player_id=seat.first_player_id or seat.player_id, side=seat.side, removed=seat.removed)
        for seat in result.seats
    ]


def as_rated(result: Scoreboard) -> Scoreboard:
    """Returns a copy whose `rated` and `walkover` say what the ratings make of it."""
    shown = Scoreboard()
    shown.CopyFrom(result)
    shown.rated, shown.walkover = is_rated(result), is_walkover(result)
    return shown


def _has_leaver(result: Scoreboard) -> bool:
    return any(seat.removed for seat in result.seats)
