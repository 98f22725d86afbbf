import asyncio

import pytest
from playwright.async_api import expect

from inktable.client import no_limite, table
from inktable.v1.room_pb2 import UpdateMemberRequest, UpdateMemberResponse
from tests.support.browser.layout import layout_faults
from tests.support.browser.visitor import PHONE, TV, client_of, shows_ink
from tests.support.waiting import eventually


async def whoever_has(visitors, selector):
    async def found():
        return [visitor for visitor in visitors if await visitor.page.locator(selector).count()]

    return (await eventually(found, limit_s=60))[0]


async def up_to_the_timer(visitors, first_round):
    """Rolls and orders. Returns the lead drawer and the words."""
    roller = await whoever_has(visitors, "button:text-is('Pink')")
    await roller.check("roll")
    await roller.press("Pink")
    lead = await whoever_has(visitors, ".line-choice, button:text-is('Start the timer')")
    if await lead.page.locator(".line-choice").count():
        await lead.check("wildcard")
        await lead.press(lead.page.locator(".line-choice").nth(2))
    await lead.press(lead.page.get_by_role("button", name=": later").first)
    await lead.check("order")
    ordered = await lead.page.locator(".word-card .word").all_inner_texts()
    await lead.press("Start the timer")
    if first_round:
        await (await whoever_has(visitors, "button:text-is('Agree')")).press("Agree")
    await expect(lead.page.locator(".timer .word")).to_have_text(ordered)
    return lead, ordered


async def type_guess(guesser, text):
    await guesser.page.get_by_label("Type a guess").fill(text)
    await guesser.page.keyboard.press("Enter")


async def slow_down(server, host, falls_ms=()):
    """The app offers no clocks as slow as a loaded test machine may need, so the host's token sets them."""
    async with await client_of(server, host) as client:
        (room,) = await client.my_rooms()
        game = room.settings.game.no_limite
        game.choice_ms, game.review_ms, game.guess_interval_ms = 120_000, 120_000, 10
        game.falls_ms[:] = falls_ms or list(game.falls_ms)
        await client.update_settings(room.id, room.settings)


@pytest.mark.timeout(600)
async def test_four_browsers_play_a_whole_game(server, visit):
    ana, bia, caio, duda = players = [
        await visit("Ana", PHONE),
        await visit("Bia"),
        await visit("Caio", PHONE),
        await visit("Duda"),
    ]
    teammate = {ana: caio, caio: ana, bia: duda, duda: bia}
    link = await ana.create_room(server.url, "No Limite")
    for player in players[1:]:
        await player.join(link)
    await ana.page.get_by_label("Board length").select_option("12")
    await ana.page.get_by_label("Cards fall at").select_option("40 · 80 · 120 s")
    await ana.page.get_by_label("Synonyms").uncheck()
    await expect(bia.page.get_by_label("Synonyms")).not_to_be_checked()
    await ana.check("lobby-no-limite")
    await bia.check("lobby-no-limite")
    await slow_down(server, ana)
    await ana.press("Start the game")

    for number in range(1, 30):
        drawer, words = await up_to_the_timer(players, first_round=number == 1)
        guesser = teammate[drawer]
        await drawer.draw()
        await shows_ink(guesser.drawing_by(drawer.name), (0.5, 0.8))
        await expect(guesser.page.locator(".timer .word")).to_have_text(["?"] * 3)
        await type_guess(guesser, "a wonky house")
        await type_guess(guesser, words[1].upper())
        await expect(drawer.page.locator(".slot.won")).to_have_count(1)
        await drawer.check("drawing")
        await guesser.check("guessing")
        await type_guess(guesser, words[0])
        await type_guess(guesser, words[2])
        await drawer.button("Ready").wait_for()
        await drawer.check("review")
        await asyncio.gather(*(player.press("Ready") for player in players))
        await expect(ana.page.locator(".phase-review")).to_have_count(0)
        if await ana.page.locator(".results").count():
            break

    for player in players:
        await player.sees(f"Team {'Red' if drawer in (ana, caio) else 'Blue'} wins!")
        await expect(player.page.locator(".standings .first .score")).to_have_text("12")
    await bia.check("results-no-limite")
    await bia.press("Back to the room")
    await bia.sees("Waiting for Ana to start")


@pytest.mark.timeout(600)
async def test_spoken_mime_with_a_card_that_falls_and_a_ruling(server, visit, guest, held):
    host, other, tv = await visit("Ana", PHONE), await visit("Bia"), await visit("TV", TV)
    link = await host.create_room(server.url, "No Limite")
    await other.join(link)
    await tv.page.goto(link.replace("#/", "#/table/"))
    await host.page.get_by_label("Guesses").select_option("Spoken")
    await expect(other.page.get_by_label("Guesses")).to_have_value("spoken")
    lives = []
    for name in ("Caio", "Duda"):
        client = await guest(name)
        room = await client.join_room(link[-6:])
        await client.call(UpdateMemberRequest(room_id=room.id, change={"agrees_to_mime": True}), UpdateMemberResponse)
        lives.append(await held(client.live(room.id)))
    for visitor in (host, other):
        await visitor.press(visitor.page.get_by_label("rather mime"))
    await host.sees("4 of 4 agree")
    await tv.check("lobby-no-limite")
    await slow_down(server, host, falls_ms=[2_000, 120_000, 121_000])
    await host.press("Start the game")

    await lives[0].wait_for(lambda: lives[0].view.version)
    await lives[0].play(no_limite.roll(no_limite.BLUE))
    if lives[0].view.public.no_limite.wildcard:
        await host.press(host.page.locator(".line-choice").first)
    await host.press("Start the timer")
    await other.press("Agree")
    await host.sees("Mime your words!")
    await expect(host.page.locator("canvas")).to_have_count(0)
    await expect(tv.page.locator(".slot.fallen .word-card")).to_be_hidden()
    await expect(tv.page.locator(".slot.fallen")).to_have_count(1)
    await host.check("mime")
    await tv.check("mime")
    await host.press(host.button("Guessed!").nth(1))
    await other.press(other.button("Guessed!").nth(2))

    await other.press("Challenge")
    await host.sees("Bia has challenged")
    await host.press("Make a ruling")
    await host.page.get_by_role("combobox", name="Ruling").select_option("Award it to Team Blue")
    await host.page.get_by_label("Reason").fill("<i>Said</i> just in time")
    await host.check("ruling")
    await host.press("Confirm")
    await tv.sees("<i>Said</i> just in time")
    await tv.check("review")
    points = [card.points for card in lives[0].view.public.no_limite.cards]
    await asyncio.gather(host.press("Ready"), other.press("Ready"), *(live.play(no_limite.ready()) for live in lives))
    where = f"Team Red is on space {points[1]} of 36. Team Blue is on space {points[0] + points[2]} of 36."
    await expect(tv.page.get_by_role("img", name=where)).to_be_visible()
    await host.check("board")


@pytest.mark.timeout(600)
async def test_the_wildcard_a_near_miss_and_a_ruling_that_awards_a_typed_guess(server, visit, guest, held):
    host, guesser = await visit("Ana", PHONE, lifelike=True), await visit("Caio")
    link = await host.create_room(server.url, "No Limite")
    clients = [await guest("Bia"), await guest("Duda")]
    room = await clients[0].join_room(link[-6:])
    await guesser.join(link)
    await clients[1].join_room(room.code)
    await host.press(host.page.get_by_label("Typos and word forms"))
    await expect(guesser.page.get_by_label("Typos and word forms")).not_to_be_checked()
    await slow_down(server, host)
    bia, duda = [await held(client.live(room.id)) for client in clients]
    ana, caio = [
        await held((await held(await client_of(server, visitor))).live(room.id)) for visitor in (host, guesser)
    ]
    starter = await held(await client_of(server, host))
    while not caio.view.public.no_limite.wildcard:  # One roll in six.
        if ana.view.version:
            await ana.play(table.abandon())
        game_id = await starter.start_game(room.id)
        for live in (ana, caio):
            await live.wait_for(lambda live=live, game_id=game_id: live.view.game_id == game_id)
        await caio.play(no_limite.roll(no_limite.PINK))

    await guesser.sees("Ana is choosing a line")
    line = (await host.page.locator(".line-choice span").nth(3).inner_text()).split(" · ")
    assert await layout_faults(host.page.locator(".no-limite")) == {}
    await host.check("wildcard")
    await guesser.check("wildcard")
    await host.press(host.page.locator(".line-choice").nth(3))
    await expect(host.page.locator(".word-card .word")).to_have_text(line)
    await host.press("Start the timer")
    await bia.wait_for(lambda: bia.view.public.no_limite.proposed_order)
    await bia.play(no_limite.accept_order())

    longest = max(line, key=len)
    await type_guess(guesser, "the thing")
    await type_guess(guesser, f"{longest}zq")
    await expect(host.page.locator(".guesses p")).to_have_count(2)
    await expect(host.page.locator(".guesses .close")).to_have_count(0)
    await expect(guesser.page.locator(".guesses p")).to_have_count(2)
    await caio.wait_for(
        lambda: len(caio.view.public.no_limite.guesses) + len(caio.view.private.no_limite.team_guesses) == 2
    )
    close = len(caio.view.private.no_limite.close_guess_ids)  # None if all three words are short.
    await expect(guesser.page.get_by_text("close!")).to_have_count(close)
    await duda.wait_for(lambda: duda.view.version == caio.view.version)
    for word, card in zip(line, duda.view.public.no_limite.cards, strict=True):
        if not card.HasField("won_by"):
            await duda.play(no_limite.guess(word))

    for ruling, reason in [
        ("Take the card away", "Letters in the drawing"),
        ("Award it to Caio: “the thing”", "Near enough"),
    ]:
        await host.press("Make a ruling")
        await host.page.get_by_role("combobox", name="Ruling").select_option(ruling)
        await host.page.get_by_label("Reason").fill(reason)
        await host.press("Confirm")
        await guesser.sees(reason)
    await guesser.sees(f"“{line[0]}” goes to Team Red.")
