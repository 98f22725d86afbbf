from inktable.domain.engine.machine import SERVER, version_made_by
from inktable.games.machine import GAME_MACHINE
from inktable.protocol import limits
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from tests.support.game import refused
from tests.support.pictomania import Pictomania


def version_of(game, commit):
    return version_made_by(game.state, commit.actor, commit.request_id)


def pause_or_resume(game, actor, request_id):
    command = GameCommand(move={"table": {"resume" if game.table.pause_cause else "pause": {}}})
    game.state, commit = GAME_MACHINE.commit(game.state, actor, request_id, command, game.now_ms, game.deck)
    return commit


def test_a_request_is_recognised_rounds_later_and_after_a_rebuild():
    game = Pictomania()
    commit = game.move("bia", pictomania={"ready": {}})
    game.wait(400_000)
    assert (
        version_of(game, commit)
        == version_made_by(GAME_MACHINE.fold(game.commits), commit.actor, commit.request_id)
        == 2
    )


def test_another_request_or_another_players_is_not():
    game = Pictomania()
    commit = game.move("bia", pictomania={"ready": {}})
    game.ready("ana")
    assert version_made_by(game.state, commit.actor, "never sent") is None
    assert version_made_by(game.state, Actor(player_id="ana"), commit.request_id) is None


def test_a_refused_request_and_the_servers_commands_leave_no_receipt():
    game = Pictomania()
    game.away("bia")
    with refused("WRONG_PHASE"):
        game.finish("ana")
    assert not game.state.receipts
    assert version_made_by(game.state, SERVER, "") is None


def test_a_players_latest_128_requests_are_kept_whatever_others_send():
    game = Pictomania()
    others = game.move("bia", pictomania={"ready": {}})
    commits = [pause_or_resume(game, Actor(player_id="ana"), f"id-{number}") for number in range(129)]
    assert [version_of(game, commit) for commit in commits] == [None, *range(4, 132)]
    assert version_of(game, others) == 2


def test_with_too_many_actors_the_one_longest_silent_is_forgotten():
    game = Pictomania()
    actors = [Actor(player_id=str(n), authority=AUTHORITY_ORGANIZER) for n in range(limits.ACTORS_PER_LOG + 1)]
    first, second, *_ = [pause_or_resume(game, actor, "id") for actor in actors[:-1]]
    pause_or_resume(game, actors[0], "again")
    last = pause_or_resume(game, actors[-1], "id")
    assert len(game.state.receipts) == limits.ACTORS_PER_LOG
    assert [version_of(game, commit) for commit in (first, second, last)] == [first.version, None, last.version]
