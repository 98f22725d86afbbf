from inktable_cli.tournament.text import standings_lines, tournament_lines
from tests.support.tournament import Event


def test_a_margin_that_rounds_to_zero_has_no_minus_sign():
    view = Event("abc").view
    view.standings[0].margin = -1 / 120
    assert "-0.0" not in "".join(standings_lines(view))


def test_the_final_and_its_winner_are_named():
    event = Event("abcd", rounds=1, cut=3)
    event.play()
    assert "Winner" not in "".join(tournament_lines(event.view))
    event.play(a=1, b=2, c=3)
    lines = tournament_lines(event.view)
    assert "Round 2, the final: done" in lines
    assert sum(line.endswith("reached the final") for line in lines) == 3
    assert lines[-1] == "Winner: c"
