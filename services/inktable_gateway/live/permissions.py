"""Caches what a table lets each player see. Every change asks, and the table seldom changes."""

from inktable.domain.engine.table import holders_of, visible_canvases
from inktable.v1.table_pb2 import Table


class TablePermissions:
    def __init__(self, table: Table) -> None:
        self.table = table
        seats = table.seats[:]
        self.holder_ids = holders_of(seats)
        self._seats: dict[str, int | None] = dict.fromkeys(self.holder_ids)
        self._seats |= {seat.player_id: number for number, seat in enumerate(seats) if not seat.removed}
        self.player_ids = self._seats.keys()
        self._visible: dict[int | None, frozenset[int]] = {}
        self._is_all_visible = not any(canvas.side_only for canvas in table.canvases[:])

    def seat_of(self, player_id: str) -> int | None:
        return self._seats.get(player_id)

    def was_seated(self, player_id: str) -> bool:
        """Whether the player has a seat, or had one."""
        return player_id in self._seats

    def visible_to(self, seat: int | None) -> frozenset[int]:
        if self._is_all_visible:
            seat = None
        if seat not in self._visible:
            self._visible[seat] = visible_canvases(self.table, seat)
        return self._visible[seat]
