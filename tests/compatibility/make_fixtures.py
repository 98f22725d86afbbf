"""Makes this release's fixtures with a real server: `.venv/bin/python -m tests.compatibility.make_fixtures`.

A set that exists is never made again: it stands for what users have stored. The server's clock is set years back, so a
set is from its first day as stale as it will ever be, and no test's outcome depends on the date.
"""

import asyncio
import csv
import hashlib
import json
import shutil
import sys
import tarfile
import tempfile
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

from inktable.bots.entrants import play_round
from inktable.bots.party import Party
from inktable.client import Client, pictomania
from inktable.formats.decks.catalog import shipped_deck
from inktable.infra.runtime.keys import KEY_FILE, public_archive_key, write_key_file
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_records
from inktable.protocol.scopes import Scope
from inktable.v1.tournament_state_pb2 import TournamentSettings
from inktable_launcher.data_folder import nats_for
from tests.compatibility import backdated
from tests.compatibility.stored import RELEASES, standings_of
from tests.support.platform import call, mint
from tests.support.process import SIGNING_KEY, Process, run
from tests.support.tables import pictomania_room, quick_no_limite_room, start_drawing

STARTS_AT_MS = 1_577_880_000_000  # 2020-01-01 12:00 UTC
USERS = {"user-1": "Ana", "user-2": "João", "user-3": "Niccolò", "user-4": "Du"}
PATIENT = {"away_after_ms": 600_000, "unary_away_after_ms": 600_000}
STROKE = [(100, 200, 0), (900, 1400, 40), (2000, 300, 90)]
ODD_WORDS = [
    ("C#", "mix", 3, "C sharp"),
    ("pão de queijo", "object", 1, "pãozinho"),
    ("ou isto | ou aquilo", "mix", 2, ""),
]


async def inktable(*arguments):
    done = await run(*arguments, command=backdated.command(STARTS_AT_MS))
    assert done.returncode == 0, done.stderr


async def make_deck(scratch, out):
    ordinary = shipped_deck("no-limite-sketchbook-pt-BR").message.words[::3]
    rows = [*ODD_WORDS, *((word.text, ("action", "object", "mix")[n % 3], 2, "") for n, word in enumerate(ordinary))]
    with (scratch / "words.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("word", "category", "points", "synonyms"), *rows])
    await inktable("deck", "import", scratch / "words.csv", "--language", "pt-BR", "--out", out)
    return [[text, pile, points, [also] if also else []] for text, pile, points, also in rows]


async def make_key(data):
    async with nats_for(Settings(data_dir=data)) as url, open_records(Settings(nats_url=url)) as store:
        with patch("secrets.token_hex", lambda size: "test" * (size // 2)):
            return (await store.api_keys.create("A public test key", Scope))[0]


async def gather(held, clients, settings):
    room = await clients[0].create_room(settings)
    for client in clients[1:]:
        await client.join_room(room.code)
    return Party(clients, [await held(client.live(room.id)) for client in clients], 0)


async def play(party, archive):
    game_id = await party.start()
    table = (await party.play(game_id)).public.table
    archive.write_bytes((await party.clients[0].export(game_id)).encode())
    names = [player.name for player in party.lives[0].players]
    return {"id": game_id, "players": names, "totals": [side.score for side in table.sides], "rounds": table.round}


async def hold_tournament(held, url, key, bundle):
    """One round of two is played."""
    room = pictomania_room(PATIENT)
    creator = await held(Client(url, key.token))
    desk = await creator.create_tournament(TournamentSettings(title="Taça", room=room, table_size=3, rounds=2))
    await desk.add_entrants("name\nÉva\nFabio\nGil".encode())
    entrants = [(await held(Client(url, link.token))).tournament(desk.id) for link in await desk.links()]
    await desk.manage(start_round=1)
    await play_round(entrants)
    event = await desk.wait_for(lambda now: now.next_round == 2 and now.rounds[0].tables[0].games[0].outcome)
    bundle.write_bytes((await desk.export()).encode())
    return {"id": desk.id, "title": "Taça", "standings": standings_of(event)}


async def fill(held, url, key, out):
    """Gives what the clients saw, which the tests expect to find again."""
    clients = [await held(Client(url, (await mint(key, name, user_id)).token)) for user_id, name in USERS.items()]
    await mint(key, "Troll", "user-banned")
    await call(key, "BanPlayer", user_id="user-banned")
    facts = {"users": USERS, "token": clients[0].token, "banned": "user-banned"}
    facts["tournament"] = await hold_tournament(held, url, key, out / "tournament.ndjson")

    settings = quick_no_limite_room(last_space=6)
    settings.table.MergeFrom(pictomania_room(PATIENT).table)
    party = await gather(held, clients, settings)
    room = party.lives[0].room
    settings.deck = (await clients[0].import_deck(room.id, (out / "imported.deck").read_bytes())).deck.name
    await clients[0].update_settings(room.id, settings)
    facts["room"] = {"id": room.id, "code": room.code, "deck": settings.deck}
    facts["games"] = {"no-limite": await play(party, out / "no-limite.ndjson")}
    facts["deck_sha256"] = party.lives[0].view.public.table.deck_sha256

    party = await gather(held, clients[:3], pictomania_room(PATIENT))
    facts["games"]["pictomania"] = await play(party, out / "pictomania.ndjson")
    await party.lives[0].say("Olá, até já")
    game_id, live = await start_drawing(party), party.lives[0]
    await live.draw(live.my_canvas, STROKE)
    await live.ink_stored()
    await live.play(pictomania.guess(pile=1, number=4))
    facts["running"] = {"id": game_id, "room": live.room.id, "stroke": STROKE, "chat": "Olá, até já"}
    facts["running"] |= {"canvas": live.my_canvas, "private": live.view.private.SerializeToString().hex()}
    facts["ratings"] = {row.player.name: row.mu for row in (await key.leaderboard("pictomania")).ratings}
    facts["played_until_ms"] = max(entry.ended_at_ms for entry in await clients[0].history())
    return facts


def pack(data, out):
    """The embedded servers' logs and configurations name this machine's paths, and are written anew at each start."""

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=STARTS_AT_MS // 1000, deep=False)

    with tarfile.open(out, "w:xz") as packed:
        for name in (KEY_FILE, "nats"):
            packed.add(data / name, name, filter=anonymous)


async def make(scratch, out):
    data, words = scratch / "data", await make_deck(scratch, out / "imported.deck")
    data.mkdir()
    write_key_file(data / KEY_FILE, [SIGNING_KEY])
    async with AsyncExitStack() as stack:
        held, server = stack.enter_async_context, Process(scratch, "serve")
        server.command = backdated.command(STARTS_AT_MS)
        await held(server)
        key = await held(Client(server.url, await make_key(data)))
        facts = await fill(held, server.url, key, out)
        await inktable("backup", out / "server.backup", "--data-dir", data)
    pack(data, out / "data.tar.xz")
    facts |= {"api_key": key.token, "archive_key": public_archive_key(SIGNING_KEY).hex(), "words": words}
    facts["sha256"] = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in sorted(out.iterdir())}
    (out / "facts.json").write_text(json.dumps(facts, ensure_ascii=False) + "\n", encoding="utf-8")


def main():
    home = RELEASES / version("inktable")
    if home.exists():
        sys.exit(f"{home.name} has its fixtures, and they are never made again. Raise the version first.")
    with tempfile.TemporaryDirectory() as scratch:
        (out := Path(scratch) / "out").mkdir()
        asyncio.run(make(Path(scratch), out))
        shutil.copytree(out, home, copy_function=shutil.copyfile)


if __name__ == "__main__":
    main()
