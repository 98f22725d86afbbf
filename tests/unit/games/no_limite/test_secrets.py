"""Who is told which words and guesses, and when."""

from inktable.domain.engine.table import is_muted
from tests.support.no_limite import BLUE, no_limite, seed_rolling

EVERYONE = ["rita", "bia", "rui", "beto", "rosa", "bela", "spectator"]


def knowing(table, text):
    return [name for name in EVERYONE if text in table.everything_sent_to(name)]


def told_close(table):
    by_event = [name for name in EVERYONE if "guess_was_close" in table.everything_sent_to(name)]
    assert by_event == [name for name in EVERYONE if table.private(name).close_guess_ids]
    return by_event


def test_only_the_rounds_drawers_see_the_words_and_the_roller_does_not():
    table = no_limite((3, 3)).start_timer()
    table.guess("rui", "a wrong guess")
    assert [knowing(table, word) for word in table.words] == [["rita", "bia"]] * 3


def test_in_an_ordinary_round_the_other_teams_next_drawer_sees_nothing():
    table = no_limite((3, 3)).play_round(red=[0]).start_timer()
    assert [knowing(table, word) for word in table.words] == [["rui"]] * 3


def test_the_wildcards_other_lines_stay_with_the_lead_drawer():
    table = no_limite((3, 3), seed=seed_rolling(True))
    table.roll()
    first, second = (line.words[0] for line in table.private("rita").lines[:2])
    assert knowing(table, first) == ["rita"]
    table.start_timer().end_round()
    assert (knowing(table, first), knowing(table, second)) == (EVERYONE, ["rita"])


def test_a_won_cards_word_is_public_at_once_and_a_fallen_cards_waits_for_the_review():
    table = no_limite((3, 3)).start_timer()
    table.wait(20_000)
    table.win(BLUE, 1)
    assert (knowing(table, table.words[0]), knowing(table, table.words[1])) == (["rita", "bia"], EVERYONE)
    assert knowing(table.run_out_timer(), table.words[0]) == EVERYONE


def test_in_all_play_a_near_miss_is_close_to_its_author_alone_and_other_teams_get_no_text():
    table = no_limite((3, 3)).start_timer()
    near_miss = table.words[0][:-2] + "aa"
    guess_id = table.guess("beto", near_miss)
    assert (told_close(table), table.private("beto").close_guess_ids) == (["beto"], [guess_id])
    assert knowing(table, near_miss) == ["bia", "beto", "bela"]


def test_in_the_review_every_guess_is_public_with_its_id_and_time():
    table = no_limite((3, 3)).start_timer()
    table.wait(1_500)
    guess_id = table.guess("beto", "kite")
    (guess,) = table.run_out_timer().view("rui").public.no_limite.guesses
    assert (guess.id, table.names[guess.seat], guess.text, guess.at_ms) == (guess_id, "beto", "kite", 1_500)


def test_in_an_ordinary_round_everyone_reads_a_near_miss_but_only_its_author_knows_it_is_one():
    table = no_limite((3, 3)).play_round(red=[0]).start_timer()
    near_miss = table.words[0][:-2] + "aa"
    table.guess("rosa", near_miss)
    assert (knowing(table, near_miss), told_close(table)) == (EVERYONE, ["rosa"])


def test_a_guess_at_a_fallen_card_is_simply_wrong():
    table = no_limite((3, 3)).start_timer()
    table.wait(20_000)
    table.guess("rui", table.words[0])
    table.guess("rui", table.words[0][:-2] + "aa")
    assert (told_close(table), table.holders) == ([], [None] * 3)


def test_a_drawer_who_leaves_the_seat_still_cannot_send_the_word_as_chat():
    table = no_limite((3, 3)).start_timer()
    table.remove("bia", by="bia")
    assert [name for name in EVERYONE if is_muted(table.table, name)] == ["rita", "bia"]


def test_a_new_round_clears_every_private_view():
    table = no_limite((3, 3)).start_timer()
    table.guess("beto", table.words[0][:-2] + "aa")
    table.end_round()
    assert [name for name in EVERYONE if table.private(name).ByteSize()] == []
