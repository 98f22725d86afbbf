import pytest

from tests.support.game import refused
from tests.support.tournament import KNOCKOUT, NO_LIMITE, Event, teams

FIRST = {"round": 1, "table": 1}


@pytest.fixture
def event():
    event = Event("abcd")
    event.play(a=9, b=6, c=3, d=-2)
    return event


def amended(event):
    return [list(amendment.places) for amendment in event.outbox_entries("amend")]


def test_an_adjustment_is_on_record_and_the_places_and_ratings_follow_but_the_result_stays(event):
    event.rule(adjust=event.at("c") | {"points": 6})
    assert event.points == {"a": 0.833, "c": 0.833, "b": 0.333, "d": 0}
    (ruling,), game = event.view.rulings, event.view.rounds[0].tables[0].games[0]
    assert (ruling.author_player_id, ruling.decision.reason, ruling.game_id) == (
        "olga",
        "Seen in the replay",
        game.game_id,
    )
    assert (list(game.scores), amended(event)) == ([9, 6, 3, -2], [[1, 3, 1, 4]])


def test_a_games_own_tie_break_survives_an_adjustment_of_someone_else():
    event = Event("abc")
    event.start()
    event.finish(scores=[5, 5, 1], places=[2, 1, 3])
    event.rule(adjust=event.at("c") | {"points": 1})
    assert (event.points, amended(event)) == ({"b": 1, "a": 0.5, "c": 0}, [])


def test_a_void_game_counts_for_nobody_until_the_ruling_is_lifted(event):
    before = event.points
    event.rule(void_game=FIRST)
    assert set(event.points.values()) == {0}
    event.rule(lift_ruling=1)
    assert (event.points, amended(event)) == (before, [[], [1, 2, 3, 4]])
    assert [ruling.lifted for ruling in event.view.rulings] == [True, False]
    for number in (1, 2):
        with refused("INVALID_RULING"):
            event.rule(lift_ruling=number)


def test_a_forfeit_puts_them_last_and_moves_the_others_up(event):
    event.rule(forfeit=event.at("a"))
    assert event.points == {"b": 1, "c": 0.667, "d": 0.333, "a": 0}


def test_leaving_a_game_forfeits_it_whatever_is_added_to_the_score():
    event = Event("abc")
    event.start()
    event.finish(places=[3, 1, 2], gone_sides=[0])
    event.rule(adjust=event.at("a") | {"points": 50})
    assert event.points == {"b": 1, "c": 0.5, "a": 0}


def test_the_disqualified_leave_their_running_game_forfeit_all_and_are_neither_seated_nor_ranked(event):
    event.start()
    event.rule(disqualify_competitor=event.number("a"))
    assert [tell.command.remove.player_id for tell in event.outbox_entries("tell")] == ["a"]
    event.finish()
    assert [(line.name, line.rank, line.points) for line in event.view.standings[::3]] == [("b", 1, 2), ("a", 0, 0)]
    assert amended(event) == [[4, 1, 2, 3]] * 2
    event.start()
    assert event.tables() == ["bcd"]


def test_a_game_that_is_played_again_gives_way_to_the_new_one_and_the_next_round_waits(event):
    event.manage(seat_round=2)
    event.rule(replay_game=FIRST)
    assert (event.view.next_round, event.table_of("a").round, amended(event)) == (0, 1, [[]])
    event.finish({"a": 0, "b": 1, "c": 2, "d": 3}.get)
    assert (event.order, event.view.next_round) == ("dcba", 2)
    assert [list(game.scores) for game in event.view.rounds[0].tables[0].games] == [[9, 6, 3, -2], [0, 1, 2, 3]]
    event.start()
    with refused("WRONG_STAGE"):
        event.rule(replay_game=FIRST)


def test_a_running_game_that_is_voided_is_abandoned_and_not_rated_if_it_ends_first():
    event = Event("abc")
    event.start()
    with refused("INVALID_RULING"):
        event.rule(adjust=event.at("a") | {"points": 1})
    event.rule(void_game=FIRST)
    assert [tell.command.move.table.WhichOneof("kind") for tell in event.outbox_entries("tell")] == ["abandon"]
    event.finish()
    assert amended(event) == [[]]


def test_a_ruling_reseats_a_round_that_is_only_seated_and_not_one_that_has_started():
    event = Event(teams("a", "b", "c", "d"), room=NO_LIMITE, format=KNOCKOUT)
    event.play()
    event.manage(seat_round=2)
    assert event.tables() == ["ab"]
    event.rule(forfeit=event.at("a"))
    assert event.tables() == ["bd"]
    event.manage(start_round=2)
    event.rule(lift_ruling=1)
    assert event.tables() == ["bd"]


@pytest.mark.parametrize(
    ("decision", "reason"),
    [
        ({}, "INVALID_FIELD"),
        ({"void_game": FIRST, "reason": ""}, "INVALID_FIELD"),
        ({"void_game": {"round": 2, "table": 1}}, "INVALID_FIELD"),
        ({"void_game": {"round": 1, "table": 0}}, "INVALID_FIELD"),
        ({"forfeit": {"game": FIRST, "competitor": 9}}, "INVALID_RULING"),
        ({"adjust": {"game": FIRST, "competitor": 1, "points": 1001}}, "INVALID_FIELD"),
        ({"disqualify_competitor": 0}, "INVALID_FIELD"),
        ({"lift_ruling": 1}, "INVALID_FIELD"),
    ],
)
def test_a_ruling_that_fits_nothing_is_refused(event, decision, reason):
    with refused(reason):
        event.rule(**decision)


def test_a_forfeit_decides_a_knockout_table_whose_game_was_abandoned():
    event = Event(teams("a", "b"), room=NO_LIMITE, format=KNOCKOUT)
    event.start()
    event.finish(outcome="OUTCOME_ABANDONED", places=[])
    event.rule(forfeit=event.at("a"))
    assert event.order == "ba"


def test_a_final_that_no_shows_left_without_a_table_can_be_played_again_with_the_next_in_line():
    event = Event("abcd", rounds=1, cut=3)
    event.play()
    with refused("INVALID_RULING"):
        event.rule(replay_round=1)
    event.start(absent="a")
    assert (event.tables(), event.view.next_round) == ([], 0)
    event.rule(replay_round=2)
    with refused("INVALID_RULING"):
        event.rule(lift_ruling=1)
    event.set_attendance("a", "WITHDRAWN")
    event.play(b=1, c=2, d=3)
    assert event.order == "dcba"


def test_a_round_that_is_taken_back_gives_no_byes_and_unseats_the_next():
    event = Event("abcd")
    event.start(absent="bcd")
    event.attend("bcd")
    event.manage(seat_round=2)
    event.rule(replay_round=1)
    assert (set(event.points.values()), len(event.view.rounds), event.view.next_round) == ({0}, 0, 1)


def lasting(event):
    return [ruling.number for ruling in event.view.rulings if ruling.HasField("lasts_at")]


@pytest.mark.parametrize("kind", ["forfeit", "disqualify_competitor"])
def test_a_ruling_that_took_someone_out_of_a_game_lasts_until_it_is_played_again(kind):
    event = Event("abcd")
    event.start()
    event.rule(**{kind: event.at("a") if kind == "forfeit" else event.number("a")})
    assert lasting(event) == [1]
    event.finish(gone_sides=[list(event.view.rounds[0].tables[0].competitors).index(event.number("a"))])
    at = event.view.rulings[0].lasts_at
    assert (at.round, at.table) == (1, 1)
    event.rule(lift_ruling=1)
    assert event.points["a"] == 0
    event.rule(replay_game=at)
    assert lasting(event) == []
    event.finish()
    assert event.points["a"] == 1


def test_a_void_lasts_only_if_it_abandoned_the_game(event):
    event.rule(void_game=FIRST)
    event.rule(forfeit=event.at("a"))
    event.start()
    event.rule(void_game={"round": 2, "table": 1})
    event.finish(outcome="OUTCOME_ABANDONED", places=[])
    assert lasting(event) == [3]


@pytest.mark.parametrize(("cut", "expected"), [(4, [False, True]), (8, [False, False, True])])
def test_the_final_is_known_before_it_is_seated(cut, expected):
    event, found = Event("abcdefgh", rounds=1, cut=cut), []
    while event.view.next_round:
        found.append(event.view.next_is_final)
        event.play()
    assert found == expected
