"""Changing the signing key."""

import json

from inktable.client import Client, pictomania
from inktable.formats.archives.verify import verify_archive
from inktable.v1.player_pb2 import RefreshTokenRequest, RefreshTokenResponse
from inktable.v1.room_pb2 import CreateRoomRequest, CreateRoomResponse
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from inktable.v1.tournament_pb2 import CreateTournamentRequest, CreateTournamentResponse
from inktable_launcher.programs.children import stop
from tests.support.game import refused
from tests.support.gateways import another_gateway
from tests.support.keys import make_key
from tests.support.platform import alone, call, mint, seated_party
from tests.support.process import SIGNING_KEY, Process, run
from tests.support.servers import nats_server, redis_server
from tests.support.tables import everyone, pictomania_room


async def signing_key(folder, *arguments):
    done = await run("signing-key", *arguments, "--data-dir", folder, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


async def test_a_key_is_replaced_step_by_step_in_the_middle_of_a_game(tmp_path, held):
    urls = {"nats_url": await held(nats_server(tmp_path)), "redis_url": await held(redis_server(tmp_path))}
    server = await held(Process(tmp_path, "serve", **urls))
    folder, key = server.settings["data_dir"], await held(Client(server.url, await make_key(urls["nats_url"])))
    minted = [await mint(key, name, name) for name in ("Ana", "Bia", "Caio")]
    room = pictomania_room({"away_after_ms": 120_000})
    party, created = await seated_party(held, key, server.urls(3), minted, room)
    await everyone(party.lives, pictomania.ready())

    async def restart():
        await stop(server.popen)
        await server.start()

    async def ids_from_the_same_requests():
        event = CreateTournamentRequest(request_id="same", settings={"title": "Cup", "room": room})
        return [
            (await mint(key, "Ana", "Ana")).player.id,
            (await call(key, "CreateGame", request_id="same", settings=room, sides=alone(minted))).game_id,
            (
                await party.clients[0].call(CreateRoomRequest(request_id="same", settings=room), CreateRoomResponse)
            ).room.id,
            (await key.call(event, CreateTournamentResponse)).tournament.id,
        ]

    ids = await ids_from_the_same_requests()
    early_id = ids[1]
    await call(key, "EndGame", game_id=early_id)
    early_archive = await key.export(early_id)

    old, new = await signing_key(folder, "add")
    await restart()
    await signing_key(folder, "use", new["id"])
    # One replica signs with the new key while the rest still sign with the old.
    async with another_gateway(server, tmp_path) as ahead:
        for client in party.clients:
            async with Client(ahead.url, client.token) as there:
                client.token = (await there.call(RefreshTokenRequest(), RefreshTokenResponse)).token
                assert (await there.view(created.game_id)).private == (await client.view(created.game_id)).private

    assert await signing_key(folder, "retire", old["id"]) == [new | {"signs": True}]
    await restart()

    with refused("UNAUTHENTICATED"):
        await (await held(Client(server.url, minted[0].token))).my_rooms()
    assert await ids_from_the_same_requests() == ids
    party.lives = [await held(client.live(created.room.id)) for client in party.clients]
    assert (await party.play(created.game_id)).public.table.ending.outcome == OUTCOME_COMPLETED
    info = await key.call(GetServerInfoRequest(), GetServerInfoResponse)
    assert [each.hex() for each in (info.archive_key, *info.other_archive_keys)] == [
        new["archive_key"],
        old["archive_key"],
    ]
    verify_archive(early_archive, old["archive_key"])
    verify_archive(await key.export(created.game_id), new["archive_key"])


async def test_a_replica_that_lists_the_old_key_works_with_services_that_know_no_other(server, guest, tmp_path, held):
    keys = {"signing_key": "the key that takes over from the tests' own", "other_signing_keys": f"{SIGNING_KEY}\n"}
    ahead, host = await held(another_gateway(server, tmp_path, **keys)), await guest()
    room = await host.create_room("pictomania")
    assert (await (await held(Client(ahead.url, host.token))).my_rooms())[0].id == room.id


async def test_rotating_keeps_the_old_key_and_the_one_that_signs_cannot_be_retired(tmp_path):
    (tmp_path / "signing.key").write_bytes(b"\xef\xbb\xbf" + SIGNING_KEY.encode() + b"\r\n\r\n")
    new, _ = await signing_key(tmp_path, "rotate")
    for arguments, settings, said in [
        (["retire", new["id"]], {}, "that key signs"),
        (["use", "nothing"], {}, "no such signing key"),
        (["rotate"], {"signing_key": SIGNING_KEY}, "INKTABLE_OTHER_SIGNING_KEYS"),
    ]:
        done = await run("signing-key", *arguments, data_dir=tmp_path, **settings)
        assert (done.returncode, said in done.stderr) == (1, True), done.stderr
    assert (tmp_path / "signing.key").read_text().splitlines()[1:] == [SIGNING_KEY]
    assert (tmp_path / "signing.key").stat().st_mode & 0o077 == 0


async def test_a_lost_key_is_refused_until_it_is_put_back_or_replaced_on_purpose(tmp_path, held):
    async with Process(tmp_path, "serve") as server:
        client = await held(Client(server.url))
        await client.sign_in("Ana")
    folder = server.settings["data_dir"]
    (folder / "signing.key").unlink()

    done = await run("serve", log_level="error", **server.settings)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert (
        f"put it back or set INKTABLE_SIGNING_KEY, or run `inktable signing-key rotate --data-dir {folder}`"
        in done.stderr
    )
    assert not (folder / "signing.key").exists()

    assert len(await signing_key(folder, "rotate")) == 1
    async with server:
        with refused("UNAUTHENTICATED"):
            await client.create_room(pictomania_room())
    assert "none of the server's earlier signing keys is given" in server.log.read_text()


async def test_a_new_data_folder_makes_no_key_for_a_nats_that_has_had_one(server, tmp_path):
    given = {name: server.settings[name] for name in ("nats_url", "redis_url")}
    done = await run("serve", data_dir=tmp_path, port=0, grpc_port=0, **given)
    assert done.returncode == 1
    assert "this server has had a signing key" in done.stderr
