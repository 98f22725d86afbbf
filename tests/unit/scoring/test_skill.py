import itertools

import pytest

from inktable.organizing.ratings.model import NEWCOMER, Skill, skills_after
from inktable.v1.score_pb2 import Scoreboard


def every_pattern_of_places(sides):
    for ties in itertools.product([False, True], repeat=sides - 1):
        places = [1]
        for number, tied in enumerate(ties, 2):
            places.append(places[-1] if tied else number)
        yield places


@pytest.mark.parametrize("skill", [NEWCOMER, Skill(40, 1.5, 300, 200)])
@pytest.mark.parametrize(
    "sizes", [*([1] * sides for sides in range(2, 7)), [2, 2], [3, 3, 3], [3, 2], [3, 2, 2, 2], [8, 2, 4]], ids=str
)
def test_among_equals_a_better_place_gains_more_and_a_tie_the_same(sizes, skill):
    for pattern, order in itertools.product(every_pattern_of_places(len(sizes)), (1, -1)):
        places = pattern[::order]
        game = Scoreboard(
            seats=[{"side": side} for side, size in enumerate(sizes) for _ in range(size)],
            ending={"standings": [{"side": side, "place": place} for side, place in enumerate(places)]},
        )
        after = skills_after(game, [skill] * sum(sizes))
        placed = [(places[seat.side], each) for seat, each in zip(game.seats, after, strict=True)]
        for (place, one), (other_place, other) in itertools.permutations(placed, 2):
            if place == other_place:
                assert one == pytest.approx(other), places
            elif place < other_place:
                assert one.mu > other.mu + 0.001, places
                assert one.rating > other.rating + 0.001, places
