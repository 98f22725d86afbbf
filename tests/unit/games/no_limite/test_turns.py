"""Moving the pawns, passing the turn, and winning."""

from inktable.v1.table_pb2 import OUTCOME_ABANDONED, OUTCOME_COMPLETED
from tests.support.no_limite import BLUE, GREEN, RED, YELLOW, NoLimite, made_up_deck, no_limite

ALL = [0, 1, 2]


def items(table, team):
    return {item.label: item.points for item in table.table.last_score.sides[team].items}


def test_object_three_action_one_and_mix_one_make_five():
    table = no_limite(deck=made_up_deck(((1,), (3,), (1,)))).play_round(red=ALL)
    assert (table.spaces, items(table, RED)) == ([5, 0], {"object": 3, "action": 1, "mix": 1})


def test_a_pawn_stops_at_the_last_space():
    table = no_limite(last_space=4).play_round(red=ALL)
    assert (table.spaces, items(table, RED)["past_last_space"]) == ([4, 0], -2)


def test_a_round_is_all_play_only_if_the_turn_teams_pawn_stands_on_such_a_space():
    table = no_limite().play_round(red=[0])
    assert (table.spaces, table.public.turn, table.public.all_play) == ([1, 0], RED, False)
    table.play_round()
    assert (table.public.turn, table.public.all_play) == (BLUE, True)


def test_the_team_with_the_most_points_wins_all_play_and_has_the_next_turn():
    table = no_limite((2, 2, 2)).play_round(red=[0], blue=[1], green=[2])
    assert (table.spaces, table.public.last_result.winner, table.public.turn) == ([1, 2, 3], GREEN, GREEN)


def test_a_tie_goes_to_the_team_that_took_a_card_first_even_within_a_millisecond():
    table = no_limite().start_timer()
    table.win(BLUE, 2)
    table.win(RED, 0, 1)
    table.end_round()
    assert table.public.turn == BLUE


def test_only_the_tied_teams_count_in_breaking_a_tie():
    table = no_limite((2, 2, 2), deck=made_up_deck(((1,), (2,), (2,)))).start_timer()
    table.win(RED, 0)
    table.win(GREEN, 2)
    table.win(BLUE, 1)
    table.end_round()
    assert table.public.turn == GREEN


def test_if_nobody_scored_the_turn_passes_to_the_next_team():
    table = no_limite((2, 2, 2, 2))
    assert [table.play_round().public.turn for _ in range(4)] == [BLUE, GREEN, YELLOW, RED]
    assert not table.public.last_result.HasField("winner")


def test_after_an_ordinary_round_the_turn_passes_whatever_was_won():
    table = no_limite((2, 2, 2)).play_round(blue=[0]).play_round(blue=ALL)
    assert (table.spaces, table.public.turn) == ([0, 7, 0], GREEN)


def test_a_team_that_wins_on_its_own_turn_keeps_it_unless_the_turn_always_passes():
    assert no_limite().play_round(red=[0]).public.turn == RED
    assert no_limite(always_pass=True).play_round(red=[0]).public.turn == BLUE


def test_with_always_pass_a_win_on_another_teams_turn_still_earns_the_next():
    assert no_limite((2, 2, 2), always_pass=True).play_round(green=[0]).public.turn == GREEN


def test_a_team_has_a_new_drawer_each_time_it_draws_all_play_included():
    table, drawers = no_limite((3, 2)), []
    for red in ([0], [], [], [], []):
        drawers.append(table.drawers)
        table.play_round(red=red)
    assert drawers == [["rita", "bia"], ["rui"], ["rosa", "beto"], ["rita"], ["rui", "bia"]]


def test_a_team_draws_in_the_order_that_it_picked():
    table = NoLimite(
        {"no_limite": {}},
        made_up_deck(),
        ["rita", "rui", "rosa", "bia", "beto"],
        sides=[["rosa", "rui", "rita"], ["beto", "bia"]],
    )
    assert (table.drawers, table.roller) == (["rosa", "beto"], "rui")
    assert table.play_round().drawers == ["rui", "bia"]


def test_reaching_the_last_space_is_not_yet_a_win():
    table = no_limite(last_space=6).play_round(red=ALL)
    assert (table.spaces, table.phase, table.public.all_play) == ([6, 0], "roll", True)


def test_a_team_wins_by_winning_an_all_play_round_that_it_began_on_the_last_space():
    table = no_limite(last_space=6).play_round(red=ALL).play_round(red=[0])
    assert (table.table.ending.outcome, table.winners, table.spaces) == (OUTCOME_COMPLETED, ["rita", "rui"], [6, 0])


def test_scoring_from_the_last_space_without_winning_the_round_is_no_win():
    table = no_limite(last_space=6).play_round(red=ALL).play_round(red=[0], blue=[1])
    assert (table.phase, table.public.turn) == ("roll", BLUE)


def test_the_winning_round_may_be_on_anyones_turn():
    table = no_limite(last_space=6).play_round(red=ALL).play_round()
    assert table.public.turn == BLUE
    assert table.play_round(red=[0]).winners == ["rita", "rui"]


def test_the_winner_ranks_first_even_beside_a_team_with_more_cards_and_the_others_by_space():
    table = no_limite((2, 2, 2), last_space=3, all_play_every=1).play_round(blue=[0, 1], green=[2])
    table.play_round(blue=[0], green=[1])
    assert (table.spaces, table.public.cards_won, table.places) == ([0, 3, 3], [0, 3, 2], [3, 2, 1])


def test_after_fifty_rounds_for_each_team_the_game_ends_and_teams_rank_by_space():
    table = no_limite().play_round(blue=[0])
    for _ in range(98):
        table.play_round()
    assert not table.table.HasField("ending")
    assert (table.play_round().winners, table.table.round) == (["bia", "beto"], 100)


def test_teams_that_share_a_space_rank_by_cards_won():
    table = no_limite(rounds_per_team=1).play_round(red=[2], blue=[0, 1]).play_round()
    assert (table.spaces, table.places) == ([3, 3], [2, 1])


def test_teams_level_in_space_and_cards_share_the_win():
    assert no_limite(rounds_per_team=1).play_round().play_round().places == [1, 1]


def test_a_time_limit_ends_the_game_once_the_round_is_played_out():
    table = no_limite(time_limit_ms=70_000).play_round(red=[0]).start_timer()
    table.wait(30_000)
    table.win(RED, 2)
    table.end_round()
    assert (table.table.ending.outcome, table.table.round, table.spaces) == (OUTCOME_COMPLETED, 2, [4, 0])


def test_three_rounds_in_which_nobody_moves_abandon_the_game():
    table = no_limite().play_round(red=[0])
    table.wait(3_600_000)
    assert (table.table.ending.outcome, table.table.round, table.winners) == (OUTCOME_ABANDONED, 4, [])
