from types import SimpleNamespace

from inktable.internal.v1.games_pb2 import GameChanged
from inktable.refusal import unavailable
from inktable.runtime.tasks import Tasks
from inktable_gateway.game_feed import GameFeed, Viewer
from inktable_gateway.outbox import Outbox
from tests.support.readers import Reader
from tests.support.waiting import eventually


async def test_a_lost_last_change_is_asked_for_until_the_rules_service_answers(held):
    before, last = (GameChanged(version=version, clock={"stopped_at_ms": 0}) for version in (1, 2))
    answers = [unavailable("The rules service"), last]

    async def game_now(game_id):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    tasks, client = await held(Tasks()), Reader()
    feed, outbox = GameFeed("game", SimpleNamespace(store=None, game_now=game_now), tasks), Outbox(client, tasks)
    feed.receive("changed", before.SerializeToString())
    feed.add(Viewer("spectator", outbox))

    feed.refresh_soon()

    await eventually(lambda: not answers, limit_s=10)
    assert [message.game.view.version for message in client.read] == [1, 2]
