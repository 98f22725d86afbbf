import pytest

from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_OPEN
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room


@pytest.fixture
def room():
    return Room(PICTOMANIA, "ana", "bia", "caio")


def test_whoever_opens_a_room_is_its_host_and_its_defaults_are_filled_in(room):
    assert room.public.host_player_id == "ana"
    settings = room.public.settings
    assert (settings.deck, settings.game.pictomania.draw_ms, settings.table.away_after_ms) == (
        "pictomania-en",
        150_000,
        10_000,
    )


def test_joining_twice_changes_nothing(room):
    room.join("bia", spectator=True)
    assert [(m.player_id, m.spectator) for m in room.public.members] == [
        ("ana", False),
        ("bia", False),
        ("caio", False),
    ]


def test_a_room_that_is_full_of_players_still_takes_spectators():
    room = Room(PICTOMANIA, *(f"player {number}" for number in range(limits.PLAYERS_PER_ROOM)))
    with refused("ROOM_FULL"):
        room.join("late")
    room.join("late", spectator=True)
    with refused("ROOM_FULL"):
        room.command("late", update_member={"spectator": False})


@pytest.mark.parametrize(
    "command",
    [
        {"start": {}},
        {"update_settings": PICTOMANIA},
        {"remove_player_id": "caio"},
        {"free_seat_player_id": "caio"},
        {"update_access": {"locked": True}},
        {"pass_host_player_id": "bia"},
        {"update_member": {"player_id": "caio", "spectator": True}},
    ],
    ids=lambda command: next(iter(command)),
)
def test_the_hosts_powers_are_nobody_elses(room, command):
    with refused("NOT_HOST"):
        room.command("bia", **command)
    with refused("NOT_IN_ROOM"):
        room.command("stranger", **command)
    room.command("ana", **command)


def test_not_even_the_host_votes_for_someone_else(room):
    with refused("INVALID_FIELD"):
        room.command("ana", update_member={"player_id": "bia", "agrees_to_mime": True})


def test_a_player_who_left_may_come_back_and_one_who_was_removed_may_not(room):
    room.leave("bia")
    room.command("ana", remove_player_id="caio")
    room.join("bia")
    with refused("PLAYER_REMOVED"):
        room.join("caio")


def test_a_player_whose_seat_was_freed_is_out_of_the_game_and_may_come_back(room):
    room.start()
    room.command("ana", free_seat_player_id="caio")
    assert [entry.command.remove.player_id for entry in room.drain_outbox()] == ["caio"]
    assert len(room.public.members) == 2
    room.join("caio")


def test_a_lock_keeps_out_only_newcomers_and_outlasts_new_settings_and_a_new_code(room):
    room.command("ana", remove_player_id="caio")
    room.command("ana", update_access={"locked": True})
    room.command("ana", update_settings=PICTOMANIA)
    room.command("ana", update_access={"new_code": True})
    for spectator in (False, True):
        with refused("ROOM_LOCKED"):
            room.join("dora", spectator=spectator)
    with refused("PLAYER_REMOVED"):
        room.join("caio")
    room.join("bia")
    room.command("ana", add_bot_player_id="bot")
    room.start()
    room.command("ana", update_access={"locked": False})
    room.join("dora")


def test_with_everyone_away_the_first_one_back_is_the_host(room):
    room.away("ana", "bia", "caio")
    assert room.public.host_player_id == "ana"
    room.command(None, presence={"back_player_ids": ["caio"]})
    assert room.public.host_player_id == "caio"


def test_a_spectator_becomes_the_host_only_when_no_player_is_left():
    room = Room(PICTOMANIA, "ana")
    room.join("tv", spectator=True)
    room.join("bia")
    room.leave("ana")
    assert room.public.host_player_id == "bia"
    room.leave("bia")
    assert room.public.host_player_id == "tv"


def test_the_last_to_leave_closes_the_room():
    room = Room(PICTOMANIA, "ana")
    room.leave("ana")
    with refused("ROOM_CLOSED"):
        room.join("bia")


@pytest.mark.parametrize("command", [{"remove_player_id": "bia"}, {"pass_host_player_id": "bia"}, {"start": {}}])
def test_a_closed_room_refuses_an_organizer_too(room, command):
    room.wait(limits.IDLE_ROOM_MS)
    with refused("ROOM_CLOSED"):
        room.command("organizer", **command)


def test_a_room_closes_after_an_hour_with_nobody_present(room):
    room.away("bia")
    room.leave("ana")
    room.wait(5 * limits.EMPTY_ROOM_MS)
    room.away("caio")
    room.wait(limits.EMPTY_ROOM_MS - 1)
    assert room.public.status == ROOM_STATUS_OPEN
    room.wait(1)
    assert room.public.status == ROOM_STATUS_CLOSED


def test_a_room_whose_members_stay_connected_closes_after_a_day_with_no_change(room):
    room.wait(limits.IDLE_ROOM_MS - 1)
    room.join("dora")
    room.wait(limits.IDLE_ROOM_MS - 1)
    assert room.public.status == ROOM_STATUS_OPEN
    room.wait(1)
    assert room.public.status == ROOM_STATUS_CLOSED


def test_a_room_without_spectators_lets_only_its_host_and_those_already_there_watch(room):
    room.join("early", spectator=True)
    room.command("ana", update_settings=PICTOMANIA | {"no_spectators": True})
    with refused("NO_SPECTATORS"):
        room.join("late", spectator=True)
    for name in ("ana", "bia"):
        with refused("NO_SPECTATORS"):
            room.command(name, update_member={"player_id": "bia", "spectator": True})
    room.join("duda")
    room.command("ana", update_member={"spectator": True})
    assert [member.player_id for member in room.public.members if member.spectator] == ["ana", "early"]


def test_a_host_may_open_a_room_without_spectators_as_a_spectator():
    room = Room(PICTOMANIA, "ana")
    room.state, room.commits = type(room.state)(), []
    room.command("ana", create={"room_id": "room", "settings": PICTOMANIA | {"no_spectators": True}, "spectator": True})
    assert (room.public.host_player_id, room.public.members[0].spectator) == ("ana", True)


def test_in_a_room_with_a_host_no_other_player_removes_a_spectator(room):
    room.join("watcher", spectator=True)
    with refused("NOT_HOST"):
        room.command("bia", remove_player_id="watcher")


def test_a_member_gives_their_own_language_even_during_a_game():
    room = Room(PICTOMANIA, "Ana", "Bia", "Caio")
    room.start()
    room.command("Bia", update_member={"language": "pt-BR"})
    assert [member.language for member in room.public.members] == ["", "pt-BR", ""]
    for change in ({"language": "<b>"}, {"player_id": "Bia", "language": "it"}):
        with refused("INVALID_FIELD"):
            room.command("Ana", update_member=change)
    with refused("GAME_IN_PROGRESS"):
        room.command("Bia", update_member={"language": "it", "spectator": True})
