"""The host's role is lent while its owner is away."""

import pytest

from inktable.internal.v1.rooms_pb2 import RoomEvent
from inktable.organizing.rooms.events import evolve, member_of
from inktable.organizing.rooms.members import tracked_members
from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_PLAYING
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room


@pytest.fixture
def room():
    """Ana is away, and Bia borrows her role."""
    room = Room(PICTOMANIA, "ana", "bia", "caio", "duda")
    room.away("ana")
    assert hosts(room) == ("bia", "ana")
    return room


def hosts(room):
    return room.public.host_player_id, room.public.owner_player_id


def test_the_role_comes_back_in_the_room_and_in_its_game(room):
    assert room.start().host_player_id == "bia"
    room.back("ana")
    assert hosts(room) == ("ana", "")
    assert [entry.command.set_host.player_id for entry in room.drain_outbox()] == ["ana"]


def test_an_owner_who_acts_is_back_at_once(room):
    room.command("ana", remove_player_id="bia")
    assert hosts(room) == ("ana", "")
    assert not member_of(room.public, "ana").away


@pytest.mark.parametrize("command", ["remove_player_id", "free_seat_player_id"])
def test_a_borrower_takes_out_anyone_but_the_owner(room, command):
    with refused("NOT_HOST"):
        room.command("bia", **{command: "ana"})
    room.command("bia", **{command: "caio"})


def test_a_borrower_cannot_pass_the_role_for_good_or_lock_its_owner_out(room):
    room.command("bia", update_access={"locked": True, "new_code": True})
    room.command("bia", pass_host_player_id="duda")
    assert hosts(room) == ("duda", "ana")
    room.join("ana")
    assert hosts(room) == ("ana", "")


def test_the_loan_moves_on_when_a_borrower_goes_and_ends_when_nobody_is_there_to_take_it(room):
    room.away("bia")
    assert hosts(room) == ("caio", "ana")
    room.leave("caio")
    assert hosts(room) == ("duda", "ana")
    room.leave("duda")
    assert hosts(room) == ("ana", "")


@pytest.mark.parametrize("actor", ["ana", "organizer"])
def test_the_borrower_keeps_the_role_if_its_owner_leaves_or_a_moderator_removes_them(room, actor):
    room.command("bia", pass_host_player_id="duda")
    room.command(actor, remove_player_id="ana")
    assert hosts(room) == ("duda", "")


def test_the_loan_ends_half_an_hour_after_it_began_even_during_a_game(room):
    room.start()
    room.wait(limits.HOST_LOAN_MS - 1)
    room.away("bia")
    assert hosts(room) == ("caio", "ana")
    room.wait(1)
    room.back("ana")
    assert (hosts(room), room.public.status) == (("caio", ""), ROOM_STATUS_PLAYING)


def test_a_room_that_is_deserted_during_a_loan_still_closes(room):
    room.away("bia", "caio", "duda")
    room.wait(limits.HOST_LOAN_MS)
    room.wait(limits.EMPTY_ROOM_MS)
    assert room.public.status == ROOM_STATUS_CLOSED


def test_a_change_of_host_as_release_0_1_0_logs_it_is_for_good(room):
    evolve(room.state, RoomEvent(host_player_id="caio"))
    assert hosts(room) == ("caio", "")


@pytest.mark.parametrize(("absence_ms", "host"), [(30_000, "ana"), (limits.HOST_LOAN_MS, "bia")])
def test_a_watching_host_who_returns_is_present(absence_ms, host):
    room = Room(PICTOMANIA, "ana", "bia")
    room.command("ana", update_member={"spectator": True})
    room.away("ana")
    room.wait(absence_ms)
    assert "ana" in [member.player_id for member in tracked_members(room.public)]
    room.back("ana")
    assert (hosts(room), member_of(room.public, "ana").away) == ((host, ""), False)
