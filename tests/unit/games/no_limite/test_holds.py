"""The review waits while the host or an arbiter writes a ruling."""

import pytest

from tests.support.game import refused
from tests.support.no_limite import RED, RULESET_1, no_limite

EVERYONE = ("rita", "rui", "bia", "beto")


def reviewing(sizes=(2, 2), **options):
    table = no_limite(sizes, **options).start_timer()
    table.win(RED, 2)
    return table.run_out_timer()


@pytest.mark.parametrize(
    ("holder", "options"),
    [
        ("olga", {"host": "olga"}),
        ("rita", {}),
        ("organizer", {}),
        ("organizer", {"host": "", "create": {"tournament_id": "cup"}}),
    ],
)
def test_the_review_waits_for_a_ruling_though_all_are_ready_and_then_gives_time_to_read_it(holder, options):
    table = reviewing(**options)
    table.hold(holder)
    table.ready(*EVERYONE)
    table.wait(100_000)
    table.void(holder, 2)
    assert (table.phase, table.time_left_ms, table.public.ready_seats) == ("review", 8_000, [])
    table.ready(*EVERYONE)
    assert (table.table.round, table.spaces) == (2, [0, 0])


def test_a_hold_that_is_released_is_no_challenge_and_changes_nothing():
    table = reviewing()
    table.ready("bia")
    table.hold("rita")
    table.release("rita")
    assert (table.public.HasField("challenger_seat"), table.table.rated) == (False, True)
    assert (table.public.ready_seats, table.time_left_ms) == (table.seats("bia"), 8_000)


def test_a_release_ends_the_round_if_all_are_ready():
    table = reviewing(host="olga")
    table.hold("olga")
    table.ready(*EVERYONE)
    table.release("olga")
    assert (table.table.round, table.spaces) == (2, [3, 0])


def test_a_rounds_holds_share_one_limit():
    table = reviewing()
    table.hold("rita")
    table.wait(175_000)
    table.release("rita")
    table.hold("rita")
    assert table.time_left_ms == 5_000
    table.wait(5_000)
    assert (table.table.round, table.public.holding_player_ids) == (2, [])
    table.start_timer().run_out_timer().hold("rita")
    assert table.time_left_ms == 180_000


def test_a_release_leaves_a_challenge_its_time():
    table = reviewing()
    table.hold("rita")
    table.wait(10_000)
    table.challenge("bia")
    table.release("rita")
    assert table.time_left_ms == 180_000


@pytest.mark.parametrize("lapse", [lambda table: table.away("rita"), lambda table: table.set_host("bia")])
def test_a_hold_ends_when_its_holder_goes_away_or_stops_being_the_host(lapse):
    table = reviewing((3, 2))
    table.hold("rita")
    lapse(table)
    assert (table.public.holding_player_ids, table.time_left_ms) == ([], 8_000)


def test_only_the_host_holds_and_releases_and_only_once():
    table = reviewing()
    with refused("ALREADY_DONE"):
        table.release("rita")
    table.hold("rita")
    with refused("ALREADY_DONE"):
        table.hold("rita")
    for move in (table.hold, table.release):
        with refused("NOT_HOST"):
            move("bia")


@pytest.mark.parametrize("move", [{"hold": {}}, {"release": {}}, {"arrange": {"cards": [2, 1, 0]}}])
def test_ruleset_1_has_none_of_the_later_moves(move):
    with refused("INVALID_FIELD"):
        reviewing(create=RULESET_1).play("rita", **move)
