"""No Limite's screens on small phones and the TV, and what they say when a round does not run smoothly."""

import re
from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest
from playwright.async_api import expect

from inktable.client import no_limite
from inktable.formats.decks.catalog import shipped_deck
from inktable.protocol import limits
from tests.support.browser.layout import layout_faults, overlaps, scrolls, share_of_screen
from tests.support.browser.phone import SHOW_KEYBOARD
from tests.support.browser.visitor import PHONE, TV, client_of, shows_ink
from tests.support.tables import QUICK_AWAY, everyone, in_step, no_limite_room, roll_and_order

LONG_NAME = "Francisca Albuquerque Montenegro"
HOUSE = [(1200, 1500, 0), (1200, 2500, 1), (2900, 2500, 2), (2900, 1500, 3), (2050, 600, 4), (1200, 1500, 5)]
_ANY_OVERFLOWS = "(parts) => parts.some((part) => part.scrollHeight > part.clientHeight + 1)"
_TOPS_AND_BOTTOMS = (
    "(parts) => parts.map((part) => [part.getBoundingClientRect().top, part.getBoundingClientRect().bottom])"
)


def longest_words():
    """The shipped decks' answers with the longest unbroken words."""
    decks = [shipped_deck(f"no-limite-{language}") for language in ("en", "it", "pt-BR")]
    texts = {word.text for deck in decks for word in deck.message.words}
    return sorted(texts, key=lambda text: (max(map(len, re.split("[ -]", text))), text))[-30:]


@dataclass
class Gathering:
    server: object
    guest: object
    held: object

    async def join(self, code, *people):
        """Seats names and visitors in this order, and returns a live channel for each."""
        lives = []
        for person in people:
            if isinstance(person, str):
                client = await self.guest(person)
                await client.join_room(code)
            else:
                await person.join(f"{self.server.url}/#/{code}")
                client = await self.held(await client_of(self.server, person))
            (room,) = await client.my_rooms()
            lives.append(await self.held(client.live(room.id)))
        return lives

    async def start(self, host, room, lives):
        await host.start_game(room.id)
        for live in lives:
            await live.wait_for(lambda live=live: live.view.version)


@pytest.fixture
def gathering(server, guest, held):
    return Gathering(server, guest, held)


async def fits_phones(screen, *visitors):
    for visitor in visitors:
        for width in (320, 360):
            await visitor.page.set_viewport_size({"width": width, "height": 640})
            assert await layout_faults(visitor.page.locator(".no-limite")) == {}, (screen, width)
            assert await overlaps(visitor.page.locator(".walker")) == []
        await visitor.check(f"{screen}-{visitor.name[:4]}")


async def fills_the_tv(screen, tv, parts, least_share):
    for width, height in ((1280, 720), (1920, 1080)):
        await tv.page.set_viewport_size({"width": width, "height": height})
        assert await layout_faults(tv.page.locator(".no-limite"), touch=False) == {}, (screen, width)
        assert not await scrolls(tv.page)
        assert not await tv.page.locator(".no-limite .card").evaluate_all(_ANY_OVERFLOWS), (screen, width)
        assert await share_of_screen(tv.page.locator(parts)) > least_share, (screen, width)
    await tv.check(screen)


async def draw_houses(lives):
    for live in lives:
        if live.my_canvas is not None:
            await live.draw(live.my_canvas, HOUSE, width=60)


async def test_long_words_and_names_fit_small_phones_and_the_round_fills_the_tv(server, guest, visit, gathering):
    assert len(LONG_NAME) == limits.NAME_CHARS
    host, settings = await guest("Olga"), no_limite_room(teams=4, spectators_watch_all_play=True)
    room = await host.create_room(settings, spectator=True)
    settings.deck = (await host.import_deck(room.id, "\n".join(longest_words()).encode())).deck.name
    await host.update_settings(room.id, settings)
    first, second = await visit(LONG_NAME, PHONE), await visit("Maximiliano Vasconcelos da Costa", PHONE)
    lives = await gathering.join(room.code, first, "Bia", "Gil", "Yara", second, "Beto", "Gabi", "Yuri")
    await first.page.goto(f"{server.url}/?lang=pt-BR#/{room.code}")
    await second.page.goto(f"{server.url}/?lang=es#/{room.code}")
    tv = await visit("TV", TV)
    await tv.page.goto(f"{server.url}/#/table/{room.code}")
    await gathering.start(host, room, lives)
    await fits_phones("roll", first, second)
    await fills_the_tv("roll", tv, ".no-limite .card", 0.7)

    await lives[4].play(no_limite.roll(no_limite.PINK))
    if lives[4].view.public.no_limite.wildcard:
        await first.page.locator(".line-choice").first.wait_for()
        await fits_phones("wildcard", first)
        await lives[0].play(no_limite.choose_line(1))
    await first.page.locator(".arrangement").wait_for()
    await fits_phones("order", first, second)
    await fills_the_tv("order", tv, ".no-limite .card", 0.7)

    await lives[0].play(no_limite.order([0, 1, 2]))
    await everyone(lives[1:4], no_limite.accept_order())
    await in_step(lives)
    await draw_houses(lives)
    words = list(lives[0].view.private.no_limite.words)
    for text in ("a wonky house", words[0]):
        await lives[4].play(no_limite.guess(text))
    for visitor in (first, second, tv):
        await expect(visitor.page.locator(".slot.won")).to_have_count(1)
    await expect(first.page.locator(".now .tag")).to_have_text("TODOS JOGAM")
    await fits_phones("draw", first, second)
    await fills_the_tv("all-play", tv, ".gallery figure", 0.4)

    await second.page.locator(".send-line input").focus()
    await second.page.evaluate(SHOW_KEYBOARD, [300, 120])
    needed = second.page.locator(".countdown, .now, .slot, .gallery canvas, .guesses, .send-line")
    # Earlier guesses run off to the side, where a finger can scroll to them.
    assert await layout_faults(second.page.locator(".now, .timer, .send-line, .guesses p:first-child")) == {}
    assert [120 <= top < bottom <= 420 for top, bottom in await needed.evaluate_all(_TOPS_AND_BOTTOMS)] == [True] * 8
    assert (await second.page.locator(".gallery canvas").bounding_box())["height"] > 160
    await second.check("keyboard")
    await second.page.locator(".send-line input").fill("a tent")
    await second.press(second.page.locator(".send-line button"))
    await second.sees("a tent")
    await expect(second.page.locator(".keyboard-open .send-line input")).to_be_focused()
    await second.page.evaluate(SHOW_KEYBOARD, [640, 0])

    for word in words[1:]:
        await lives[4].play(no_limite.guess(word))
    await tv.sees("All three words were guessed!")
    await tv.sees(f"{words[0]} 2 + {words[1]} 2 + {words[2]} 2: from space 0 to 6")
    await tv.sees("Team Red wins the round with the most points. It has the next turn.")
    await fits_phones("review", first)
    await fills_the_tv("review-all-play", tv, ".gallery figure", 0.4)


async def test_the_review_waits_for_a_watching_host_and_says_only_what_happened(server, visit, gathering, held):
    olga, lia = await visit("Olga"), await visit("Lia", PHONE, first_time=True)
    link = await olga.create_room(server.url, "No Limite")
    await olga.press("Just watch")
    await olga.button("Take a seat").wait_for()
    host = await held(await client_of(server, olga))
    (room,) = await host.my_rooms()
    await host.update_settings(room.id, no_limite_room(falls_ms=[100_500, 110_000, 120_000], guess_burst=20))
    await expect(olga.page.get_by_label("Cards fall at").locator(":checked")).to_have_text("100.5 · 110 · 120 s")
    lives = await gathering.join(link[-6:], lia, "Bia", "Rui", "Beto", "Rosa", "Bela")
    tv = await visit("TV", TV)
    await tv.page.goto(link.replace("#/", "#/table/"))
    await gathering.start(host, room, lives)

    await lia.sees("Get ready: you draw this round.")
    for tip in ("One player draws three secret words", "On a star it is ALL PLAY"):
        await lia.sees(tip)
        await lia.check("first-roll")
        await lia.press("Got it")
    await lives[2].play(no_limite.roll(no_limite.PINK))
    if lives[2].view.public.no_limite.wildcard:
        await lia.press(lia.page.locator(".line-choice").first)
    await lia.sees("The last card stands longest")
    await lia.press(lia.page.get_by_role("button", name=": later").first)
    await lives[1].wait_for(lambda: lives[1].view.public.no_limite.arranged_order == [1, 0, 2])
    await lia.page.reload()
    await expect(lia.page.locator(".arrangement header span")).to_have_text(["Object", "Action", "Mix"])
    await lia.check("first-order")
    await lia.press("Start the timer")
    await lives[1].wait_for(lambda: lives[1].view.public.no_limite.proposed_order)
    await lives[1].play(no_limite.accept_order())
    await in_step(lives)
    await draw_houses(lives)
    await lia.sees("Draw these words before they fall!")
    await lia.check("first-draw")
    await tv.sees("switches on “Spectators and the TV see ALL PLAY drawings”")
    await fills_the_tv("hidden-drawings", tv, ".timer", 0.3)

    words = list(lives[0].view.private.no_limite.words)
    count = limits.PUBLIC_GUESSES_PER_VIEW + 2
    for number in range(count - len(words)):
        await lives[2 + number % 4].play(no_limite.guess(f"wrong {number}"))
    for guesser, word in zip((2, 3, 2), words, strict=True):
        await lives[guesser].play(no_limite.guess(word))
    await lia.press("Show earlier guesses")
    await expect(lia.page.locator(".guesses p")).to_have_count(count)
    await lia.check("first-review")

    await olga.press("Make a ruling")
    await lia.sees("The host is writing a ruling.")
    await olga.press("Close")
    await expect(lia.page.locator(".round-summary [role=status]")).to_be_empty()
    await expect(lia.button("Challenge")).to_be_visible()

    await olga.press("Make a ruling")
    await olga.page.get_by_label("Reason").fill("Letters in the drawing")
    await everyone(lives, no_limite.ready())
    await olga.check("ruling-held")
    await olga.press("Confirm")
    await expect(lia.page.locator(".fate small")).to_have_text(["Taken away", "Won by Team Blue", "Won by Team Red"])
    await olga.check("review-two")
    await tv.check("review-two")
    await lia.press("Ready")
    await everyone(lives[1:], no_limite.ready())
    await lia.sees("Round 2")


async def test_the_timer_runs_on_for_a_drawer_who_is_offline_and_stops_for_one_who_leaves(
    server, guest, visit, gathering, held
):
    host, lia, tv = await guest("Olga"), await visit("Lia", PHONE), await visit("TV", TV)
    room = await host.create_room(no_limite_room(QUICK_AWAY), spectator=True)
    lives = await gathering.join(room.code, "Rita", "Bia")
    rui, ruis_network = await guest("Rui"), await held(AsyncExitStack())
    await rui.join_room(room.code)
    lives.append(await ruis_network.enter_async_context(rui.live(room.id)))
    lives += await gathering.join(room.code, "Beto", lia, "Bela")
    await tv.page.goto(f"{server.url}/#/table/{room.code}")
    await gathering.start(host, room, lives)
    await roll_and_order(lives)
    # Red wins the round without landing on the next star, so its next round is an ordinary one.
    words, cards = list(lives[0].view.private.no_limite.words), lives[0].view.public.no_limite.cards
    given_away = min(range(3), key=lambda slot: cards[slot].points) if sum(c.points for c in cards) == 6 else None
    for slot, word in enumerate(words):
        await lives[3 if slot == given_away else 2].play(no_limite.guess(word))
    await everyone(lives, no_limite.ready())
    await roll_and_order(lives)
    await draw_houses(lives)
    await lives[2].ink_stored()
    await lives[0].play(no_limite.guess("a wonky house"))
    await lia.sees("Type what the drawing shows!")
    await tv.sees("Rui draws, and Team Red guesses.")
    await fills_the_tv("ordinary", tv, ".gallery figure", 0.45)

    await ruis_network.aclose()
    await lia.sees("Rui is offline. The timer runs on.")
    await expect(lia.page.locator(".slot.fallen")).to_have_count(0)
    back = await held(rui.live(room.id))
    await back.wait_for(lambda: back.my_canvas is not None)
    await back.draw(back.my_canvas, [(200, 300, 0), (600, 300, 1)], width=90)
    await shows_ink(lia.drawing_by("Rui"), (0.1, 0.1))

    await rui.leave_room(room.id)
    await tv.sees("The cards fell early: the drawer or the last guesser left")
    await fills_the_tv("review-ordinary", tv, ".gallery figure", 0.4)
