from inktable.v1.room_pb2 import ListRoomsRequest, ListRoomsResponse, RoomSettings


async def test_a_room_is_listed_only_while_its_host_wants_it_and_someone_is_there(guest):
    host, stranger = await guest("Ana"), await guest()
    room = await host.create_room("no-limite")

    async def listed():
        pages = stranger.pages(ListRoomsRequest(), ListRoomsResponse)
        found = [entry async for page in pages for entry in page.rooms if entry.code == room.code]
        return [(entry.host_name, entry.player_count, entry.deck.game, entry.deck.language) for entry in found]

    async def set_listed(value):
        await host.update_settings(room.id, RoomSettings(game={"pictomania": {}}, deck="pictomania-it", listed=value))

    assert await listed() == []
    await set_listed(True)
    assert await listed() == [("Ana", 1, "pictomania", "it")]
    await host.update_access(room.id, locked=True)
    assert await listed() == []
    room = await host.update_access(room.id, locked=False, new_code=True)
    assert await listed() == [("Ana", 1, "pictomania", "it")]
    await set_listed(False)
    assert await listed() == []
    await set_listed(True)
    await host.leave_room(room.id)
    assert await listed() == []
