import pytest

from inktable.domain.engine.views import change_of, events_for, snapshot_from_change, snapshot_of, view_for
from inktable.v1.live_pb2 import FollowResponse, GameUpdate
from inktable_gateway.live.framing import Updates
from tests.support.no_limite import no_limite
from tests.support.pictomania import drawing


@pytest.mark.parametrize("start", [drawing, lambda: no_limite().start_timer()])
def test_each_seat_is_sent_its_view_and_its_events_and_no_byte_more(start):
    game = start()
    snapshot, events = snapshot_of("game", game.state), [each for commit in game.commits for each in commit.events]
    changed = change_of(game.state, game.commits)
    assert snapshot_from_change("game", changed) == snapshot
    updates = Updates("game", changed, game.view(None).clock, GameUpdate(after_version=1).SerializeToString())
    for seat in (None, *range(len(game.names))):
        view = view_for(snapshot, seat, game.now_ms)
        wanted = FollowResponse(game=GameUpdate(view=view, after_version=1, events=events_for(events, seat)))
        sent = updates.for_seat(seat).binary
        assert (FollowResponse.FromString(sent), len(sent)) == (wanted, wanted.ByteSize())
