"""The demo's output: at a terminal a line for each game that updates in place, and elsewhere a line for each round."""

import time
from collections.abc import Sequence
from typing import Self

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn

from inktable.client import Live
from inktable.v1.game_pb2 import View
from inktable.v1.player_pb2 import Player
from inktable.v1.table_pb2 import Outcome, Pawn, Side


class ProgressDisplay:
    def __init__(self, games: int) -> None:
        self._games = games
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.stop()

    async def follow(self, number: int, live: Live) -> None:
        line, scored = self._progress.add_task(f"Game {number}"), 0
        try:
            async for view in live.views():
                table = view.public.table
                scores = ", ".join(f"{_name(side, live.players)} {side.score}" for side in table.sides)
                self._progress.update(line, description=f"Game {number}, round {table.round}: {scores}")
                if table.last_score.round > scored and self._progress.disable:
                    scored = table.last_score.round
                    self._console.print(f"Game {number}, after round {scored}: {scores}")
        finally:
            self._progress.remove_task(line)

    def show_result(self, number: int, view: View, players: Sequence[Player]) -> None:
        table = view.public.table
        outcome = Outcome.Name(table.ending.outcome).removeprefix("OUTCOME_").lower().replace("_", " ")
        self._console.print(f"Game {number} ({view.game_id}) {outcome} after {table.round} rounds", style="bold")
        for standing in table.ending.standings:
            side, won = table.sides[standing.side], standing.place == 1
            line = f"  {standing.place}. {_name(side, players):<9}{side.score:>4}{'  wins' if won else ''}"
            self._console.print(line, style="green" if won else None)

    def show_failure(self, number: int, cause: str) -> None:
        self._console.print(f"Game {number} failed: {cause}", style="red")

    def sum_up(self, won: int) -> None:
        self._console.print(f"{won} of {self._games} played to a winner, in {time.monotonic() - self._started:.1f} s")


def _name(side: Side, players: Sequence[Player]) -> str:
    return Pawn.Name(side.pawn).removeprefix("PAWN_").title() if side.pawn else players[side.seats[0]].name
