"""Who drew each canvas and who played each round. A seat can change hands, so its last holder may have done neither."""

from dataclasses import dataclass, field

from inktable.domain.engine.table import drawer_of
from inktable.formats.archives.archive import Archive
from inktable.games.machine import GAME_MACHINE
from inktable.protocol.names import display_names
from inktable.v1.game_log_pb2 import GameState


@dataclass
class Credits:
    # Each canvas's drawer, by canvas id.
    drawers: dict[int, str] = field(default_factory=dict)
    # For each scored round, who played each seat, in order. For a seat that drew, they are its drawers.
    rounds: list[list[list[str]]] = field(default_factory=list)
    # By seat, its holders before the last.
    former: list[list[str]] = field(default_factory=list)


def credits_of(archive: Archive) -> Credits:
    """Gives people by their display names."""
    names = display_names({player.id: player.name for player in archive.players})
    found, state = Credits(), GameState()
    # By seat, the ids of those who have held it since the round's first canvas, and of those who have drawn for it.
    held: dict[int, list[str]] = {}
    drew: dict[int, list[str]] = {}

    def name(seat: int, player_id: str) -> str:
        return names.get(player_id) or f"Seat {seat}"

    for logged in (logged for commit in archive.commits for logged in commit.events):
        GAME_MACHINE.evolve(state, logged)
        event, seats = logged.event.table, state.public.table.seats
        if event.HasField("round_started"):
            held, drew = {}, {}
        for canvas in event.canvases_opened.canvases:
            held = held or {number: [seat.player_id] for number, seat in enumerate(seats)}
            drew.setdefault(canvas.pen_seat, []).append(player_id := drawer_of(state.public.table, canvas))
            found.drawers[canvas.id] = name(canvas.pen_seat, player_id)
        if held and event.HasField("seat_passed"):
            held[event.seat_passed.seat].append(event.seat_passed.player_id)
        if event.HasField("round_scored"):
            played = {number: [seat.player_id] for number, seat in enumerate(seats)} | held | drew
            found.rounds.append([[name(seat, each) for each in dict.fromkeys(ids)] for seat, ids in played.items()])
    seats = state.public.table.seats
    found.former = [[name(number, each) for each in seat.former_player_ids] for number, seat in enumerate(seats)]
    return found
