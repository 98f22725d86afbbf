"""The score across a room's games."""

from inktable.organizing.rooms.draft import RoomDraft
from inktable.protocol import limits
from inktable.v1.room_pb2 import Evening
from inktable.v1.score_pb2 import Scoreboard

# Places count, and not the games' own points, whose scales differ.
_POINTS_BY_PLACE = {1: 3, 2: 2, 3: 1}


def count_game(draft: RoomDraft, result: Scoreboard) -> None:
    """Adds a game's result. Only the commit that reopens the room calls this, so no game counts twice."""
    places = {standing.side: standing.place for standing in result.ending.standings}
    if draft.room.fixed_seats or not places or not result.rounds:
        return
    (before := Evening()).CopyFrom(draft.room.evening)
    scores = {score.player_id: score for score in before.scores}
    for score in scores.values():
        score.last_points = 0
    last_place = max(places.values())
    for number, seat in enumerate(result.seats):
        score = scores.setdefault(seat.player_id, Evening.Score(player_id=seat.player_id))
        place = places[seat.side]
        if not seat.removed and (place == 1 or place < last_place):
            score.last_points = _POINTS_BY_PLACE.get(place, 0)
        score.points += score.last_points
        score.wins += number in result.ending.winner_seats
        score.games += 1
    members = {member.player_id for member in draft.room.members}
    kept = sorted(scores.values(), key=lambda score: (score.player_id not in members, _rank(score)))
    ranked = sorted(kept[: limits.EVENING_SCORES], key=_rank)
    draft.add(evening_set=Evening(games=before.games + 1, last_game_id=result.game_id, scores=ranked))


def reset(draft: RoomDraft) -> None:
    draft.check_host()
    draft.add(evening_set=Evening())


def _rank(score: Evening.Score) -> tuple[int, int]:
    return -score.points, -score.wins
