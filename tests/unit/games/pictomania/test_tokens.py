import pytest

from tests.support.game import refused
from tests.support.pictomania import Pictomania


def test_a_room_may_set_its_own_tokens():
    game = Pictomania(3, settings={"tokens": [5, 2]})
    game.wait(20_000 + 150_000)
    assert [side.score for side in game.table.sides] == [-7, -7, -7]


def test_a_rooms_own_tokens_fix_the_number_of_players():
    with refused("WRONG_PLAYER_COUNT") as caught:
        Pictomania(4, settings={"tokens": [5, 2]})
    assert caught.value.message == "The room's tokens are for 3 players, not 4."


@pytest.mark.parametrize("tokens", [[1], [1] * 6, [1, 2], [2, 0], [21, 1]])
def test_tokens_that_cannot_be_played_are_refused(tokens):
    with refused("INVALID_FIELD") as caught:
        Pictomania(3, settings={"tokens": tokens})
    assert caught.value.metadata["field"] == "tokens"
