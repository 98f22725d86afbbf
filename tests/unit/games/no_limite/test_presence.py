"""Players who go away, come back or are removed, in each phase."""

import pytest

from inktable.games.no_limite.sheet import sheet
from inktable.v1.table_pb2 import GAME_STATUS_PAUSED, GAME_STATUS_PLAYING, OUTCOME_COMPLETED, OUTCOME_CUT_SHORT
from tests.support.game import refused
from tests.support.no_limite import BLUE, GREEN, RED, RULESET_1, YELLOW, no_limite, seed_rolling

PHASES = ["roll", "wildcard", "order", "draw", "review"]


def reach(phase, sizes, *, ordinary=False, create=None):
    """Red has the turn and the die shows the wildcard. In the ordinary round, which is the second, rui draws."""
    table = no_limite(sizes, seed=seed_rolling(True, True), create=create)
    if ordinary:
        table.play_round(red=[0])
    steps = [table.roll, lambda: table.choose_line(table.lead, 1), table.start_timer, table.run_out_timer]
    for step in steps[: PHASES.index(phase)]:
        step()
    return table


def test_the_rotation_skips_a_drawer_who_is_away():
    table = no_limite((3, 3)).start_timer()
    table.away("rui")
    table.end_round()
    assert table.drawers == ["rosa", "beto"]
    table.back("rui")
    assert table.drawers == ["rosa", "beto"]
    assert table.play_round().drawers == ["rita", "bela"]


def test_a_roller_who_goes_away_hands_the_die_to_the_next_teammate():
    table = no_limite((3, 3))
    table.wait(5_000)
    table.away("rui")
    assert (table.lead, table.roller, table.time_left_ms) == ("rita", "rosa", 10_000)


def test_a_lead_drawer_who_goes_away_before_the_roll_is_replaced_and_may_still_guess():
    table = no_limite((3, 3))
    table.away("rita")
    assert (table.lead, table.roller) == ("rui", "rosa")
    table.start_timer().guess("rita", table.words[0])
    assert table.holders[0] == RED


@pytest.mark.parametrize("phase", ["wildcard", "order"])
def test_a_drawer_who_goes_away_after_seeing_words_is_replaced_and_may_not_guess_or_chat(phase):
    table = reach(phase, (3, 3))
    secret = table.private("rita")
    table.away("rita")
    assert (table.phase, table.lead, table.private("rui")) == (phase, "rui", secret)
    table.back("rita")
    table.start_timer()
    assert (table.muted, table.private("rita").words) == (["rita", "bia", "rui"], [])
    with refused("NOT_YOUR_MOVE"):
        table.guess("rita", table.words[0])


def test_the_rotation_goes_on_from_whoever_drew():
    table = reach("order", (3, 3))
    table.away("rita")
    table.start_timer().back("rita")
    table.end_round()
    assert table.drawers == ["rosa", "beto"]


def test_nobody_takes_over_if_that_would_leave_the_team_no_guesser():
    table = reach("order", (3, 3))
    table.away("rita")
    table.back("rita")
    table.away("rui")
    assert (table.lead, table.private("rita").words, table.private("rosa").words) == ("rita", table.words, [])


def test_nobody_waits_for_an_absent_drawer_to_accept_the_order():
    table = reach("order", (2, 2, 2))
    table.order("rita", 2, 1, 0)
    table.accept("bia")
    table.away("gil")
    assert (table.phase, [card.points for card in table.public.cards]) == ("draw", [3, 2, 1])


def test_nobody_waits_for_an_absent_seat_to_be_ready():
    table = reach("review", (3, 2))
    table.ready("rita", "rui", "bia", "beto")
    table.away("rosa")
    assert table.table.round == 2


def test_a_short_team_is_skipped_and_plays_again_when_it_is_back():
    table = no_limite((2, 2, 2, 2)).start_timer()
    table.away("bia", "gabi")
    table.end_round()
    assert (table.public.turn, table.drawers) == (YELLOW, ["rui", "yuri"])
    table.back("bia")
    assert (table.public.turn, table.drawers) == (YELLOW, ["rui", "beto", "yuri"])
    with refused("NOT_YOUR_MOVE"):
        table.start_timer().guess("gil", table.words[0])


def test_a_team_that_comes_back_after_the_roll_sits_the_round_out():
    table = no_limite((2, 2, 2))
    table.away("gil")
    table.roll()
    table.back("gil")
    assert table.start_timer().drawers == ["rita", "bia"]


@pytest.mark.parametrize("sizes", [(2, 2, 2), (2, 2, 2, 2)])
def test_a_turn_team_that_goes_short_before_the_roll_passes_the_turn_within_the_round(sizes):
    table = reach("roll", sizes, ordinary=True)
    table.away("rita")
    assert (table.table.round, table.public.turn, table.public.all_play, table.lead) == (2, BLUE, True, "beto")


@pytest.mark.parametrize("phase", ["wildcard", "order", "draw"])
@pytest.mark.parametrize("sizes", [(2, 2, 2), (2, 2, 2, 2)])
def test_in_ruleset_1_an_ordinary_round_whose_team_has_gone_ends_at_once(phase, sizes):
    table = reach(phase, sizes, ordinary=True, create=RULESET_1)
    table.away("rita", "rui")
    assert (table.phase, [card.fallen for card in table.public.cards]) == ("review", [True] * 3)
    table.end_round()
    assert table.public.turn == BLUE


@pytest.mark.parametrize("phase", ["wildcard", "order", "draw"])
def test_all_play_goes_on_without_the_turn_team(phase):
    table = reach(phase, (2, 2, 2))
    table.away("rita", "rui")
    assert (table.phase, table.time_left_ms) == ("draw", 20_000)
    table.win(GREEN, 0)
    table.end_round()
    assert table.public.turn == GREEN


@pytest.mark.parametrize(("sizes", "gone"), [((3, 3), ["rui"]), ((2, 2, 2), ["rita"]), ((2, 2, 2), ["rita", "rui"])])
def test_the_timer_runs_on_for_those_who_are_away_and_they_play_on_when_they_return(sizes, gone):
    table = reach("draw", sizes, ordinary=True)
    table.away(*gone)
    table.wait(25_000)
    assert (table.time_left_ms, [card.fallen for card in table.public.cards]) == (15_000, [True, False, False])
    table.back(*gone)
    assert [(table.names[canvas.pen_seat], canvas.open) for canvas in table.table.canvases] == [("rui", True)]
    table.win(RED, 1, 2)
    assert (table.holders, table.public.timer_stopped) == ([None, RED, RED], False)


@pytest.mark.parametrize(("sizes", "leaver"), [((3, 3), "rui"), ((2, 2, 2), "rita")])
def test_the_timer_stops_when_the_only_drawer_or_guesser_leaves_for_good(sizes, leaver):
    table = reach("draw", sizes, ordinary=True)
    table.win(RED, 2)
    table.remove(leaver, by=leaver)
    assert (table.phase, table.public.timer_stopped) == ("review", True)
    table.end_round()
    assert (table.spaces[RED], table.public.timer_stopped) == (4, False)
    assert [played["timer_stopped"] for played in sheet(table.commits)["rounds"]] == [False, True]


def test_in_ruleset_1_the_cards_fall_when_the_only_drawer_goes_away_and_those_won_still_count():
    table = reach("draw", (3, 3), ordinary=True, create=RULESET_1)
    table.win(RED, 2)
    table.away("rui")
    assert (table.phase, table.public.timer_stopped) == ("review", False)
    table.end_round()
    assert table.spaces == [4, 0]


def test_a_removed_drawers_canvas_closes_and_the_team_may_guess_on_while_all_play_lasts():
    table = reach("draw", (3, 3))
    table.remove("bia", by="rita")
    assert [canvas.open for canvas in table.table.canvases] == [True, False]
    table.win(BLUE, 0)
    assert table.holders[0] == BLUE
    with refused("NOT_SEATED"):
        table.guess("bia", table.words[1])


def test_a_drawer_removed_before_the_words_come_is_never_told_them_and_gets_no_canvas():
    table = reach("wildcard", (2, 2, 2))
    table.remove("gil", by="rita")
    table.start_timer()
    assert table.words[0] not in table.everything_sent_to("gil")
    assert [table.names[canvas.pen_seat] for canvas in table.table.canvases] == ["rita", "bia"]


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("leavers", [["rita"], ["rui"], ["rui", "beto"], ["rita", "rui", "bia", "beto"]])
def test_with_too_few_the_game_pauses_and_no_turn_is_used_up(phase, leavers):
    table = reach(phase, (2, 2))
    before = table.public.SerializeToString(), table.time_left_ms
    table.away(*leavers)
    table.wait(300_000)
    assert table.table.status == GAME_STATUS_PAUSED
    table.back(*leavers)
    assert (table.table.status, table.table.round) == (GAME_STATUS_PLAYING, 1)
    assert (table.public.SerializeToString(), table.time_left_ms) == before


def test_when_a_pause_runs_out_the_absent_forfeit_and_the_rest_rank_by_space():
    table = no_limite().play_round(red=[0], blue=[2])
    table.away("bia")
    table.wait(600_000)
    assert (table.table.ending.outcome, table.winners) == (OUTCOME_CUT_SHORT, ["beto"])


def test_leaving_during_the_review_does_not_erase_the_round():
    table = no_limite().play_round(blue=[0]).play_round().start_timer()
    table.win(RED, 2)
    table.run_out_timer().remove("bia", by="bia")
    assert (table.table.ending.outcome, table.spaces, table.winners) == (OUTCOME_CUT_SHORT, [3, 1], ["rita", "rui"])


def test_leaving_during_the_last_review_does_not_erase_the_win():
    table = no_limite(last_space=3).play_round(red=[2], blue=[0, 1]).start_timer()
    table.win(RED, 0)
    table.run_out_timer().remove("bia", by="bia")
    assert (table.table.ending.outcome, table.winners) == (OUTCOME_COMPLETED, ["rita", "rui"])


def test_a_removed_player_does_not_share_the_teams_win():
    table = no_limite((3, 2), last_space=1).play_round(red=[0])
    table.remove("rosa", by="rita")
    assert table.play_round(red=[0]).winners == ["rita", "rui"]


def test_after_the_no_show_time_the_teams_that_came_begin():
    table = no_limite((2, 3, 2), fixed_seats=True)
    table.back("rita", "beto", "bela", "gil", "gabi")
    table.wait(300_000)
    assert (table.table.round, table.public.turn, table.drawers) == (1, BLUE, ["beto", "gil"])


def test_if_too_few_came_the_first_round_waits_for_them():
    table = no_limite(fixed_seats=True)
    table.back("rita", "rui", "bia")
    table.wait(400_000)
    assert (table.table.status, table.table.round, table.phase) == (GAME_STATUS_PAUSED, 0, "unspecified")
    table.back("beto")
    assert (table.table.round, table.public.turn, table.time_left_ms) == (1, RED, 15_000)


def test_a_spectator_who_joins_ten_seconds_into_a_round_sees_it_with_its_deadline_unchanged():
    table = reach("draw", (2, 2), ordinary=True)
    table.guess("rita", "kite")
    table.wait(10_000)
    view = table.view("spectator")
    assert (view.clock.time_left_ms, table.pens_watched_by("spectator")) == (10_000, ["rui"])
    assert [guess.text for guess in view.public.no_limite.guesses] == ["kite"]


@pytest.mark.parametrize(
    ("create", "places"),
    [({"tournament_id": "cup"}, [2, 1]), ({}, [1, 2]), ({"tournament_id": "cup", **RULESET_1}, [1, 2])],
)
def test_a_tournaments_team_that_is_ahead_comes_last_once_one_player_is_left(create, places):
    table = no_limite(create=create)
    table.play_round(red=[0])
    table.remove("rui", by="organizer")
    assert (table.table.ending.outcome, table.places) == (OUTCOME_CUT_SHORT, places)
    assert ("rita" in table.winners) == (places[RED] == 1)
