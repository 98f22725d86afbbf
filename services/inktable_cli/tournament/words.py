"""A tournament's own word list, from a file."""

from pathlib import Path
from typing import NamedTuple

import typer

from inktable.client import Client
from inktable.games.registry import game_of
from inktable.v1.preview_pb2 import ImportChoices
from inktable.v1.room_pb2 import RoomSettings
from inktable_cli.common.files import read_sheet_file
from inktable_cli.common.output import warn


class OwnWords(NamedTuple):
    data: bytes
    choices: ImportChoices

    async def send(self, client: Client, room: RoomSettings) -> str:
        """Imports the list for the room's game, prints its warnings, and returns the deck's name."""
        imported = await client.import_deck(None, self.data, game=game_of(room.game).name, choices=self.choices)
        warn(imported.warnings)
        return imported.deck.name


def own_words(file: Path | None, deck: str, language: str, choices: ImportChoices) -> OwnWords | None:
    if not language.isascii():
        raise typer.BadParameter("give a tag such as en or pt-BR", param_hint="--language")
    choices.language = language
    if file is None:
        if choices.ByteSize():
            raise typer.BadParameter("the options that say how to read a list need --words")
        return None
    if deck:
        raise typer.BadParameter("give --deck or --words, not both")
    return OwnWords(read_sheet_file(file), choices)
