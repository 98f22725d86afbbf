"""What someone who reads only the screens needs from them: who they are, their team, and whole names and guesses."""

from playwright.async_api import expect

from inktable.client import no_limite, pictomania, table
from tests.support.browser.layout import layout_faults, overlaps, scrolls
from tests.support.browser.phone import SHOW_KEYBOARD
from tests.support.browser.pictomania_screens import guess
from tests.support.browser.visitor import HOUSE, PHONE, TV, client_of
from tests.support.tables import QUICK_AWAY, everyone, in_step, no_limite_room, pictomania_room, roll_and_order

LONG_NAMES = ["Francisca Albuquerque Montenegro", "Maximiliano Vasconcelos da Costa", "Bartolomeu Vasconcellos"]


async def open_anew(visitor, link):
    await visitor.page.goto("about:blank")
    await visitor.page.goto(link)


async def test_a_known_guest_sees_their_name_on_an_invitation_and_a_member_goes_straight_back(server, guest, visit):
    ana, dora = await guest("Ana"), await visit("Dora", PHONE)
    await dora.create_room(server.url, "Pictomania")
    room = await ana.create_room(pictomania_room())
    link, field = f"{server.url}/#/{room.code}", dora.page.get_by_label("Your name", exact=True)
    await open_anew(dora, link)
    await expect(field).to_have_value("Dora")
    await expect(dora.button("Not you?")).to_be_visible()
    await dora.check("known-guest")
    assert [len(each.members) for each in await ana.my_rooms()] == [1]
    await field.fill("Dorinha")
    await dora.press("Join")
    await expect(dora.page.locator(".people .name")).to_have_text(["Ana", "Dorinha"])
    async with await client_of(server, dora) as client:
        assert len(await client.my_rooms()) == 2
    await open_anew(dora, link)
    await expect(dora.page.locator(".people .name")).to_have_text(["Ana", "Dorinha"])


async def test_a_host_who_opens_the_page_again_is_told_who_stood_in(server, guest, held, visit):
    ana, bia = await visit("Ana", PHONE), await guest("Bia")
    link = await ana.create_room(server.url, "Pictomania")
    live = await held(bia.live((await bia.join_room(link[-6:])).id))
    async with await client_of(server, ana) as host:
        await host.update_settings(live.room.id, pictomania_room(QUICK_AWAY))
    await ana.page.goto("about:blank")
    await live.wait_for(lambda: live.room.owner_player_id)
    await ana.page.goto(link)
    await ana.sees("Bia stood in while you were away. You are the host again.")


async def test_a_wrong_guess_is_shown_as_the_word_that_was_picked_and_the_ending_has_whole_names(server, seated, visit):
    lives, lia = await seated(
        pictomania_room(), [*LONG_NAMES, "Eduarda Figueiredo Nascimento", "Valentina Bittencourt Cavalcanti"], PHONE
    )
    tv = await visit("TV", TV)
    await tv.page.clock.install()
    await tv.page.goto(f"{server.url}/#/table/{lives[0].room.code}")
    await tv.sees("Nascimento, and 2 more")
    await lia.press("Ready")
    await everyone(lives, pictomania.ready())
    await lives[0].wait_for(lambda: lives[0].my_canvas is not None)
    await in_step(lives)
    await lives[0].draw(lives[0].my_canvas, [(int(x * 4000), int(y * 3000), 0) for x, y in HOUSE[0]])
    hands = [live.view.private.pictomania.hand for live in lives]
    picked = lives[0].view.public.pictomania.lists[hands[1].symbol].words[hands[0].number % 7]
    await guess(lia, LONG_NAMES[0], picked)
    for live, piles in zip(lives, ([1, 2, 3], [0, 2], [0]), strict=False):
        for pile in piles:
            await live.play(pictomania.guess(pile, hands[pile].number))
    await everyone(lives, pictomania.finish())
    await expect(lia.page.locator(".open-pile .meant")).to_have_text(f"“{picked}”")
    await lia.check("meant-word")

    await lives[0].play(table.finish())
    await expect(lia.page.locator(".album .tile").first).to_contain_text(f"Taken for “{picked}”")
    await lia.page.set_viewport_size({"width": 320, "height": 640})
    assert await layout_faults(lia.page.locator(".standings"), touch=False) == {}
    while not await tv.page.locator(".tv-winner").count():
        await tv.page.clock.fast_forward(1000)
    assert await layout_faults(tv.page.locator(".tv-winner"), touch=False) == {}
    assert not await scrolls(tv.page)
    await tv.check("tv-long-winners")


async def test_a_guesser_knows_their_team_and_sees_past_the_tip_and_the_tv_cuts_no_guess(server, guest, held, visit):
    clients, lia = [await guest(name) for name in LONG_NAMES], await visit("Lia", PHONE, first_time=True)
    room = await clients[0].create_room(no_limite_room(guess_burst=20))
    for client in clients[1:]:
        await client.join_room(room.code)
    await lia.join(f"{server.url}/#/{room.code}")
    lives = [await held(client.live(room.id)) for client in [*clients, await held(await client_of(server, lia))]]
    tv = await visit("TV", TV)
    await tv.page.goto(f"{server.url}/#/table/{room.code}")
    await clients[0].start_game(room.id)
    await lia.sees("You play for Team Blue.")
    await lives[0].wait_for(lambda: lives[0].view.version)
    await in_step(lives)
    await roll_and_order(lives)

    field = lia.page.locator(".send-line input")
    await lia.page.set_viewport_size({"width": 320, "height": 640})
    await field.focus()
    await lia.page.evaluate(SHOW_KEYBOARD, [300, 0])
    assert await layout_faults(lia.page.locator(".keyboard-open .coach p")) == {}
    assert await overlaps(lia.page.locator(".coach, .gallery canvas, .slot, .send-line")) == []
    assert (await lia.page.locator(".gallery canvas").bounding_box())["height"] > 140
    await lia.check("keyboard-tip")
    await field.fill("a tent")
    await field.press("Enter")
    await lia.sees("a tent")
    await expect(lia.page.locator(".coach")).to_have_count(0)

    *first, last = lives[0].view.private.no_limite.words
    for word in first:
        await lives[2].play(no_limite.guess(word))
    for number in range(32):
        await lives[2 + number % 2].play(no_limite.guess(f"a long and wrong guess {number}"))
    await lives[2].play(no_limite.guess(last))
    await expect(lia.page.locator(".gains li", has=lia.page.locator(".tag"))).to_contain_text("Team Blue")
    for width, height in ((1280, 720), (1920, 1080)):
        await tv.page.set_viewport_size({"width": width, "height": height})
        assert await layout_faults(tv.page.locator(".all-guesses"), touch=False) == {}
        for part in await tv.page.locator(".all-guesses :is(p:visible, .right, .more)").all():
            await expect(part).to_be_in_viewport(ratio=0.95)
    await expect(tv.page.locator(".all-guesses .right")).to_have_count(3)
    await tv.check("many-guesses")


async def test_the_last_person_is_told_that_leaving_ends_the_game_though_enough_bots_would_stay(server, visit):
    ana = await visit("Ana", PHONE)
    await ana.create_room(server.url, "Pictomania")
    for button in ("Add 2 bots", "Add a bot"):
        await ana.press(button)
    await ana.sees("4 players so far.")
    await ana.press("Start the game")
    await ana.button("Ready").wait_for()
    for button in ("Menu", "Leave the room"):
        await ana.press(button)
    await ana.sees("The game ends.")
    await ana.press("Confirm")
    await ana.page.get_by_label("Have a code?").wait_for()
