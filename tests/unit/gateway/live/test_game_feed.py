from types import SimpleNamespace

import pytest

from inktable.infra.runtime.tasks import Tasks
from inktable.internal.v1.games_pb2 import GameChanged
from inktable.protocol.refusal import unavailable
from inktable.v1.content_pb2 import Withheld
from inktable.v1.game_pb2 import PublicState
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, GAME_STATUS_PLAYING
from inktable_gateway.live.game_feed import GameFeed
from inktable_gateway.live.reloads import Reloads
from tests.support.readers import Reader
from tests.support.waiting import eventually


async def test_a_lost_last_change_is_asked_for_until_the_rules_service_answers(held, scheduler):
    before, last = (GameChanged(version=version, clock={"stopped_at_ms": 0}) for version in (1, 2))
    answers = [unavailable("The rules service"), last]

    async def latest_change(game_id):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer.SerializeToString()

    tasks, client = await held(Tasks()), Reader(scheduler)
    backend = SimpleNamespace(store=SimpleNamespace(bus=None), latest_change=latest_change)
    feed = GameFeed("game", backend, scheduler, Reloads(tasks), tasks)
    feed.receive("changed", before.SerializeToString())
    feed.add("spectator", client)

    feed.refresh_soon()

    await eventually(lambda: versions_read_by(client) == [1, 2], limit_s=10)


def change(version):
    public = PublicState(table={"seats": [{"player_id": "player"}]}).SerializeToString()
    return GameChanged(version=version, public=public, private=[b""], clock={"stopped_at_ms": 0}).SerializeToString()


def versions_read_by(client):
    return [message.game.view.version for message in client.messages]


async def test_each_viewer_gets_every_change_from_joining_to_leaving_and_only_a_player_a_seat(held, scheduler):
    tasks = await held(Tasks())
    feed = GameFeed("game", SimpleNamespace(store=SimpleNamespace(bus=None)), scheduler, Reloads(tasks), tasks)
    feed.receive("changed", change(1))
    player, leaver, latecomer = Reader(scheduler), Reader(scheduler), Reader(scheduler)
    feed.add("leaver", leaver)
    feed.add("player", player)

    feed.receive("changed", change(2))
    feed.remove(leaver)
    feed.add("latecomer", latecomer)
    feed.receive("changed", change(3))

    await eventually(lambda: latecomer.messages)
    assert list(map(versions_read_by, (player, leaver, latecomer))) == [[1, 2, 3], [1, 2], [2, 3]]
    assert (player.is_spectator, leaver.is_spectator) == (False, True)
    assert all(update.view.HasField("seat") for update in player.all("game"))
    assert not any(update.view.HasField("seat") for update in leaver.all("game") + latecomer.all("game"))


async def test_a_change_from_a_replica_that_has_not_heard_of_a_takedown_is_masked(held, scheduler):
    tasks, viewer = await held(Tasks()), Reader(scheduler)
    feed = GameFeed("game", SimpleNamespace(store=SimpleNamespace(bus=None)), scheduler, Reloads(tasks), tasks)
    guess = {"id": 2, "text": "rude"}
    late = GameChanged(version=2, clock={"stopped_at_ms": 0})
    late.public = PublicState(no_limite={"guesses": [guess]}).SerializeToString()
    late.events.add(everyone=True, event={"no_limite": {"guessed": guess}})
    feed.receive("changed", change(1))
    feed.add("spectator", viewer)

    feed.withhold(Withheld(game_id="game", guess_ids=[2]))
    feed.receive("changed", late.SerializeToString())

    await eventually(lambda: len(viewer.messages) == 3)
    update = viewer.messages[-1].game
    assert [update.view.public.no_limite.guesses[0].text, update.events[0].no_limite.guessed.text] == ["***"] * 2


@pytest.mark.parametrize(("status", "kind"), [(GAME_STATUS_PLAYING, "tick"), (GAME_STATUS_ENDED, "heartbeat")])
async def test_a_quiet_games_viewers_get_its_clock_or_once_it_is_over_a_heartbeat(held, scheduler, status, kind):
    tasks, viewer = await held(Tasks()), Reader(scheduler)
    feed = GameFeed("game", SimpleNamespace(store=SimpleNamespace(bus=None)), scheduler, Reloads(tasks), tasks)
    public = PublicState(table={"status": status}).SerializeToString()
    feed.receive("changed", GameChanged(version=1, public=public, clock={"stopped_at_ms": 0}).SerializeToString())
    feed.add("spectator", viewer)
    feed.tick()
    await eventually(lambda: viewer.messages)
    assert [message.WhichOneof("kind") for message in viewer.messages] == ["game", kind]
