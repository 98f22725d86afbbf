"""Finds the player whom a key's request names."""

from typing import Any

from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.store.store import Store
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.player_pb2 import Player


async def player_named_in(request: Any, store: Store, user_ids: UserIds) -> Player:
    """`request` has the oneof `who`, of `player_id` and `user_id`."""
    if not request.HasField("who"):
        raise invalid("player_id", "be given, or else user_id")
    player_id = user_ids.player_id_of(request.user_id) if request.HasField("user_id") else request.player_id
    if is_id(player_id) and (player := await store.players.find(player_id)) is not None:
        return player
    raise Refusal("PLAYER_NOT_FOUND", "There is no such player.")


async def is_erased(player: Player, store: Store) -> bool:
    """Whether the player is being erased, or was and has not been given a name again by `MintToken`."""
    erasure = await store.erasures.get(player.id)
    return erasure is not None and not (erasure.done and player.name)
