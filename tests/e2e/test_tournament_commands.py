import asyncio
import json
import re

import openpyxl

from inktable.bots.entrants import play_round
from inktable.client import Client
from inktable.formats.archives.sheet import score_sheet
from inktable.formats.archives.verify import verify_archive
from inktable.v1.replay_pb2 import ListFramesRequest, ListFramesResponse
from tests.support.organizing import organize
from tests.support.process import run
from tests.support.tables import no_limite_room, pictomania_room


async def test_an_evening_run_from_the_command_line(server, held, tmp_path):
    flags = ["--table-size", 3, "--rounds", 1, "--points", "5, 2", "--json"]
    made = await run("tournament", "create", "Cup", *flags, server=server.url)
    made, roster = json.loads(made.stdout), tmp_path / "roster.csv"
    assert made["organizer_link"] == f"{server.url}/#/t/{made['id']}/{made['token']}"

    async def command(name, *arguments, fails=False):
        done = await run("tournament", *name.split(), made["id"], *arguments, server=server.url, token=made["token"])
        assert (done.returncode, len(done.stderr.splitlines())) == (fails, fails), done.stderr
        return done.stderr if fails else done.stdout

    roster.write_text("Nome;Clube\r\nAna;Rio\r\n=1+1;Rio\r\n", encoding="utf-16")
    await command("add", roster)
    assert "Too few entrants" in await command("start", fails=True)
    roster.write_text("Rio+Caio\nRio+Duda")
    choices = ["--separator", "+", "--column", "name=2"]
    assert "2 entrants would be imported" in await command("add", roster, *choices, "--preview")
    await command("add", roster, *choices)
    await command("withdraw", "duda")
    assert (await command("substitute", "Caio", "Edu")).startswith(f"Edu: {made['page']}/")
    assert "Waiting for: Ana, =1+1, Edu" in await command("start")

    links = [link for link in json.loads(await command("links", "--json")) if link["name"] not in ("Caio", "Duda")]
    entrants = [(await held(Client(server.url, link["token"]))).tournament(made["id"]) for link in links]
    await entrants[0].attend()
    assert "No-show: =1+1, Edu" in await command("end-wait")
    await command("rule replay", "--round", 1, "--reason", "Called too early")
    await asyncio.gather(*(entrant.attend() for entrant in entrants))
    await command("start")
    await play_round(entrants)
    await entrants[0].wait_for(lambda now: now.rounds[0].tables[0].results)
    ruled = await command("rule adjust", "=1+1", "--round", 1, "--points", 500, "--reason", "Miscounted")
    assert re.search(r"1  =1\+1 +5\.00", ruled)
    shown = await command("show")
    assert "1. Round 1 is played again, by Organizer: Called too early" in shown
    assert "2. +500 for =1+1 at round 1, table 1, by Organizer: Miscounted" in shown
    assert '1,"\'=1+1",5.0,' in await command("export", "--format", "csv")


async def test_the_demo_runs_three_swiss_rounds_and_a_final(server, tmp_path):
    done = await run("demo", "tournament", "--players", 7, "--server", server.url, "--out", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Round 4, the final: done" in done.stdout
    assert "7 of 7 games played to a winner" in done.stdout
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".csv", ".ndjson"]


async def test_the_workbook_has_numbers_and_names_that_stay_text(server, held, tmp_path):
    names = ["=1+1", "007", "<r>&</r>", "João"]
    event = await organize(held, server.url, ["Ana", "Bia", "Caio", "Duda"], pictomania_room())
    for link, name in zip(await event.desk.links(), names, strict=True):
        await event.desk.manage(substitute={"player_id": link.player_id, "name": name})
    out = tmp_path / "standings.xlsx"
    done = await run("tournament", "export", event.desk.id, "--format", "xlsx", "--out", out, server=server.url)
    assert (done.returncode, done.stderr) == (0, "")
    header, *rows = openpyxl.load_workbook(out).active.rows
    assert [cell.value for cell in header[:3]] == ["rank", "name", "points"]
    assert [[(cell.value, cell.data_type) for cell in row[:3]] for row in rows] == [
        [(rank, "n"), (name, "s"), (0, "n")] for rank, name in enumerate(names, 1)
    ]


async def test_teams_keep_their_names_and_a_lifted_forfeit_offers_a_replay(server, held):
    event = await organize(held, server.url, ["Ana"], no_limite_room(), rounds=1)
    desk = event.desk
    await desk.add_entrants("name,team\nBia,Águias\nCaio,Águias\nDuda,Lobos\nEdu,Lobos".encode())
    for link in await desk.links():
        await (await event.enter(link.token)).attend()
    await desk.manage(start_round=1)
    for link in await desk.links():
        await (await event.enter(link.token)).attend()
    await desk.wait_for(lambda now: any(game.room_code for game in now.rounds[0].tables[0].games))

    async def rule(kind, *arguments):
        arguments = "rule", kind, desk.id, *arguments, "--reason", "A slip"
        done = await run("tournament", *arguments, server=server.url, token=desk.client.token)
        assert done.returncode == 0, done.stderr
        return done.stdout

    forfeit = {"reason": "A slip", "forfeit": {"game": {"round": 1, "table": 1}, "competitor": 1}}
    await desk.manage(rule=forfeit)
    await desk.manage(rule=forfeit)
    cup = await event.round_done()
    table = cup.rounds[0].tables[0]
    game_id = table.games[0].game_id

    async def names_shown():
        frames = await desk.client.call(ListFramesRequest(game_id=game_id), ListFramesResponse)
        archive, _ = verify_archive(await desk.client.export(game_id), None)
        sheet, lines = score_sheet(archive)
        assert sheet["team_names"] == frames.team_names
        ending = frames.frames[-1].view.public.table.ending
        assert [(table.competitors[each.side], each.place) for each in ending.standings] == [(2, 1), (1, 2)]
        assert all(f"{name}: " in line for name, line in zip(frames.team_names, lines[-2:], strict=True))
        return dict(zip(table.competitors, frames.team_names, strict=True))

    assert await names_shown() == {1: "Águias", 2: "Lobos"}
    await desk.manage(rename_team={"competitor": 2, "name": "Lobas"})
    assert await names_shown() == {1: "Águias", 2: "Lobas"}

    said = await rule("lift", 1)
    assert "Águias is out of the game at round 1, table 1, and so still comes last in it" in said
    assert f"rule replay {desk.id} --round 1 --table 1" in said
    await rule("lift", 2, "--replay")
    assert len((await desk.get()).rounds[0].tables[0].games) == 2


async def test_a_mistaken_command_says_what_to_type_and_a_season_saves_as_xlsx(server, held, tmp_path):
    desk = (await organize(held, server.url, ["Zeca"], no_limite_room())).desk
    await desk.add_entrants(b"name,team\nLia,Agias\nAna,Agias\n")
    login = {"server": server.url, "token": desk.client.token}
    assert "take --team" in (await run("tournament", "rename", desk.id, "Agias", "Águias", **login)).stderr
    ruling = await run("tournament", "rule", "disqualify", desk.id, "lia", "--reason", "A slip", **login)
    assert '"lia" plays for "Agias"' in ruling.stderr
    assert "give --tournament ID" in (await run("season", "create", "Liga", **login)).stderr
    season = json.loads((await run("season", "create", "Liga", "--tournament", desk.id, "--json", **login)).stdout)
    assert "Points  Ranks by" in (await run("season", "show", season["id"], "--teams", **login)).stdout
    await run("season", "export", season["id"], "--format", "xlsx", "--out", tmp_path / "liga.xlsx", **login)
    heading = openpyxl.load_workbook(tmp_path / "liga.xlsx").active[1]
    assert (heading[0].value, heading[-1].value) == ("rank", "Cup")
