"""Mending a tournament's slips, through the API and the command."""

import asyncio
import json
import os
import pty
import subprocess

from inktable.bots.entrants import find_table, play_round
from inktable.formats.archives.bundle import verify_bundle
from inktable.v1 import score_pb2 as scores
from inktable.v1 import tournament_pb2 as api
from inktable.v1.moderation_pb2 import RenamePlayerRequest, RenamePlayerResponse
from inktable.v1.platform_pb2 import ErasePlayerRequest, ErasePlayerResponse
from inktable.v1.replay_pb2 import GetFrameRequest, GetFrameResponse, ListFramesRequest, ListFramesResponse
from inktable.v1.table_pb2 import OUTCOME_ABANDONED
from tests.support.game import refused
from tests.support.organizing import organize
from tests.support.platform import mint
from tests.support.process import INKTABLE, environment, run
from tests.support.tables import no_limite_room, pictomania_room
from tests.support.waiting import eventually


async def test_a_round_is_taken_back_and_names_are_mended_in_a_bundle_that_verifies(server, held):
    event = await organize(held, server.url, ["Jhon", "Ana", "Bia", "Caio", "Oops"], pictomania_room(), rounds=1)
    desk, entrants = event.desk, event.entrants
    ids = {each.name: each.player_id for each in (await desk.manage(start_round=1)).entrants}
    for name in ("Jhon", "Ana", "Bia"):
        await entrants[name].attend()
    await desk.manage(end_wait_round=1)
    live = await held(entrants["Ana"].client.live((await find_table(entrants["Ana"])).room_id))
    with refused("DUPLICATE_NAME"):
        await desk.manage(rename={"player_id": ids["Jhon"], "name": "ana"})
    await desk.manage(rename={"player_id": ids["Jhon"], "name": "John"})
    await live.wait_for(lambda: "John" in [member.name for member in live.room.members])

    await desk.manage(rule={"reason": "Too early", "replay_round": 1})
    await live.wait_for(lambda: live.view.public.table.ending.outcome == OUTCOME_ABANDONED)
    await desk.manage(remove_player_id=ids["Oops"])

    async def is_shut_out():
        (answer,) = await asyncio.gather(entrants["Oops"].my_table(), return_exceptions=True)
        return answer.reason == "TOKEN_REVOKED"

    await eventually(is_shut_out)
    await desk.manage(start_round=1)
    await play_round(entrant for name, entrant in entrants.items() if name != "Oops")
    game_id = (await event.round_done()).rounds[0].tables[0].games[0].game_id
    await desk.manage(rename={"player_id": ids["Jhon"], "name": "John Smith"})
    board = await desk.client.call(scores.GetScoreboardRequest(game_id=game_id), scores.GetScoreboardResponse)
    frame = await desk.client.call(GetFrameRequest(game_id=game_id), GetFrameResponse)
    frames = await desk.client.call(ListFramesRequest(game_id=game_id), ListFramesResponse)
    for shown in (board, frame, frames):
        assert "John Smith" in [player.name for player in shown.players]

    async def rated_name():
        asked = scores.ListLeaderboardRequest(game="pictomania")
        return (await entrants["Jhon"].client.call(asked, scores.ListLeaderboardResponse)).yours.player.name

    assert await eventually(rated_name) == "John Smith"
    verified, _ = verify_bundle(bundle := await desk.export(), None)
    assert sorted(line.name for line in verified.standings) == ["Ana", "Bia", "Caio", "John Smith"]
    assert [word for word in ('"Jhon"', '"John"', '"Oops"') if word in bundle] == []


async def test_a_rename_undoes_neither_a_later_one_nor_a_moderators_nor_an_erasure(server, held, key):
    desk = (await organize(held, server.url, ["Ana " + "Maria " * 8 + "Silva", "Bia", "Caio"], pictomania_room())).desk
    ana, bia, caio = (each.player_id for each in (await desk.get()).entrants)
    action = {"rename": {"player_id": ana, "name": "Anna"}}
    first = api.ManageTournamentRequest(request_id="first", tournament_id=desk.id, action=action)
    await desk.client.call(first, api.ManageTournamentResponse)
    await desk.manage(rename={"player_id": ana, "name": "Hanna"})
    await desk.client.call(first, api.ManageTournamentResponse)
    await key.call(RenamePlayerRequest(player_id=bia, name="Player 7"), RenamePlayerResponse)
    await key.call(ErasePlayerRequest(player_id=caio), ErasePlayerResponse)
    for player_id in (bia, caio):
        with refused("NOT_PERMITTED"):
            await desk.manage(rename={"player_id": player_id, "name": "Back"})
    with refused("NOT_ENTRANT"):
        await desk.manage(rename={"player_id": (await desk.get()).arbiters[0].player_id, "name": "Back"})
    assert [(link.name, link.full_name) for link in await desk.links()] == [("Hanna", ""), ("Player 7", ""), ("", "")]


async def test_a_platforms_user_is_not_renamed_and_is_removed_with_their_token_alive(server, held, key, holding):
    desk = (await organize(held, server.url, ["Ana"], pictomania_room())).desk
    user = await mint(key, "Bia")
    await key.tournament(desk.id).add_users(api.AddUsersRequest.User(player_id=user.player.id))
    with refused("NOT_PERMITTED"):
        await desk.manage(rename={"player_id": user.player.id, "name": "Other"})
    await desk.manage(remove_player_id=user.player.id)
    seen = await (await holding(user.token)).tournament(desk.id).get()
    assert [entrant.name for entrant in seen.entrants] == ["Ana"]


async def test_slips_are_mended_from_the_command_line(server, held):
    event = await organize(held, server.url, ["Oops"], no_limite_room(), check_in=True)
    desk = event.desk
    await desk.add_entrants(b"name,team,club\nJhon,Agias,Roi\nAna,Agias,\nBia,Lobos,\nCaio,Lobos,\nX,Oops,\nY,Oops,")

    async def command(name, *arguments):
        done = await run("tournament", name, desk.id, *arguments, server=server.url, token=desk.client.token)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    await asyncio.gather(
        command("rename", "Jhon", "John"),
        command("rename", "Agias", "Águias", "--team"),
        command("rename", "Roi", "Rio", "--club"),
        command("remove", "Oops", "--team"),
        command("remove", "Oops"),
    )
    await asyncio.gather(command("check-in", "--all"), command("set-club", "Bia", "Sé"))
    assert "would forfeit: Águias, Lobos" in await command("start")
    assert "Águias, Lobos" in await command("cancel-call")
    for entrant in (await desk.get()).entrants[2:]:
        await desk.manage(set_attendance={"player_id": entrant.player_id, "attendance": "ATTENDANCE_WITHDRAWN"})
    rows = json.loads(await desk.standings("json"))["standings"]
    assert [(row["name"], row["players"], row["clubs"], row["withdrawn"]) for row in rows] == [
        ("Águias", ["John", "Ana"], ["Rio"], False),
        ("Lobos", ["Bia", "Caio"], ["Sé"], True),
    ]


async def test_seating_again_asks_in_a_terminal_before_it_undoes_moves(server, held):
    desk = (await organize(held, server.url, list("abcdef"), pictomania_room(), table_size=3)).desk
    first, second = (await desk.manage(seat_round=1)).rounds[0].tables
    await desk.manage(move={"competitor": first.competitors[0], "swap_with_competitor": second.competitors[0]})
    words, env = [*INKTABLE, "tournament", "seat", desk.id], environment(server=server.url, token=desk.client.token)
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb"), os.fdopen(terminal, "rb"):
        for answer, keeps_moves in ((b"n\n", True), (b"y\n", False)):
            os.write(keyboard, answer)
            done = await asyncio.to_thread(
                subprocess.run, words, env=env, stdin=terminal, capture_output=True, timeout=150
            )
            assert b"undoes your moves" in done.stdout
            assert (await desk.get()).rounds[0].has_moves == keeps_moves
