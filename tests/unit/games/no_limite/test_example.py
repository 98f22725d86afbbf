"""The worked example, and its score sheet."""

import json

from inktable.games.no_limite.rules import V1
from tests.support.no_limite import BLUE, RED, no_limite


def example():
    """Red stands on 6 and has the turn, Blue on 4. The cards are worth 1, 2 and 3."""
    table = no_limite().play_round(red=[2], blue=[1]).play_round(red=[2]).play_round(blue=[1])
    assert (table.spaces, table.public.turn, table.public.all_play) == ([6, 4], RED, True)
    table.start_timer()
    for wait_ms, team, slot in [(9_000, BLUE, 0), (6_000, RED, 2), (16_000, BLUE, 1)]:
        table.wait(wait_ms)
        table.win(team, slot)
    return table


def sheet_of(table):
    return json.loads(json.dumps(V1.sheet(table.commits)))


def test_both_teams_score_three_and_blue_first_to_take_a_card_has_an_ordinary_turn():
    table = example()
    table.end_round()
    assert (table.spaces, table.public.turn, table.public.all_play) == ([9, 7], BLUE, False)


def test_the_sheet_gives_the_teams_the_board_and_each_round():
    table = example()
    words = table.words
    table.end_round()
    sheet = sheet_of(table)
    assert (sheet["teams"], sheet["all_play_spaces"]) == ([[0, 2], [1, 3]], [0, 6, 12, 18, 24, 30, 36])
    played = sheet["rounds"][-1]
    fixed = {"turn": 0, "all_play": True, "drawers": [0, 1], "falls_ms": [20000, 40000, 60000], "spaces": [9, 7]}
    assert fixed.items() <= played.items()
    assert [[card[key] for key in ("category", "word", "points", "won_by", "at_ms")] for card in played["cards"]] == [
        ["action", words[0], 1, 1, 9000],
        ["object", words[1], 2, 1, 31000],
        ["mix", words[2], 3, 0, 15000],
    ]


def test_the_sheet_has_null_for_a_team_that_did_not_draw_and_a_card_that_nobody_won():
    ordinary = sheet_of(example())["rounds"][1]
    assert (ordinary["all_play"], ordinary["drawers"]) == (False, [2, None])
    assert [(card["won_by"], card["at_ms"]) for card in ordinary["cards"]] == [(None, None), (None, None), (0, 0)]


def test_the_sheet_leaves_out_a_round_that_was_not_scored():
    table = example()
    table.abandon("rita")
    assert len(sheet_of(table)["rounds"]) == 3


def test_an_arbiter_reads_the_cards_in_slot_order_after_rulings():
    table = no_limite().start_timer(2, 0, 1)
    mix, action, object_ = table.words
    table.wait(2_500)
    table.win(RED, 0)
    near = table.guess("beto", "near thing")
    table.run_out_timer().challenge("bia")
    table.void("rita", 0, "drew letters")
    table.award("organizer", 2, "means the same", guess=near)
    table.end_round()
    sheet = sheet_of(table) | {"players": [name.title() for name in table.names]}
    assert V1.describe_round(sheet, sheet["rounds"][0]) == [
        "Team 1's turn, ALL PLAY; drawn by Rita for team 1, Bia for team 2",
        f"Slot 1 (until 20 s): {mix}, mix 3; voided",
        f"Slot 2 (until 40 s): {action}, action 1; not won",
        f'Slot 3 (until 60 s): {object_}, object 2; team 2 at 2.5 s (Beto: "near thing")',
        "Challenged by Bia",
        "Ruling by Rita: slot 1 voided (drew letters)",
        "Ruling by organizer: slot 3 awarded to team 2 (means the same)",
        "Team 2 won the round",
        "Pawns: team 1 on 0, team 2 on 2",
    ]
