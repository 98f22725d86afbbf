"""The chaos run notices a restore that is not the server at one moment."""

import copy
from pathlib import Path

import pytest

from chaos.checks.backups import Backup, compare
from chaos.checks.contents import Contents
from chaos.records import Acknowledged, digest
from tests.support.pictomania import Pictomania
from tests.support.room import PICTOMANIA, Room

INK = (1, 1, 1)
MARKS = [[number] * 3 for number in range(20)]


@pytest.fixture(scope="module")
def real():
    room, game, contents = Room(PICTOMANIA, "ana", "bia", "caio"), Pictomania(3), Contents(ends=MARKS[10])
    room.start()
    game.wait_for_deadline()
    game.move("ana", pictomania={"guess": {"pile": 1, "number": 2}})
    game_id = room.public.game_id
    contents.rooms["room"], contents.games[game_id], contents.ink[game_id] = room.commits, game.commits, {INK}
    keys = ["server.pulse", "live-room.room", "code.CODE", "player.ana", "player.bia", "player.caio"]
    contents.records = dict.fromkeys([*keys, f"live-game.{game_id}"], b"") | {"chaos.mark": b"10"}
    return contents


def check(real, spoil):
    ((game_id, (*_, move)),) = real.games.items()
    acknowledged = Acknowledged("ana", move.request_id, move.version, digest(move.command.move))
    spoil(restored := copy.deepcopy(real), game_id)
    return list(compare(Backup(Path(), {game_id: {acknowledged}}, {game_id: {INK}}, MARKS), restored, real))


def test_a_true_copy_passes(real):
    assert not check(real, lambda restored, game_id: None)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda restored, game_id: restored.games[game_id].pop(), "lacks 1 moves or chunks"),
        (lambda restored, game_id: restored.ink.clear(), "lacks 1 moves or chunks"),
        (lambda restored, game_id: restored.rooms["room"].pop(1), "not a prefix"),
        (lambda restored, game_id: restored.records.pop("chaos.mark"), "being rewritten is missing"),
        (lambda restored, game_id: restored.records.pop("player.bia"), "player.bia is missing"),
        (lambda restored, game_id: restored.records.pop(f"live-game.{game_id}"), "the record live-game."),
        (lambda restored, game_id: restored.rooms.clear(), "no room started"),
        (lambda restored, game_id: restored.results.add(game_id), "a result and no end"),
        (lambda restored, game_id: setattr(restored, "ends", [4, 10, 10]), "INKTABLE_GAME_0 ends at 4"),
        (lambda restored, game_id: setattr(restored, "ends", [10, 9, 10]), "INKTABLE_ROOM ends at 9"),
        (lambda restored, game_id: setattr(restored, "ends", [10, 10, 13]), "INKTABLE_RESULT ends at 13"),
    ],
)
def test_each_kind_of_damage_is_found(real, spoil, complaint):
    (found,) = check(real, spoil)
    assert complaint in found
