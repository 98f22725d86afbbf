"""The colour, the die, the wildcard and the order of the cards."""

import pytest

from inktable.v1.no_limite_pb2 import LINE_COLOUR_BLUE, LINE_COLOUR_PINK
from tests.support.game import refused
from tests.support.no_limite import ACTION, MIX, OBJECT, RED, no_limite, seed_rolling


def wildcard():
    table = no_limite(seed=seed_rolling(True))
    table.roll()
    return table


def ordering(sizes=(2, 2)):
    table = no_limite(sizes)
    table.roll()
    return table


def categories(table):
    return [card.category for card in table.public.cards]


def test_the_first_team_has_the_first_turn_which_is_all_play():
    table = no_limite()
    assert (table.public.turn, table.public.all_play) == (RED, True)
    assert (table.lead, table.drawers) == ("rita", ["rita", "bia"])


def test_the_lead_drawers_next_teammate_chooses_the_colour_and_rolls():
    table = no_limite((3, 3))
    for name in ("rita", "rosa", "beto"):
        with refused("NOT_YOUR_MOVE"):
            table.roll(name)
    table.roll("rui", LINE_COLOUR_BLUE)
    assert (table.phase, table.public.colour) == ("order", LINE_COLOUR_BLUE)


@pytest.mark.parametrize("colour", [0, 3])
def test_the_colour_is_pink_or_blue(colour):
    with refused("INVALID_FIELD"):
        no_limite().roll("rui", colour)


def test_the_die_has_five_lines_and_a_wildcard():
    faces = set()
    for number in range(40):
        table = no_limite(seed=number.to_bytes(32))
        table.roll()
        faces.add((table.public.line, table.public.wildcard, table.phase))
    assert faces == {(0, True, "wildcard"), *((line, False, "order") for line in range(1, 6))}


def test_on_the_wildcard_the_lead_drawer_chooses_one_line_for_all_three_cards():
    table = wildcard()
    fourth = list(table.private("rita").lines[3].words)
    for name in ("rui", "bia"):
        with refused("NOT_YOUR_MOVE"):
            table.choose_line(name, 4)
    table.choose_line("rita", 4)
    assert table.private("rita").words == table.private("bia").words == fourth
    assert (table.phase, table.public.line, table.private("rita").lines) == ("order", 4, [])


@pytest.mark.parametrize("line", [0, 6])
def test_a_colour_has_lines_one_to_five(line):
    with refused("INVALID_FIELD"):
        wildcard().choose_line("rita", line)


def test_without_the_wildcard_there_is_no_choice_of_line():
    with refused("WRONG_PHASE"):
        ordering().choose_line("rita", 1)


def test_in_the_first_round_the_other_drawers_must_accept_the_order():
    table = ordering((2, 2, 2))
    dealt = table.words
    table.order("rita", 2, 0, 1)
    table.accept("bia")
    assert (table.phase, table.public.proposed_order, list(table.table.canvases)) == ("order", [2, 0, 1], [])
    table.accept("gil")
    assert (table.phase, categories(table)) == ("draw", [MIX, ACTION, OBJECT])
    assert table.private("gil").words == [dealt[2], dealt[0], dealt[1]]
    assert [canvas.open for canvas in table.table.canvases] == [True] * 3


def test_a_different_proposal_must_be_accepted_anew():
    table = ordering((2, 2, 2))
    table.order("rita", 2, 0, 1)
    table.accept("bia")
    with refused("ALREADY_DONE"):
        table.order("rita", 2, 0, 1)
    table.order("rita", 1, 0, 2)
    table.accept("gil")
    assert table.phase == "order"
    table.accept("bia")
    assert categories(table) == [OBJECT, ACTION, MIX]


def test_only_another_drawer_accepts_once_and_only_a_proposed_order():
    table = ordering((2, 2, 2))
    with refused("WRONG_PHASE"):
        table.accept("bia")
    table.order("rita", 0, 1, 2)
    for name in ("rita", "beto"):
        with refused("NOT_YOUR_MOVE"):
            table.accept(name)
    table.accept("bia")
    with refused("ALREADY_DONE"):
        table.accept("bia")


def test_in_later_rounds_the_lead_drawer_alone_decides_the_order():
    table = no_limite().play_round()
    table.roll()
    with refused("NOT_YOUR_MOVE"):
        table.order("rui", 2, 1, 0)
    table.order("beto", 2, 1, 0)
    assert (table.public.all_play, table.phase, categories(table)) == (True, "draw", [MIX, OBJECT, ACTION])


@pytest.mark.parametrize("cards", [(), (0, 1), (0, 1, 1), (1, 2, 3), (0, 1, 2, 0)])
def test_an_order_names_each_card_once(cards):
    with refused("INVALID_FIELD"):
        ordering().order("rita", *cards)


def test_rolling_the_wildcard_and_ordering_get_fifteen_seconds_each():
    table = no_limite(seed=seed_rolling(True))
    for phase in ("roll", "wildcard", "order"):
        table.wait(14_999)
        assert table.phase == phase
        table.wait(1)
    assert (table.phase, categories(table)) == ("draw", [ACTION, OBJECT, MIX])


def test_on_a_time_out_the_seed_chooses_the_colour_and_the_line():
    choices = set()
    for number in range(60):
        table = no_limite(seed=number.to_bytes(32))
        table.wait(30_000)
        choices.add((table.public.colour, table.public.wildcard and table.public.line))
    assert {colour for colour, _ in choices} == {LINE_COLOUR_PINK, LINE_COLOUR_BLUE}
    assert len({line for _, line in choices if line}) > 2


@pytest.mark.parametrize(("ruleset", "stands"), [(1, [ACTION, OBJECT, MIX]), (2, [MIX, OBJECT, ACTION])])
def test_an_order_that_is_not_accepted_in_time_stands_from_ruleset_2(ruleset, stands):
    table = no_limite(create={"ruleset_version": ruleset})
    table.roll()
    table.order("rita", 2, 1, 0)
    table.wait(15_000)
    assert (table.phase, categories(table)) == ("draw", stands)


@pytest.mark.parametrize("rounds_before", [0, 1])
def test_an_arrangement_stands_when_time_runs_out(rounds_before):
    table = no_limite().play_round() if rounds_before else no_limite()
    table.roll()
    action, object_, mix = table.words
    table.arrange(table.lead, 1, 0, 2)
    table.arrange(table.lead, 1, 2, 0)
    assert (table.phase, table.time_left_ms) == ("order", 15_000)
    table.wait(15_000)
    assert (categories(table), table.private(table.lead).words) == ([OBJECT, MIX, ACTION], [object_, mix, action])


def test_an_arrangement_stands_when_a_lead_drawer_who_cannot_be_replaced_goes_away():
    table = no_limite((2, 2, 2))
    table.roll()
    table.arrange("rita", 2, 0, 1)
    table.away("rita")
    assert (table.phase, categories(table)) == ("draw", [MIX, ACTION, OBJECT])


def test_the_later_of_an_arrangement_and_a_proposal_counts():
    table = ordering()
    table.order("rita", 2, 1, 0)
    table.arrange("rita", 1, 2, 0)
    with refused("WRONG_PHASE"):
        table.accept("bia")
    table.order("rita", 0, 2, 1)
    table.wait(15_000)
    assert categories(table) == [ACTION, MIX, OBJECT]


def test_only_the_lead_drawer_arranges_and_each_arrangement_moves_all_three_cards():
    table = ordering()
    table.arrange("rita", 1, 2, 0)
    for reason, name, cards in [
        ("NOT_YOUR_MOVE", "bia", (2, 1, 0)),
        ("INVALID_FIELD", "rita", (1, 1, 0)),
        ("ALREADY_DONE", "rita", (1, 2, 0)),
    ]:
        with refused(reason):
            table.arrange(name, *cards)
