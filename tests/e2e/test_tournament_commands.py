import asyncio
import json
import re

from inktable.bots.entrants import play_round
from inktable.client import Client
from tests.support.process import run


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
    assert "Round 4, knockout: done" in done.stdout
    assert "7 of 7 games played to a winner" in done.stdout
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".csv", ".ndjson"]
