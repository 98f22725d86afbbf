"""An update turns one view of a tournament into the next, and is small when little has changed."""

import random

from inktable.protocol.tournament_updates import apply_update, update_between
from inktable.v1.tournament_state_pb2 import Tournament
from tests.support.tournament import Event

NAMES = [f"entrant-number-{number:03}" for number in range(120)]


def test_any_view_of_an_evening_can_be_reached_from_any_other():
    event, chance = Event(NAMES, rounds=2), random.Random(1)
    views = [Tournament(), event.view]
    for number in (1, 2):
        event.manage(start_round=number)
        waiting = chance.sample(NAMES, len(NAMES))
        for start in range(0, len(waiting), 40):
            event.attend(waiting[start : start + 40])
            views.append(event.view)
        event.finish(lambda name: chance.randrange(20))
        views.append(event.view)
        event.rule(adjust=event.at(NAMES[0], number) | {"points": 30})
        views.append(event.view)

    for old in views:
        for new in views:
            copy = Tournament.FromString(old.SerializeToString())
            assert apply_update(old, update_between(old, new, "tag")) == new
            assert old == copy


def test_one_answer_to_a_call_costs_a_small_part_of_the_tournament():
    event = Event(NAMES)
    event.manage(start_round=1)
    before = event.view
    event.attend(NAMES[50:51])
    assert update_between(before, event.view, "tag").ByteSize() < 400 < before.ByteSize() / 30


def test_a_list_that_a_later_server_has_added_is_skipped():
    old = Event(NAMES).view
    update = update_between(old, old, "tag")
    update.kept.add(path=[999], count=1)
    update.kept.add(path=[Tournament.ENTRANTS_FIELD_NUMBER, 0, 999], count=1)
    assert apply_update(old, update) == old
