import itertools

import pytest

from inktable.protocol import limits
from inktable.v1 import tournament_state_pb2 as api
from tests.support.game import refused
from tests.support.tournament import KNOCKOUT, NO_LIMITE, ROTATION, WAIT_MS, Event, teams


def test_all_tables_start_together_when_the_last_player_comes():
    event = Event("abcdef", table_size=3)
    event.manage(start_round=1)
    event.attend("abcde")
    assert (event.table_of("f").called, event.table_of("a").called, event.outbox_entries("open_game_id")) == (
        True,
        False,
        [],
    )
    event.attend("f")
    assert len(event.outbox_entries("open_game_id")) == 2
    assert event.table_of("a").opening


def test_a_no_show_forfeits_after_the_wait_and_is_not_seated_until_they_check_in():
    event = Event("abcdefgh")
    event.start(absent="h")
    event.finish()
    assert (event.names(event.view.rounds[0].no_shows), event.points["h"]) == ("h", 0)
    event.manage(seat_round=2)
    assert "h" not in "".join(event.tables())
    event.attend("h")
    assert "h" in "".join(event.tables())


def test_a_table_that_no_shows_make_illegal_is_reseated_before_it_starts():
    event = Event("abcdefgh")
    event.manage(seat_round=1)
    assert event.tables() == ["adeh", "bcfg"]
    event.start(absent="eh")
    first, second = event.tables()
    assert (len(first), len(second), set(first) > set("ad")) == (3, 3, True)


def test_a_team_whose_opponent_does_not_come_gets_a_bye_and_a_late_teammate_keeps_a_seat():
    event = Event(teams("a", "b", "c", "d", size=3), room=NO_LIMITE)
    event.start(absent=["d0", "d1", "b0"])
    played = event.view.rounds[0]
    assert (event.tables(), event.names(played.byes), event.names(played.no_shows)) == (["bc"], "a", "d")
    assert (event.table_of("b0").table, event.table_of("a0").bye) == (1, True)


def test_an_arbiter_can_end_the_wait_and_a_call_that_nobody_answers_costs_nobody():
    event = Event("abcd")
    event.manage(start_round=1)
    event.wait(WAIT_MS)
    assert (event.view.next_round, list(event.view.rounds[0].no_shows)) == (1, [])
    event.manage(start_round=1)
    event.attend("abc")
    event.manage(end_wait_round=1)
    assert event.tables() == ["abc"]
    with refused("WRONG_STAGE"):
        event.manage(end_wait_round=1)


def test_an_outage_does_not_count_against_the_wait():
    event = Event("abcd")
    event.manage(start_round=1)
    event.attend("abc")
    event.wait(WAIT_MS + 60_000, lost_ms=WAIT_MS)
    event.attend("d")
    assert event.tables() == ["abcd"]


def test_withdrawing_the_last_one_awaited_starts_the_tables():
    event = Event("abcd")
    event.manage(start_round=1)
    event.attend("abc")
    event.set_attendance("d", "WITHDRAWN")
    assert (event.view.rounds[0].status, list(event.view.rounds[0].no_shows)) == (api.ROUND_STATUS_PLAYING, [])


def test_a_round_starts_once_and_in_its_turn():
    event = Event("abc", rounds=1)
    with refused("WRONG_STAGE"):
        event.manage(start_round=2)
    event.start()
    for number in (1, 2):
        with refused("WRONG_STAGE"):
            event.manage(start_round=number)
    event.finish()
    assert (event.view.status, event.view.next_round) == (api.TOURNAMENT_STATUS_FINISHED, 0)
    event.manage(set_length={"rounds": 2})
    assert event.view.next_round == 2


def test_people_can_be_moved_until_the_round_starts_and_a_late_entry_leaves_the_moves_alone():
    event = Event("abcdefg")
    event.manage(seat_round=1)
    large, small = sorted(event.tables(), key=len, reverse=True)
    with refused("WRONG_PLAYER_COUNT"):
        event.manage(move={"competitor": event.number(small[0]), "table": event.tables().index(large) + 1})
    event.manage(move={"competitor": event.number(large[0]), "table": event.tables().index(small) + 1})
    event.manage(move={"competitor": event.number(large[1]), "swap_with_competitor": event.number(small[0])})
    event.enter("h")
    event.start()
    assert {*event.tables()} == {"".join(sorted(t)) for t in (large[:2] + small[1:], small[0] + large[2:] + "h")}
    with refused("WRONG_STAGE"):
        event.manage(move={"competitor": 1, "swap_with_competitor": 2})


@pytest.mark.parametrize(("count", "rounds"), [(2, 1), (4, 3), (5, 5)])
def test_teams_in_a_rotation_play_a_round_robin(count, rounds):
    event, met, byes = Event(teams(*"abcde"[:count]), room=NO_LIMITE, format=ROTATION), [], ""
    while event.view.next_round:
        event.play()
        met += event.tables()
        byes += event.names(event.view.rounds[-1].byes)
    assert sorted(met) == ["".join(pair) for pair in itertools.combinations("abcde"[:count], 2)]
    assert (len(event.view.rounds), sorted(byes)) == (rounds, list("abcde") if count % 2 else [])


def test_sixteen_players_rotate_for_five_rounds_without_meeting_twice():
    event, met = Event("abcdefghijklmnop", format=ROTATION, rounds=5), set()
    while event.view.next_round:
        event.play()
        met |= {pair for table in event.tables() for pair in itertools.combinations(table, 2)}
    assert len(met) == 16 * 15 // 2


def test_swiss_seats_the_winners_together_and_keeps_clubmates_apart():
    event = Event([{"name": name, "club": "Rio" if name in "afg" else ""} for name in "abcdefghi"], table_size=3)
    event.play()
    assert [len(set(table) & set("afg")) for table in event.tables()] == [1, 1, 1]
    event = Event("abcdefghi", table_size=3)
    event.play()
    event.start()
    assert event.tables()[0] == "abc"


def test_the_better_half_of_each_knockout_table_goes_on():
    event = Event("abcdefghijklmnop", format=KNOCKOUT)
    fields = []
    while event.view.next_round:
        event.play()
        fields.append("".join(sorted("".join(event.tables()))))
    assert fields == ["abcdefghijklmnop", "abcdefgh", "abcd"]
    with refused("WRONG_STAGE"):
        event.enter("q")


def test_the_cut_passes_over_someone_who_has_withdrawn():
    event = Event("abcde", table_size=5, rounds=1, cut=3)
    event.play()
    event.set_attendance("b", "WITHDRAWN")
    event.start()
    assert event.tables() == ["acd"]


def test_the_final_standings_are_announced_once_and_again_if_a_ruling_changes_them():
    event = Event("abc", rounds=1)
    event.play()
    event.set_attendance("c", "WITHDRAWN")
    event.rule(forfeit=event.at("a"))
    assert [event.names([result.standings[0].competitor]) for result in event.outbox_entries("announce")] == ["a", "b"]


def test_an_idle_tournament_closes_and_can_still_be_read():
    event = Event("abc")
    event.wait(limits.IDLE_TOURNAMENT_MS)
    assert (event.view.status, event.order) == (api.TOURNAMENT_STATUS_CLOSED, "abc")
    with refused("TOURNAMENT_CLOSED"):
        event.manage(start_round=1)


def test_a_knockout_that_no_whole_team_comes_to_is_seated_again():
    event = Event(teams("a", "b"), room=NO_LIMITE, format=KNOCKOUT)
    event.start(absent=["a1", "b1"])
    assert (event.view.next_round, event.tables()) == (1, ["ab"])


def test_an_unanswered_final_is_not_left_seated_once_it_cannot_be_played():
    event = Event(teams("a", "b", "c", "d"), room=NO_LIMITE, format=KNOCKOUT)
    event.play()
    event.manage(start_round=2)
    event.set_attendance("a0", "WITHDRAWN")
    event.wait(WAIT_MS)
    assert len(event.view.rounds) == 1
