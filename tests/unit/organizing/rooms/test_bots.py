import pytest

from inktable.organizing.rooms.bots import BOTS_PER_ROOM
from inktable.organizing.rooms.draft import RoomContext
from inktable.protocol import limits
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_OPEN
from tests.support.game import refused
from tests.support.room import PICTOMANIA, Room, no_limite


@pytest.fixture
def room():
    return Room(PICTOMANIA, "ana", "bia")


def add(room, *names):
    for name in names:
        room.command(room.public.host_player_id, add_bot_player_id=name)


def decks(room):
    return room.public.settings.deck, room.public.own_deck


def test_bots_bring_the_sketchbooks_deck_in_the_rooms_language_and_the_last_takes_it_away():
    room = Room(PICTOMANIA | {"deck": "sha256:mine"}, "ana")
    room.deck = RoomContext(deck_languages=["pt-PT"])
    add(room, "hosted")
    room.command("outside", join={"bot": True})
    assert [member.bot for member in room.public.members] == [False, True, True]
    assert decks(room) == ("pictomania-sketchbook-pt-BR", "sha256:mine")
    room.command("ana", remove_player_id="hosted")
    assert decks(room) == ("pictomania-sketchbook-pt-BR", "sha256:mine")
    room.leave("outside")
    assert decks(room) == ("sha256:mine", "")


def test_settings_that_are_sent_back_keep_the_deck_that_was_set_aside_and_another_deck_replaces_it(room):
    add(room, "bot")
    room.command("ana", update_settings={"game": {"pictomania": {"draw_ms": 9_000}}, "deck": decks(room)[0]})
    assert decks(room) == ("pictomania-sketchbook-en", "pictomania-en")
    room.deck = RoomContext(deck_languages=["pt-BR"])
    room.command("ana", update_settings=no_limite() | {"deck": "no-limite-pt-BR"})
    assert decks(room) == ("no-limite-sketchbook-pt-BR", "no-limite-pt-BR")


def test_a_bot_that_only_watches_changes_no_deck(room):
    room.command("bot", join={"bot": True, "spectator": True})
    assert decks(room) == ("pictomania-en", "")
    room.command("ana", update_member={"player_id": "bot", "spectator": False})
    assert decks(room) == ("pictomania-sketchbook-en", "pictomania-en")


def test_bots_are_refused_in_a_language_that_they_do_not_know(room):
    room.deck = RoomContext(deck_languages=["de"])
    with refused("BOTS_CANNOT_PLAY"):
        add(room, "bot")


def test_spoken_play_and_bots_refuse_each_other():
    room = Room(no_limite(spoken=True), "ana")
    with refused("BOTS_CANNOT_PLAY"):
        add(room, "bot")
    with refused("BOTS_CANNOT_PLAY"):
        room.command("bot", join={"bot": True})
    room.command("ana", update_settings=no_limite())
    add(room, "bot")
    with refused("BOTS_CANNOT_PLAY"):
        room.command("ana", update_settings=no_limite(spoken=True))


def test_mime_and_bots_refuse_each_other_but_anyone_may_leave():
    room = Room(no_limite(), "ana")
    room.command("ana", update_member={"agrees_to_mime": True})
    with refused("BOTS_CANNOT_PLAY"):
        add(room, "bot")
    room.join("bia")
    add(room, "bot")
    for voter in ("bia", "bot"):
        with refused("BOTS_CANNOT_PLAY"):
            room.command(voter, update_member={"agrees_to_mime": True})
    room.leave("bia")
    assert [member.player_id for member in room.public.members] == ["ana", "bot"]


def test_only_the_host_adds_bots_between_games_and_while_there_are_seats(room):
    with refused("NOT_HOST"):
        room.command("bia", add_bot_player_id="bot")
    add(room, "one", "two", "three", "four")
    with refused("ROOM_FULL"):
        add(room, "five")
    assert [entrant.bot for entrant in room.start().entrants] == [False, False, True, True, True, True]
    with refused("GAME_IN_PROGRESS"):
        add(room, "five")
    teams = Room(no_limite(), "ana")
    add(teams, *map(str, range(BOTS_PER_ROOM)))
    with refused("ROOM_FULL"):
        add(teams, "one more")


def test_a_bot_never_becomes_host():
    room = Room(PICTOMANIA, "ana")
    add(room, "bot")
    with refused("BOTS_CANNOT_PLAY"):
        room.command("ana", pass_host_player_id="bot")
    room.away("ana")
    assert room.public.host_player_id == "ana"
    room.join("watcher", spectator=True)
    room.leave("ana")
    assert room.public.host_player_id == "watcher"


def test_bots_leave_the_room_and_its_game_with_the_last_person():
    room = Room(PICTOMANIA, "ana")
    add(room, "one", "two")
    room.start()
    room.leave("ana")
    assert (room.public.status, list(room.public.members)) == (ROOM_STATUS_CLOSED, [])
    leavers = [(entry.actor.player_id, entry.command.remove.player_id) for entry in room.state.errands]
    assert leavers == [("ana", "ana"), ("one", "one"), ("two", "two")]


def test_a_room_in_which_only_bots_are_present_closes_like_an_empty_one(room):
    add(room, "bot")
    room.away("ana", "bia")
    room.wait(limits.EMPTY_ROOM_MS - 1)
    assert room.public.status == ROOM_STATUS_OPEN
    room.wait(1)
    assert room.public.status == ROOM_STATUS_CLOSED


def test_bots_play_a_deck_of_several_languages_in_several():
    room = Room({**PICTOMANIA, "deck": "pictomania-multilingual"}, "Ana")
    room.deck = RoomContext(deck_languages=["en", "pt-BR", "it", "es"])
    room.command("Ana", add_bot_player_id="bot")
    assert room.public.settings.deck == "pictomania-multilingual-sketchbook"


def test_people_who_were_left_agreeing_to_mime_can_still_use_a_room_with_bots():
    room = Room(no_limite(), "ana", "bia", "caio")
    add(room, "one", "two")
    for name in ("ana", "bia"):
        room.command(name, update_member={"agrees_to_mime": True})
    room.leave("caio")
    room.command("bia", update_member={"language": "it"})
    room.command("bia", update_member={"watching_ending": True})
    room.away("ana")
    room.command("ana", start={"even_teams": True})
    assert room.state.errands[-1].command.HasField("create")
