"""What both games share on the screen: tips, pauses, taking a seat, leaving, and why a game ended."""

from playwright.async_api import expect

from inktable.infra.runtime.clock import now_ms
from inktable.infra.store.store import open_store
from inktable.v1.table_pb2 import GAME_STATUS_PLAYING, PAWN_BLUE, PAWN_RED
from tests.support.game import START_MS
from tests.support.no_limite import no_limite
from tests.support.stored_games import store_game
from tests.support.tables import QUICK_AWAY, no_limite_room
from tests.support.visitor import PHONE, TV, client_of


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
