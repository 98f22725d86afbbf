"""The games' names, taken from the protos, since this service knows no game's rules."""

from inktable.protocol.refusal import invalid
from inktable.v1.game_pb2 import PublicState

GAME_NAMES = [field.name.replace("_", "-") for field in PublicState.DESCRIPTOR.oneofs_by_name["game"].fields]


def check_game_name(game: str) -> None:
    if game not in GAME_NAMES:
        raise invalid("game", f"be {' or '.join(GAME_NAMES)}")
