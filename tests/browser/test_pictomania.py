import asyncio

import pytest
from playwright.async_api import expect

from inktable.client import pictomania
from tests.support.browser.pictomania_screens import end_round_early, guess, skip_to_scores
from tests.support.browser.visitor import DESKTOP, PHONE, TV, shows_ink
from tests.support.tables import everyone, pictomania_room


@pytest.mark.timeout(600)
async def test_three_browsers_play_a_whole_game_and_a_rematch_starts(server, visit):
    ana, bia, caio = players = await visit("Ana"), await visit("Bia", PHONE), await visit("Caio")
    link = await ana.create_room(server.url, "Pictomania")
    await ana.page.get_by_label("Drawing time").select_option("4:00")
    await bia.join(link)
    await caio.join(link)
    await ana.check("lobby-pictomania")
    await bia.check("lobby-pictomania")
    await ana.press("Start the game")

    for number in range(1, 6):
        await ana.sees(f"Round {number}/5")
        await asyncio.gather(*(player.press("Ready") for player in players))
        words = {player: await player.page.locator(".my-word .word").inner_text() for player in players}
        if number in (1, 2, 5):
            await asyncio.gather(*(player.draw() for player in players))
            await shows_ink(ana.drawing_by("Bia"), (0.5, 0.8))
        if number == 2:
            await caio.stroke([(0.1, 0.1), (0.9, 0.1)], lift=False)
            await caio.page.reload()
            await expect(caio.page.locator(".my-word .word")).to_have_text(words[caio])
            await shows_ink(caio.easel, (0.5, 0.8), (0.5, 0.1))
            await caio.stroke([(0.1, 0.95), (0.9, 0.95)])
            await shows_ink(ana.drawing_by("Caio"), (0.5, 0.1), (0.5, 0.95))
        await guess(bia, "Ana", words[ana])
        await guess(bia, "Caio", words[caio])
        await guess(ana, "Bia", words[bia])
        await bia.press("End my round")
        await bia.sees("You have ended your round")
        await end_round_early(ana)
        await asyncio.gather(*(skip_to_scores(player) for player in players))
        await asyncio.gather(*(player.press("Ready" if number < 5 else "See who won") for player in players))

    # Each round Bia takes 2 + 2, keeps 1 and has the bonus of 2. Ana takes 2, keeps 1 and has 1. Caio keeps 1.
    for player in players:
        await player.sees("Bia wins!")
        await expect(player.page.locator(".standings .score")).to_have_text(["25", "10", "−5"])
        await player.check("results-pictomania")
    await ana.press("Rematch")
    await bia.sees("Round 1/5")


async def test_a_first_game_is_coached_once_and_every_figure_gives_its_reason(server, guest, held, visit):
    ana, bia = clients = [await guest("Ana"), await guest("Bia")]
    room = await ana.create_room(pictomania_room())
    await bia.join_room(room.code)
    lia = await visit("Lia", PHONE, first_time=True)
    await lia.join(f"{server.url}/#/{room.code}")
    lives = [await held(client.live(room.id)) for client in clients]
    await ana.start_game(room.id)
    now, tip = lia.page.locator(".instruction").first, lia.page.locator(".coach")

    async def is_coached(step, words):
        await expect(tip).to_contain_text(words)
        await lia.check(f"coach-{step}")
        await lia.press("Got it")

    await expect(now).to_contain_text("Read them, then tap Ready")
    await is_coached("study", "a secret word")
    await lia.press("Ready")
    await expect(now).to_contain_text("Keep reading")
    for live in lives:
        await live.wait_for(lambda live=live: live.view.version)
    await everyone(lives, pictomania.ready())
    await expect(now).to_contain_text("tap the other drawings")
    await is_coached("draw", f"Draw “{await lia.page.locator('.my-word .word').inner_text()}”")
    await is_coached("guess", "Tap one and pick its word")
    hand = lives[0].view.private.pictomania.hand
    await guess(lia, "Ana", hand.word)
    await is_coached("finish", "takes the best bonus left")

    await lia.press("End my round")
    await lia.sees("You have not guessed what Bia drew.")
    await lia.press("Keep playing")
    await expect(lia.button("Undo")).to_be_visible()
    await end_round_early(lia)
    await expect(now).to_contain_text("Wait for the others")
    await lives[1].play(pictomania.guess(0, hand.number % 7 + 1))
    await lives[1].play(pictomania.finish())
    await expect(now).to_contain_text("Bia took the last bonus")
    await is_coached("reveal", "Each right guess wins")
    await skip_to_scores(lia)
    await is_coached("tally", "A bonus counts only if")
    await expect(lia.page.locator(".reasons li")).to_have_text(
        [
            *["0 No right guess", "−1 Drawing missed by 1 player", "0 Took no bonus"],
            *["+2 Guessed 1 drawing right", "−3 Nobody guessed the drawing"],
            "0 Bonus of 2 lost: nobody guessed the drawing",
            *["0 No right guess", "−3 Nobody guessed the drawing", "−1 Black sheep: the bonus of 1 is taken off"],
        ]
    )

    await lia.press("Ready")
    await everyone(lives, pictomania.ready())
    await lia.press(lia.page.locator(".study .big"))
    await expect(tip).to_have_count(0)


async def test_the_reveal_says_when_time_ran_out(seated):
    _, lia = await seated(pictomania_room(study_ms=50, draw_ms=50), ["Ana", "Bia"], DESKTOP)
    await lia.sees("Time ran out.")


@pytest.mark.timeout(600)
async def test_with_six_players_all_is_a_glance_or_one_tap_away_and_the_table_shows_no_secret(server, seated, visit):
    lives, phone, desktop = await seated(pictomania_room(), ["Ana", "Bia", "Caio", "Duda"], PHONE, DESKTOP)
    tv = await visit("TV", TV, lifelike=True)
    await tv.page.goto(f"{server.url}/#/table/{lives[0].room.code}")
    for visitor in (tv, phone, desktop):
        await expect(visitor.page.locator(".line")).to_have_count(42)
        await visitor.check("study")
    await asyncio.gather(everyone(lives, pictomania.ready()), phone.press("Ready"), desktop.press("Ready"))
    for seat, live in enumerate(lives):
        await live.wait_for(lambda live=live: live.my_canvas)
        await live.draw(
            live.my_canvas, [(600, 2400, 0), (1200 + 500 * seat, 0, 50), (3400, 2400, 99)], width=60, colour=0x1C7ED6
        )
    await phone.draw()
    await desktop.draw()
    hands = [live.view.private.pictomania.hand for live in lives]
    await lives[1].play(pictomania.guess(0, hands[0].number))
    await lives[2].play(pictomania.guess(0, hands[1].number))
    await lives[3].play(pictomania.guess(0, hands[0].number))
    await guess(phone, "Ana", hands[0].word)
    await lives[2].play(pictomania.finish())

    await expect(phone.page.locator("canvas")).to_have_count(6)
    for part in [*await phone.page.locator("canvas, .tools, .my-word").all(), phone.button("End my round")]:
        await expect(part).to_be_in_viewport(ratio=1)
    for visitor in (tv, phone, desktop):
        await visitor.check("draw")
        assert (
            await visitor.page.evaluate("document.documentElement.scrollHeight") == visitor.page.viewport_size["height"]
        )
    await phone.press("Words")
    await expect(phone.page.get_by_role("dialog").locator(".line")).to_have_count(42)
    await expect(phone.page.get_by_role("dialog").locator(".mine")).to_have_count(1)
    await phone.check("words")
    await phone.press("Close")
    for visitor in (phone, desktop):
        await visitor.press(visitor.page.locator("button.pile", has_text="Bia"))
        await visitor.press(visitor.page.get_by_role("dialog").locator("button.line:enabled").nth(9))
        await visitor.check("guess")
        await visitor.press("Close")

    await expect(tv.page.locator(".mine, .my-word, .number-card")).to_have_count(0)
    await tv.sees(lives[0].room.code)
    await tv.press("Hide the code")
    assert lives[0].room.code not in await tv.page.content() + tv.page.url

    await everyone([lives[0], lives[1], lives[3]], pictomania.finish())
    await end_round_early(phone)
    for visitor in (phone, desktop):
        await skip_to_scores(visitor)
        await visitor.sees("Caio is the black sheep")
        await visitor.check("tally")
        for _ in range(6):
            await visitor.press("Previous")
        await expect(visitor.page.locator(".turned")).to_have_text(
            [
                f"{hands[0].number}Biaright3",
                f"{hands[1].number}Caiowrong",
                f"{hands[0].number}Dudaright2",
                f"{hands[0].number}Liaright1",
            ]
        )
        await visitor.check("reveal")
