"""When a gateway gives up its players."""

from types import SimpleNamespace

import pytest

from inktable_gateway.live.isolation import Isolation


@pytest.mark.parametrize(
    ("hears_rooms", "rules_says_not_ready", "times_closed"), [(False, False, 1), (False, True, 0), (True, False, 0)]
)
async def test_players_are_sent_away_once_and_only_if_another_gateway_may_be_better_off(
    hears_rooms, rules_says_not_ready, times_closed
):
    backend, closed = SimpleNamespace(games=SimpleNamespace(has_replica=False)), []
    backend.rooms = SimpleNamespace(has_replica=hears_rooms)
    backend.rules = SimpleNamespace(says_not_ready=rules_says_not_ready)
    isolation = Isolation(backend, lambda: closed.append(True))
    for _ in range(50):
        await isolation.check()
    assert (len(closed), isolation.in_touch.is_set()) == (times_closed, not times_closed)

    backend.games.has_replica = True
    await isolation.check()
    assert isolation.in_touch.is_set()
