"""A tournament's page is pushed its changes."""

from playwright.async_api import expect

from tests.support.browser.visitor import PHONE
from tests.support.organizing import organize
from tests.support.proxy import Proxy
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


async def test_a_page_asks_for_nothing_and_answers_a_call_that_came_while_it_was_cut_off(server, visit, held):
    """The organizer also plays, so the page has two channels."""
    event = await organize(held, server.url, ["Lia", "Ana", "Bia"], pictomania_room())
    proxy, lia, calls = await held(Proxy(server.port)), await visit("Lia", PHONE), []
    await lia.page.goto(f"{proxy.url}/#/t/{event.desk.id}/{event.entrants['Lia'].client.token}")
    await lia.sees("Keep this page open")
    await lia.page.goto(f"{proxy.url}/#/t/{event.desk.id}/{event.desk.client.token}")
    await expect(lia.button("Seat round 1")).to_be_visible()
    lia.page.on("request", lambda request: calls.append(request.url.rpartition("inktable.v1.")[2]))
    await event.desk.add_entrants(b"Dora")
    await lia.sees("Dora")

    proxy.freeze()
    await event.desk.manage(start_round=1)
    await event.desk.wait_for(lambda now: len(now.rounds[0].awaited_player_ids) == 3)
    for name in ("Ana", "Bia"):
        await event.entrants[name].attend()
    await event.desk.manage(end_wait_round=1)
    await eventually(lambda: "/play/" in lia.page.url)
    assert [call for call in calls if call.startswith("TournamentService")] == []
