"""The games that the server knows. Everything outside a game's own folder finds it here."""

from inktable.domain.engine.definition import DeckFormat, GameDefinition
from inktable.domain.engine.rules import Rules
from inktable.games.no_limite.definition import NO_LIMITE
from inktable.games.pictomania.definition import PICTOMANIA
from inktable.protocol.refusal import invalid
from inktable.v1.game_pb2 import GameSettings, PublicState

# The games by name. Where a command or a file names no game, the first one that fits is used.
GAMES: dict[str, GameDefinition] = {game.name: game for game in [PICTOMANIA, NO_LIMITE]}


def game_with_field(field: str) -> GameDefinition:
    return GAMES[field.replace("_", "-")]


def game_of(message: GameSettings | PublicState) -> GameDefinition:
    field = message.WhichOneof("game")
    if field is None:
        raise invalid("settings.game", f"name a game: {' or '.join(game.latest.field for game in GAMES.values())}")
    return game_with_field(field)


def pinned_rules(public: PublicState) -> Rules:
    """The rules that this game was created under."""
    return game_of(public).rules(public.table.ruleset_version)


def first_game_dealing(deck_format: DeckFormat) -> GameDefinition:
    return next(game for game in GAMES.values() if game.deck_format is deck_format)


def first_game_with_teams(has_teams: bool = True) -> GameDefinition:
    return next(game for game in GAMES.values() if game.tables.has_teams == has_teams)


def quoted_names() -> str:
    """The games' names, for a message that lists the choices."""
    return " or ".join(f'"{name}"' for name in GAMES)
