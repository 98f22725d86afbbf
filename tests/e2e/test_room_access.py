"""A room's lock and its changes of code, through the API."""

from chaos.cluster.nats_client import jetstream_of
from inktable.client import Client
from inktable.infra.store.store import Store, open_records, open_store
from inktable.protocol import limits
from inktable.v1.room_pb2 import ResetEveningRequest, ResetEveningResponse, UpdateAccessRequest, UpdateAccessResponse
from tests.support.game import refused
from tests.support.process import Process
from tests.support.servers import nats_server
from tests.support.tables import pictomania_room
from tests.support.waiting import eventually


async def test_during_a_game_the_host_removes_someone_changes_the_code_and_locks_the_room(party_of, guest):
    party = await party_of(4, pictomania_room())
    await party.start()
    (host, member, _, removed), old, stranger = party.clients, party.lives[0].room, await guest()
    await host.remove_player(old.id, party.lives[3].player_id)
    request = UpdateAccessRequest(request_id="once", room_id=old.id, new_code=True)
    new, again = [(await host.call(request, UpdateAccessResponse)).room for _ in range(2)]
    assert old.code != new.code == again.code
    await party.lives[1].wait_for(lambda: party.lives[1].room.code == new.code)

    with refused("ROOM_NOT_FOUND"):
        await stranger.join_room(old.code)
    with refused("PLAYER_REMOVED"):
        await removed.join_room(old.code)
    assert (await host.update_access(old.id, locked=True)).code == new.code
    with refused("ROOM_LOCKED"):
        await stranger.join_room(new.code)
    assert (await member.join_room(old.code)).code == new.code
    await host.update_access(old.id, locked=False)
    assert (await stranger.join_room(new.code)).id == old.id


async def test_a_room_holds_only_its_latest_codes_and_leaves_none_behind(server, guest, held):
    host, member, store = await guest(), await guest(), await held(open_store(server.store_settings))
    room = await host.create_room(pictomania_room())
    await member.join_room(room.code)
    codes = [room.code]
    for _ in range(limits.FORMER_CODES_PER_ROOM + 2):
        codes.append((await host.update_access(room.id, new_code=True)).code)
    assert (await member.join_room(codes[2])).id == room.id
    with refused("ROOM_NOT_FOUND"):
        await member.join_room(codes[0])

    # A refused change leaves a claim that no log names, just as one that a crash cuts off does.
    before = set(await store.records("code").keys())
    for _ in range(2):
        with refused("NOT_HOST"):
            await member.update_access(room.id, new_code=True)
    (claimed,) = await codes_of(store, room.id, set(await store.records("code").keys()) - before)
    for client in (host, member):
        await client.leave_room(room.id)

    async def all_released():
        return not await codes_of(store, room.id, [*codes, claimed])

    await eventually(all_released)


async def test_the_new_calls_wait_while_release_0_1_0_runs_since_it_would_ignore_them(tmp_path, held, guest):
    nats_url = await held(nats_server(tmp_path))
    server = await held(Process(tmp_path, "serve", nats_url=nats_url, ink_streams=1))
    jetstream = await held(jetstream_of((await held(open_records(server.store_settings))).bus))
    host, member = await guest(url=server.url), await guest(url=server.url)
    room = await member.join_room((await host.create_room(pictomania_room())).code)
    hasty = await held(Client(server.url, host.token, patience_s=0.5))

    await jetstream.add_consumer("INKTABLE_RECORD", name="NamedByNats", filter_subject="record.player.*")
    with refused("UNAVAILABLE"):
        await hasty.update_access(room.id, locked=True)
    with refused("UNAVAILABLE"):
        await hasty.free_seat(room.id, room.members[1].player_id)
    with refused("UNAVAILABLE"):
        await hasty.take_seat(room.id, "game", 0)
    with refused("UNAVAILABLE"):
        await hasty.call(ResetEveningRequest(room_id=room.id), ResetEveningResponse)
    await jetstream.delete_consumer("INKTABLE_RECORD", "NamedByNats")
    assert (await host.update_access(room.id, locked=True)).locked
    assert len((await host.free_seat(room.id, room.members[1].player_id)).members) == 1


async def codes_of(store: Store, room_id, codes):
    records = store.records("code")
    return [code for code in codes if (stored := await records.get(code)) and stored.data.decode() == room_id]
