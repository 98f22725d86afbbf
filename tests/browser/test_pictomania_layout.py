"""Pictomania's screens with the hardest lists of the shipped decks, and names at their limit."""

import pytest
from playwright.async_api import expect

from inktable.client import pictomania, table
from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.protocol.limits import NAME_CHARS
from tests.support.browser.layout import layout_faults, overlaps, scrolls, share_of_screen, smallest_text_px
from tests.support.browser.pictomania_screens import skip_to_scores
from tests.support.browser.visitor import PHONE, TV
from tests.support.tables import NEVER_MS, everyone, pictomania_room
from tests.support.waiting import eventually

NAMES = ["Maria Francisca Albuquerque Melo", "Massimiliano", "Francisca", "Bartholomew Montgomery-Whitfield", "Bia"]
PHONES = [(320, 568), (360, 640)]
# The least size of text that is read from a sofa, as a share of the screen's height: 22 px at 1080p.
SOFA_TEXT_SHARE = 0.02
TVS = [(1280, 720), (1920, 1080)]
# No timer but the reveal's is set for these times.
HOLD_TIMERS = """() => {
  const original = setTimeout;
  window.setTimeout = (run, ms, ...rest) => {
    if (![600, 700, 900, 1700].includes(ms)) return original(run, ms, ...rest);
    if (window.isRushed) return original(run);
    window.held = run;
  };
}"""


async def next_beat(page, rush=False):
    await eventually(lambda: page.evaluate("!!window.held"))
    await page.evaluate("(rush) => { const run = held; held = undefined; window.isRushed = rush; run(); }", rush)


def hardest_deck():
    """Its first round has the three lists with the longest words, and the three with the most letters."""
    decks = [shipped_deck(name).message for name in shipped_names() if name.startswith("pictomania")]
    lists = sorted({tuple(each.words) for deck in decks for each in deck.lists})
    lists.sort(key=lambda words: max(map(len, " ".join(words).split())))
    hardest = [lists.pop() for _ in range(3)]
    lists.sort(key=lambda words: len("".join(words)))
    hardest += lists[-3:]
    lines = ["game: pictomania", "language: pt-BR", "[level 1]", *map(" | ".join, hardest)]
    return "\n".join([*lines, "[level 4]", *map(" | ".join, lists[:30])]).encode()


@pytest.fixture
def table_of(server, guest, held, visit):
    """A game of SDK clients, and a browser that either takes the last seat or is the TV."""

    async def gather(names, device, locale):
        host, *others = clients = [await guest(name) for name in names]
        room = await host.create_room(settings := pictomania_room())
        settings.deck = (await host.import_deck(room.id, hardest_deck())).deck.name
        await host.update_settings(room.id, settings)
        for client in others:
            await client.join_room(room.code)
        visitor = await visit("Lia", device)
        if device is PHONE:
            await visitor.join(f"{server.url}/#/{room.code}")
        await visitor.page.goto(f"{server.url}/?lang={locale}#/{'table/' * (device is TV)}{room.code}")
        await visitor.page.locator(".room").wait_for()
        lives = [await held(client.live(room.id)) for client in clients]
        await host.start_game(room.id)
        for live in lives:
            await live.wait_for(lambda live=live: live.view.version)
        await visitor.page.locator(".study").wait_for()
        return lives, visitor

    return gather


async def draw_and_guess(lives):
    """The first seat finishes, everyone guesses its word, and the second seat also guesses one wrongly."""
    for seat, live in enumerate(lives):
        await live.wait_for(lambda live=live: live.my_canvas)
        await live.draw(live.my_canvas, [(600, 2400, 0), (1200 + 400 * seat, 300, 50), (3400, 2400, 99)], width=60)
    numbers = [live.view.private.pictomania.hand.number for live in lives]
    for live in lives[1:]:
        await live.play(pictomania.guess(0, numbers[0]))
    await lives[1].play(pictomania.guess(2, numbers[1]))
    await lives[0].play(pictomania.finish())


async def at_each_size(visitor, sizes, screen, scope=".play"):
    """Checks the layout at each size, and yields that size's height for further checks."""
    for width, height in sizes:
        await visitor.page.set_viewport_size({"width": width, "height": height})
        faults = await layout_faults(visitor.page.locator(scope), touch=visitor.device is PHONE)
        await visitor.photograph(screen)
        assert faults == {}, (screen, width)
        assert await overlaps(visitor.page.locator(".token, .play .button:not(dialog *, .dock *)")) == []
        yield height


async def test_on_small_phones_words_and_names_are_whole_and_targets_fit_a_thumb(server, table_of):
    assert max(map(len, NAMES)) == NAME_CHARS
    lives, phone = await table_of(NAMES, PHONE, "pt-BR")
    page = phone.page

    async def check(screen, scope=".play"):
        async for _ in at_each_size(phone, PHONES, f"hardest-{screen}", scope):
            assert await smallest_text_px(page.locator(scope)) >= 10

    await check("study")
    await phone.press("Pronto")
    await everyone(lives, pictomania.ready())
    await phone.easel.wait_for()
    async for _ in at_each_size(phone, PHONES, "hardest-draw"):
        await expect(phone.button("Encerrar minha rodada")).to_be_in_viewport(ratio=1)
        paper = await phone.easel.bounding_box()
        assert paper["width"] >= 0.58 * page.viewport_size["width"]
        assert paper["width"] / paper["height"] == pytest.approx(4 / 3, abs=0.02)
    assert not await scrolls(page)
    await draw_and_guess(lives)
    await expect(page.locator(".pile > .token")).to_have_count(1)
    assert await phone.easel.bounding_box() == paper

    await phone.press(page.locator("button.pile").first)
    await check("guess", ".dialog-body")
    await phone.press(page.locator("button.line").last)
    await check("picked", ".dialog-body")
    await phone.press(page.locator(".hand .button"))
    await phone.press("Encerrar minha rodada")
    await check("finish", ".dialog-body")
    await phone.press("Encerrar assim mesmo")
    await everyone(lives[1:4], pictomania.finish())
    await skip_to_scores(phone)
    await check("tally")
    for _ in range(6):
        await phone.press("Anterior")
    await check("reveal")

    await lives[0].play(table.abandon())
    await page.goto(f"{server.url}/?lang=pt-BR#/replay/{lives[0].view.game_id}/{NEVER_MS}")
    await page.locator(".all-piles .tally").wait_for()
    await check("replay", ".all-piles :is(.piles, .tally)")


@pytest.mark.parametrize(("players", "share"), [(3, 0.37), (4, 0.35), (5, 0.26), (6, 0.31)])
async def test_the_tv_is_filled_by_large_drawings_and_can_be_read_from_a_sofa(table_of, players, share):
    lives, tv = await table_of([*NAMES, "Lia"][:players], TV, "it")
    page = tv.page

    async def check(screen, parts, least_share, words):
        async for height in at_each_size(tv, TVS, f"tv-{players}-{screen}"):
            assert not await scrolls(page)
            assert await share_of_screen(page.locator(parts)) >= least_share
            assert await smallest_text_px(page.locator(words)) >= SOFA_TEXT_SHARE * height
            assert await overlaps(page.locator(".pile, .list, .instruction, .bonus-tray, .card, .dock")) == []

    if players == 6:
        await check("study", ".list", 0.65, ".lists")
    await everyone(lives, pictomania.ready())
    await draw_and_guess(lives)
    await expect(page.locator(".pile > .token")).to_have_count(1)
    await check("draw", "canvas", share, ".lists")
    if players < 6:
        return

    # The test fires the reveal's timers itself, so that it can look at each beat.
    await page.evaluate(HOLD_TIMERS)
    await everyone(lives[1:-1], pictomania.finish())
    totals, turned = page.locator(".running-scores .score"), page.locator(".turned")
    await expect(page.locator(".face-down")).to_have_count(5)
    await expect(page.locator(".my-word")).to_have_text("La parola era…")
    await next_beat(page)
    await expect(page.locator(".my-word .word")).to_have_text(lives[0].view.private.pictomania.hand.word)
    tokens = ["3", "2", "1", "1", "1"]
    for count in range(6):
        await expect(turned).to_have_count(count)
        await expect(totals).to_have_text(["0", *tokens[:count], *["0"] * (5 - count)])
        if count == 3:
            await check("reveal", "canvas", 0.33, ".open-pile")
            await tv.check("reveal")
        await next_beat(page)
    # Nobody guessed the second drawing, so its owner loses a whole set of tokens.
    for _ in range(3):
        await next_beat(page)
    await expect(totals).to_have_text(["0", "−5", *tokens[1:]])
    await next_beat(page, rush=True)
    await page.locator(".tally").wait_for()
    await check("tally", ".tally", 0.65, ".reasons")
    await tv.check("tally")
