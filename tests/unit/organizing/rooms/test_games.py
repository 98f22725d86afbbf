import pytest

from inktable.v1.room_pb2 import ROOM_STATUS_OPEN, ROOM_STATUS_PLAYING, ROOM_STATUS_STARTING
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room, no_limite


@pytest.fixture
def room():
    return Room(PICTOMANIA, "ana", "bia", "caio", "duda")


def test_players_are_seated_in_the_order_that_they_joined_and_spectators_are_not(room):
    room.command("bia", update_member={"spectator": True})
    assert [entrant.player_id for entrant in room.start().entrants] == ["ana", "caio", "duda"]


def test_too_few_players_cannot_start():
    with refused("WRONG_PLAYER_COUNT"):
        Room(PICTOMANIA, "ana", "bia").start()


def test_a_game_is_named_only_once_it_exists(room):
    room.command("ana", start={})
    assert (room.public.status, room.public.game_id) == (ROOM_STATUS_STARTING, "")
    (entry,) = room.drain_outbox()
    assert (room.public.status, room.public.game_id) == (ROOM_STATUS_PLAYING, entry.game_id)


@pytest.mark.parametrize(
    "command", [{"start": {}}, {"update_settings": no_limite()}, {"update_member": {"agrees_to_mime": True}}]
)
def test_what_was_agreed_cannot_change_during_the_game(room, command):
    room.start()
    with refused("GAME_IN_PROGRESS"):
        room.command("ana", **command)


def test_a_rematch_has_a_new_id_and_seed_and_the_old_games_end_does_not_end_it(room):
    first, first_id = room.start(), room.public.game_id
    room.command(None, ended_game_id=first_id)
    assert room.public.status == ROOM_STATUS_OPEN
    assert room.start().seed != first.seed
    room.command(None, ended_game_id=first_id)
    assert room.public.status == ROOM_STATUS_PLAYING
    assert room.public.game_id != first_id


def test_a_game_that_ends_before_its_start_is_logged_must_say_so_again(room):
    room.command("ana", start={})
    with refused("UNAVAILABLE"):
        room.command(None, ended_game_id=room.state.errands[0].game_id)


def test_a_host_who_leaves_while_the_game_is_starting_is_taken_out_of_it_and_replaced(room):
    room.command("ana", start={})
    room.leave("ana")
    create, remove, set_host = room.drain_outbox()
    assert create.game_id == remove.game_id == set_host.game_id
    assert (remove.actor.player_id, remove.command.remove.player_id) == ("ana", "ana")
    assert set_host.command.set_host.player_id == "bia"
    assert list(room.state.errands) == []
