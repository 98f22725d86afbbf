"""Caches what a table lets each player see. Every change asks, and the table seldom changes."""

from inktable.domain.engine.table import visible_canvases
from inktable.v1.table_pb2 import Table


class TablePermissions:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._seats = {seat.player_id: None if seat.removed else number for number, seat in enumerate(table.seats[:])}
        self.player_ids = self._seats.keys()
        self._visible: dict[int | None, frozenset[int]] = {}
        self._is_all_visible = not any(canvas.side_only for canvas in table.canvases[:])

    def seat_of(self, player_id: str) -> int | None:
        return self._seats.get(player_id)

    def was_seated(self, player_id: str) -> bool:
        """Whether the player has a seat, or had one and was removed."""
        return player_id in self._seats

    def visible_to(self, seat: int | None) -> frozenset[int]:
        if self._is_all_visible:
            seat = None
        if seat not in self._visible:
            self._visible[seat] = visible_canvases(self.table, seat)
        return self._visible[seat]
