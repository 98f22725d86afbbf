"""Prints finished games page by page, so the table's columns have fixed widths."""

import json
import sys
from datetime import datetime

from google.protobuf.json_format import MessageToDict

from inktable.client import Client
from inktable.games.registry import GAMES
from inktable.v1.platform_pb2 import FinishedGame, ListFinishedGamesRequest, ListFinishedGamesResponse
from inktable.v1.table_pb2 import Outcome
from inktable_cli.common.output import counted, print_safely

_ROW = f"{{:<16}}  {{:<16}}  {{:<{max(map(len, GAMES))}}}  {{:<9}}  {{}}"


async def print_games(client: Client, request: ListFinishedGamesRequest, most: int, as_json: bool) -> None:
    printed = 0
    async for page in client.pages(request, ListFinishedGamesResponse):
        for game in page.games[: most - printed if most else None]:
            if not (printed or as_json):
                print_safely(_ROW.format("ENDED", "ID", "GAME", "OUTCOME", "PLAYERS AND SCORES (* WON)"))
            print_safely(_json(game) if as_json else _row(game))
            printed += 1
        if most and printed == most:
            break
    if not as_json:
        shown = f"{printed:,} of " if printed == most and 0 < most < page.total else ""
        print(shown + counted(page.total if shown else printed, "game"), file=sys.stderr)


def _json(game: FinishedGame) -> str:
    return json.dumps(MessageToDict(game, always_print_fields_with_no_presence=True))


def _row(game: FinishedGame) -> str:
    result = game.scoreboard
    names = [player.name or f"({player.id})" for player in game.players]
    sides = [
        " & ".join(names[seat] for seat in side.seats)
        + f" {side.score}{'*' if set(side.seats) & set(result.ending.winner_seats) else ''}"
        for side in result.sides
    ]
    notes = {
        "practice": result.practice,
        "tournament": result.tournament_id,
        "amended" if result.ending.standings else "voided": game.revision,
        "expired": game.expired,
    }
    return _ROW.format(
        f"{datetime.fromtimestamp(result.ended_at_ms / 1000):%Y-%m-%d %H:%M}",
        result.game_id,
        result.game,
        Outcome.Name(result.ending.outcome).removeprefix("OUTCOME_").lower().replace("_", " "),
        "  ".join([", ".join(sides), *(f"[{note}]" for note, applies in notes.items() if applies)]),
    ).replace("\n", " ")
