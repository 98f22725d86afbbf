from types import SimpleNamespace

from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol.refusal import unavailable
from inktable.v1.game_pb2 import PublicState
from inktable_gateway.ink.pacer import InkPacer
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.reloads import Reloads
from inktable_gateway.live.send_queue import SendQueue
from inktable_gateway.live.spectators import AT_ONCE
from tests.support.readers import Reader
from tests.support.waiting import eventually


async def test_a_lost_last_change_is_asked_for_until_the_rules_service_answers(held):
    before, last = (GameChanged(version=version, clock={"stopped_at_ms": 0}) for version in (1, 2))
    answers = [unavailable("The rules service"), last]

    async def latest_change(game_id):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    tasks, client = await held(Tasks()), Reader()
    feed, send_queue = (
        GameFeed("game", SimpleNamespace(store=None, latest_change=latest_change), InkPacer(), Reloads(tasks), tasks),
        SendQueue(client, tasks),
    )
    feed.receive("changed", before.SerializeToString())
    feed.add("spectator", send_queue)

    feed.refresh_soon()

    await eventually(lambda: not answers, limit_s=10)
    assert [message.game.view.version for message in client.read] == [1, 2]


def change(version):
    public = PublicState(table={"seats": [{"player_id": "player"}]}).SerializeToString()
    return GameChanged(version=version, public=public, private=[b""], clock={"stopped_at_ms": 0}).SerializeToString()


def versions_read_by(client):
    return [message.game.view.version for message in client.read]


async def test_a_player_does_not_wait_for_a_crowd_and_each_spectator_gets_every_change_in_order(held):
    tasks = await held(Tasks())
    feed = GameFeed("game", SimpleNamespace(store=None), InkPacer(), Reloads(tasks), tasks)
    feed.receive("changed", change(1))
    player, leaver, latecomer, crowd = Reader(), Reader(), Reader(), [Reader() for _ in range(3 * AT_ONCE)]
    feed.add("leaver", leaving := SendQueue(leaver, tasks))
    for number, spectator in enumerate(crowd):
        feed.add(f"spectator-{number}", SendQueue(spectator, tasks))
    feed.add("player", SendQueue(player, tasks))

    feed.receive("changed", change(2))
    feed.remove(leaving)
    feed.add("latecomer", SendQueue(latecomer, tasks))
    feed.receive("changed", change(3))

    assert versions_read_by(player) == [1, 2, 3]
    assert all(versions_read_by(spectator) == [1] for spectator in crowd)
    await eventually(lambda: not len(tasks))
    assert all(versions_read_by(spectator) == [1, 2, 3] for spectator in crowd)
    assert (versions_read_by(leaver), versions_read_by(latecomer)) == ([1, 2], [2, 3])
    assert not any(message.game.view.HasField("seat") for spectator in crowd for message in spectator.read)
