"""Queries on a game's table, which is the only part of a game that the gateway reads.

The frequent ones loop over a slice of a repeated field, which is quicker than looping over the field.
"""

from collections.abc import Sequence

from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import GameSettings, PublicState
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.table_pb2 import GAME_STATUS_ENDED, GAME_STATUS_PLAYING, Canvas, Seat, Table


def game_not_found() -> Refusal:
    return Refusal("GAME_NOT_FOUND", "There is no such game.")


# The reasons with which a game that has no log is refused.
MISSING_GAME = ("GAME_NOT_FOUND", "GAME_EXPIRED")


def game_name(public: PublicState | GameSettings) -> str:
    """The game's name in decks, archives and scores: its field in the `oneof`, with hyphens."""
    return str(public.WhichOneof("game")).replace("_", "-")


def governs(actor: Actor, tournament_id: str) -> bool:
    """Whether the actor has an organizer's powers over this tournament and its rooms and games.

    An organizer whose token names no tournament has them everywhere.
    """
    return actor.authority == AUTHORITY_ORGANIZER and actor.tournament_id in ("", tournament_id)


def is_api_key(actor: Actor) -> bool:
    return actor.authority == AUTHORITY_ORGANIZER and not actor.tournament_id


def is_over(table: Table) -> bool:
    return table.status == GAME_STATUS_ENDED


def is_in_round(table: Table) -> bool:
    """Whether a round has started and is not yet scored, be the game paused or not."""
    return not is_over(table) and table.last_score.round < table.round


def seat_of(table: Table, player_id: str) -> int | None:
    """Returns the player's seat number, or None if they have no seat or were removed."""
    for number, seat in enumerate(table.seats[:]):
        if seat.player_id == player_id and not seat.removed:
            return number
    return None


def is_muted(table: Table, player_id: str) -> bool:
    """Whether the player may not chat. Leaving a seat does not lift its mute, since they still know the word."""
    return player_id in table.muted_player_ids or any(table.seats[n].player_id == player_id for n in table.muted_seats)


def holders_of(seats: Sequence[Seat]) -> list[str]:
    """The ids of a game's players by seat, and then of those who held a seat before them."""
    return [seat.player_id for seat in seats] + [player_id for seat in seats for player_id in seat.former_player_ids]


def drawer_of(table: Table, canvas: Canvas) -> str:
    return canvas.drawer_player_id or table.seats[canvas.pen_seat].player_id


def visible_canvases(table: Table, seat: int | None) -> frozenset[int]:
    def may_watch(canvas: Canvas) -> bool:
        if not canvas.side_only:
            return True
        if seat is None:
            return canvas.spectators_watch
        return table.seats[seat].side == table.seats[canvas.pen_seat].side

    return frozenset(canvas.id for canvas in table.canvases[:] if may_watch(canvas))


def check_pen(table: Table, seat: int | None, canvas_id: int) -> None:
    canvas = next((canvas for canvas in table.canvases if canvas.id == canvas_id), None)
    if canvas is not None and canvas.pen_seat != seat:
        raise Refusal("NOT_YOUR_PEN", f"Another seat draws on canvas {canvas_id}.")
    if canvas is None or not canvas.open or table.status != GAME_STATUS_PLAYING:
        raise Refusal("CANVAS_CLOSED", f"Canvas {canvas_id} is not open.")
