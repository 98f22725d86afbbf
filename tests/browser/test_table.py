"""What both games share on the screen: tips, pauses, taking a seat, leaving, and why a game ended."""

from playwright.async_api import expect

from inktable.client import pictomania
from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import open_store
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, PAUSE_CAUSE_HELD, PAUSE_CAUSE_TOO_FEW, PAWN_BLUE, PAWN_RED
from tests.support.browser.visitor import HOUSE, PHONE, TV, client_of
from tests.support.game import START_MS
from tests.support.no_limite import no_limite
from tests.support.stored_games import store_game
from tests.support.tables import QUICK_AWAY, everyone, in_step, no_limite_room, pictomania_room
from tests.support.waiting import eventually


async def test_against_bots_the_clock_waits_for_each_tip_and_no_reload_or_closed_tab_leaves_it_held(
    server, visit, held, key
):
    ana = await visit("Ana", PHONE, first_time=True)
    await ana.create_room(server.url, "Pictomania")
    client = await held(await client_of(server, ana))
    (room,) = await client.my_rooms()
    await client.update_settings(room.id, pictomania_room(QUICK_AWAY))
    for _ in range(2):
        await client.add_bot(room.id)
    game_id, tip = await client.start_game(room.id), ana.page.locator(".coach")

    async def pause_cause_becomes(cause):
        async def is_so():
            return (await key.view(game_id)).public.table.pause_cause == cause

        await eventually(is_so)

    await expect(ana.page.locator(".coach.holds")).to_have_count(1)
    first = await tip.inner_text()
    await expect(ana.page.locator(".stopped, .play[inert]")).to_have_count(0)
    await ana.check("tip")
    await ana.page.reload()
    await expect(tip).to_have_text(first, use_inner_text=True)
    await pause_cause_becomes(PAUSE_CAUSE_HELD)
    await ana.page.touchscreen.tap(20, 620)
    await expect(tip).to_have_count(0)
    await pause_cause_becomes(0)

    await ana.press("Ready")
    await ana.easel.wait_for()
    await expect(ana.page.locator(".coach.holds")).to_have_count(1)
    await ana.check("tip-while-drawing")
    await ana.stroke(HOUSE[0])
    await expect(ana.page.locator(".coach.holds")).not_to_contain_text("white sheet")
    await ana.press("Skip tips")
    await pause_cause_becomes(0)
    await expect(tip).to_have_count(0)

    await ana.press("Menu")
    await ana.press("Show tips again")
    await pause_cause_becomes(PAUSE_CAUSE_HELD)
    await ana.page.close()
    await pause_cause_becomes(PAUSE_CAUSE_TOO_FEW)
    await client.leave_room(room.id)


async def test_among_people_a_tip_holds_nothing_and_one_who_leaves_is_announced_and_ranked_last(
    server, guest, held, visit
):
    clients, lia = [await guest(name) for name in ("Ana", "Bia", "Caio")], await visit("Lia", PHONE, first_time=True)
    room = await clients[0].create_room(pictomania_room())
    for client in clients[1:]:
        await client.join_room(room.code)
    await lia.join(f"{server.url}/#/{room.code}")
    lives = [await held(client.live(room.id)) for client in clients]
    await clients[0].start_game(room.id)
    await lia.page.locator(".coach:not(.holds)").wait_for()
    await lia.press("Ready")
    await in_step(lives)
    await everyone(lives, pictomania.ready())
    await lia.press("Skip tips")
    await lives[0].play(pictomania.guess(1, lives[1].view.private.pictomania.hand.number))
    await lives[1].play(pictomania.guess(0, lives[0].view.private.pictomania.hand.number))
    await lives[0].play(pictomania.guess(2, lives[2].view.private.pictomania.hand.number))
    await everyone(lives, pictomania.finish())

    for button in ("Menu", "Leave the room"):
        await lia.press(button)
    await lia.sees("You will lose your seat in this game. The others play on.")
    await clients[0].leave_room(room.id)
    await lia.sees("Ana left the game.")
    await lia.sees("Too few would be left, so the game ends for everyone")
    await lia.check("leaving-ends-the-game")
    for button in ("Cancel", "Close"):
        await lia.press(button)
    await clients[2].leave_room(room.id)
    await lia.sees("Too few were left, so the score so far counts. Ana left the game. Caio left the game.")
    await lia.sees("Whoever is out ranks last, whatever the score.")
    await expect(lia.page.locator(".standings li", has_text="Ana")).to_contain_text("out")
    await lia.check("results-with-leavers")


async def test_a_watcher_takes_a_closed_tabs_seat_its_holder_takes_it_back_and_the_host_finishes_by_the_score(
    server, guest, held, visit
):
    ana, dora, eva, tv = [await visit(*who) for who in (("Ana", PHONE), ("Dora", PHONE), ("Eva", PHONE), ("TV", TV))]
    link = await ana.create_room(server.url, "No Limite")
    host = await held(await client_of(server, ana))
    (room,) = await host.my_rooms()
    await host.update_settings(room.id, no_limite_room(QUICK_AWAY))
    for name in ("Bia", "Caio"):
        await (client := await guest(name)).join_room(room.code)
        live = await held(client.live(room.id))
    await dora.join(link)
    await tv.page.goto(f"{server.url}/#/table/{room.code}")
    await ana.press("Start the game")
    await dora.page.locator("main.game").wait_for()
    await dora.page.goto("about:blank")

    await ana.sees("Waiting for Dora")
    await expect(ana.button("Finish by the score")).to_be_visible()
    await ana.check("paused-for-one")
    await expect(tv.page.locator(".stopped .code")).to_have_text(room.code)
    await tv.check("paused-for-one")
    await ana.press("Go on with someone else")
    await expect(ana.page.get_by_role("textbox", name="Join link")).to_have_value(link)
    await eva.join(link)
    await ana.sees("can take it on their own screen: Eva")
    await ana.check("go-on")
    await eva.check("take-a-seat")
    await eva.press("Take Dora’s seat")
    await eva.sees("You now play in place of Dora.")
    await ana.sees("Eva now plays in place of Dora.")
    await live.wait_for(lambda: live.view.public.table.status == GAME_STATUS_PLAYING)

    await dora.page.goto(link)
    await dora.sees("Eva took your seat while you were away.")
    await dora.check("seat-taken")
    await dora.press("Take your seat back")
    await eva.sees("Dora now plays in place of Eva.")

    for button in ("Menu", "End the game"):
        await ana.press(button)
    await ana.page.get_by_label("Finish by the score").check()
    await ana.check("end-the-game")
    await ana.press("Confirm")
    await dora.sees("It’s a tie!")
    await dora.sees("Ana ended the game early, so the score so far counts.")


async def test_a_replays_standings_say_why_level_teams_have_a_winner(server, visit):
    by_cards, at_the_goal = no_limite(rounds_per_team=1), no_limite(last_space=12)
    by_cards.play_round(red=[2], blue=[0, 1])
    by_cards.play_round()
    while not at_the_goal.table.HasField("ending"):
        trailing = min((0, 1), key=at_the_goal.spaces.__getitem__)
        playing = [at_the_goal.table.seats[seat].side for seat in at_the_goal.public.drawer_seats]
        slots = [0, 1, 2] if trailing in playing else []
        at_the_goal.play_round(*[slots if team == trailing else [] for team in (0, 1)])
    assert (list(by_cards.spaces), list(at_the_goal.spaces)) == ([3, 3], [12, 12])

    lia = await visit("Lia", PHONE)
    await lia.page.goto(server.url)
    for game, why in (
        (
            by_cards,
            "The last round has been played. Level on the board, so cards won decide: Team Blue has 2, against 1.",
        ),
        (at_the_goal, "Team Red won an ALL PLAY round on the last space. Reaching that space is not enough to win."),
    ):
        red, blue = game.commits[0].events[0].event.table.created.sides
        red.pawn, blue.pawn = PAWN_RED, PAWN_BLUE
        async with open_store(server.store_settings) as store:
            game_id = await store_game(store, game, now_ms())
        await lia.page.goto(f"{server.url}/#/replay/{game_id}/{game.now_ms - START_MS}")
        await lia.sees(why)
        await lia.check("level-teams")
