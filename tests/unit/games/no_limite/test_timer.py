"""Falling cards, canvases, spoken play and mime."""

from tests.support.game import refused
from tests.support.no_limite import BLUE, RED, no_limite


def fallen(table):
    return [card.fallen for card in table.public.cards]


def falls_seen(table):
    fell = [event.no_limite.card_fell for event in table.events_seen_by(None) if event.no_limite.HasField("card_fell")]
    return [(each.slot, each.at_ms) for each in fell]


def test_the_timer_drops_the_slots_at_twenty_forty_and_sixty_seconds():
    table = no_limite()
    table.wait(4_321)
    table.start_timer()
    for count in range(3):
        table.wait(19_999)
        assert (table.phase, sum(fallen(table))) == ("draw", count)
        table.wait(1)
    assert (table.phase, falls_seen(table)) == ("review", [(0, 20_000), (1, 40_000), (2, 60_000)])


def test_winning_a_card_does_not_move_the_others_times():
    table = no_limite().start_timer()
    table.wait(5_000)
    table.win(RED, 0)
    assert table.time_left_ms == 35_000
    assert falls_seen(table.run_out_timer()) == [(1, 40_000), (2, 60_000)]


def test_any_card_still_standing_can_be_won():
    table = no_limite().start_timer()
    table.wait(19_999)
    table.win(BLUE, 2, 0)
    assert table.holders == [BLUE, None, BLUE]
    assert table.public.cards[0].won_at_ms == 19_999


def test_at_the_instant_of_its_fall_it_is_too_late_even_if_the_timer_is_slow():
    table = no_limite().start_timer()
    table.sleep(20_000)
    table.win(RED, 0)
    assert (table.holders, fallen(table)) == ([None] * 3, [True, False, False])


def test_a_late_timer_drops_every_overdue_card_at_its_own_time():
    table = no_limite().start_timer()
    table.sleep(45_000)
    table.catch_up()
    assert (falls_seen(table), table.time_left_ms) == ([(0, 20_000), (1, 40_000)], 15_000)


def test_the_round_ends_when_no_card_stands():
    table = no_limite().start_timer()
    table.wait(20_000)
    table.win(RED, 1, 2)
    assert table.phase == "review"
    assert not any(canvas.open for canvas in table.table.canvases)


def test_pauses_and_outages_do_not_count_on_the_timer():
    table = no_limite().start_timer()
    table.wait(4_000)
    table.pause("rita")
    table.wait(100_000)
    with refused("GAME_PAUSED"):
        table.win(RED, 0)
    table.resume("rita")
    table.outage(100_000)
    table.wait(5_000)
    table.win(RED, 0)
    assert (table.public.cards[0].won_at_ms, fallen(table)) == (9_000, [False] * 3)


def test_in_an_ordinary_round_one_team_draws_and_guesses_and_everyone_watches():
    table = no_limite().play_round(red=[0]).start_timer()
    assert (table.public.all_play, table.drawers) == (False, ["rui"])
    assert [table.pens_watched_by(name) for name in ("rita", "bia", "spectator")] == [["rui"]] * 3
    with refused("NOT_YOUR_MOVE"):
        table.guess("bia", table.words[0])


def test_in_all_play_every_teams_drawer_draws_the_same_words_and_the_first_to_guess_takes_the_card():
    table = no_limite((2, 2, 2, 2)).start_timer()
    assert [table.private(name).words for name in ("rita", "bia", "gil", "yara")] == [table.words] * 4
    table.guess("beto", table.words[1])
    table.guess("rui", table.words[1])
    assert table.holders == [None, BLUE, None]


def test_in_all_play_a_team_sees_only_its_own_canvas_until_the_round_ends():
    table = no_limite().start_timer()
    assert [table.pens_watched_by(name) for name in ("rui", "beto", "spectator")] == [["rita"], ["bia"], []]
    table.run_out_timer()
    assert table.pens_watched_by("rui") == table.pens_watched_by("spectator") == ["rita", "bia"]


def test_the_room_may_let_spectators_watch_all_play():
    table = no_limite(spectators_watch_all_play=True).start_timer()
    assert (table.pens_watched_by("spectator"), table.pens_watched_by("rui")) == (["rita", "bia"], ["rita"])


def test_in_spoken_play_the_drawer_takes_the_card_off_the_timer():
    table = no_limite(spoken=True).start_timer()
    table.wait(7_000)
    with refused("NOT_YOUR_MOVE"):
        table.take("beto", 1)
    table.take("bia", 1)
    card = table.view("spectator").public.no_limite.cards[1]
    assert (card.won_by, card.won_at_ms, card.word) == (BLUE, 7_000, table.words[1])


def test_in_spoken_play_only_a_standing_card_can_be_taken():
    table = no_limite(spoken=True).start_timer()
    table.take("bia", 1)
    table.wait(20_000)
    for slot in (0, 1):
        with refused("CARD_NOT_STANDING"):
            table.take("rita", slot)
    with refused("INVALID_FIELD"):
        table.take("rita", 3)


def test_a_game_is_either_spoken_or_typed():
    with refused("WRONG_PHASE"):
        no_limite(spoken=True).start_timer().guess("rui", "kite")
    with refused("WRONG_PHASE"):
        no_limite().start_timer().take("rita", 0)


def test_in_mime_no_canvas_opens_and_all_else_is_the_same():
    table = no_limite(mime="everyone").start_timer()
    assert (table.public.mime, list(table.table.canvases), table.muted) == (True, [], ["rita", "bia"])
    table.win(BLUE, 2)
    table.end_round()
    assert table.spaces == [0, 3]


def test_mime_needs_every_players_agreement():
    table = no_limite(mime=["rita", "rui", "bia"]).start_timer()
    assert (table.public.mime, len(table.table.canvases)) == (False, 2)
