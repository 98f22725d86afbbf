from contextlib import ExitStack
from contextvars import copy_context

import pytest

from inktable.infra.rpc.tokens import Claims, TokenLimits, ViewGrant
from inktable.infra.runtime.settings import Settings
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable_gateway.auth.addresses import source
from inktable_gateway.auth.quotas import Quotas

ANA = Actor(player_id="ana")
VIEW = ViewGrant("room_id", "room", ANA)
VIEWER = Claims(Actor(), 0, False, limits=TokenLimits(view=VIEW))


def test_the_calls_of_one_makers_viewers_of_one_thing_share_a_limit():
    quotas = Quotas(Settings())
    with pytest.raises(Refusal, match="calls per view"):
        list(map(quotas.spend_view_call, [VIEW] * 100 * limits.VIEW_CALLS_BURST))
    quotas.spend_view_call(VIEW._replace(id="another"))


@pytest.mark.parametrize(
    ("address", "most", "limit"), [(None, limits.SOCKETS_PER_VIEW, "view"), ("192.0.2.1", 40, "address")]
)
def test_viewers_connections_are_limited_and_use_none_of_their_makers(address, most, limit):
    def connect():
        source.set(address)
        quotas = Quotas(Settings(sockets_per_address=40))
        with ExitStack() as held:
            for _ in range(most):
                held.enter_context(quotas.socket(VIEWER))
            with pytest.raises(Refusal, match=f"sockets per {limit}"):
                held.enter_context(quotas.socket(VIEWER))
            held.enter_context(quotas.socket(Claims(ANA, 0, False)))

    copy_context().run(connect)
