"""The score sheet: what an arbiter needs to check a game by hand."""

from typing import Any

from inktable.domain.engine.table import game_name
from inktable.formats.archives.archive import Archive
from inktable.formats.archives.credits import Credits, credits_of
from inktable.formats.archives.playback import final_state, playing_back
from inktable.formats.archives.withheld import describe_withheld
from inktable.games.registry import pinned_rules
from inktable.protocol.names import display_names
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.table_pb2 import Outcome

PRACTICE_NOTE = "This is a practice game: its player chose the seed, and the opponents were scripted."


def score_sheet(archive: Archive) -> tuple[dict[str, Any], list[str]]:
    """Returns the sheet as plain JSON and as lines of text. `totals` and `winners` are by side: a seat or a team."""
    with playing_back():
        state = final_state(archive)
        sheet = _sheet(archive, state)
        if any(seat.former_player_ids for seat in state.public.table.seats):
            _add_substitutions(sheet, credits_of(archive))
        lines = _lines(sheet, state)
    if notes := describe_withheld(withheld := archive.header.withheld):
        sheet["withheld"] = {"canvas_ids": list(withheld.canvas_ids), "guess_ids": list(withheld.guess_ids)}
        lines += ["", *notes]
    if state.public.table.practice:
        sheet["practice"] = True
        lines.insert(1, PRACTICE_NOTE)
    return sheet, lines


def _sheet(archive: Archive, state: GameState) -> dict[str, Any]:
    table = state.public.table
    names = display_names({player.id: player.name for player in archive.players})
    return {
        "game": game_name(state.public),
        "game_id": archive.header.game_id,
        "players": [names.get(seat.player_id) or f"Seat {number}" for number, seat in enumerate(table.seats)],
        "removed": [number for number, seat in enumerate(table.seats) if seat.removed],
        "outcome": Outcome.Name(table.ending.outcome).removeprefix("OUTCOME_").lower(),
        "totals": [side.score for side in table.sides],
        "winners": sorted({table.seats[seat].side for seat in table.ending.winner_seats}),
        **({"team_names": archive.team_names} if len(archive.team_names) == len(table.sides) else {}),
        **pinned_rules(state.public).sheet(archive.commits),
    }


def _add_substitutions(sheet: dict[str, Any], credited: Credits) -> None:
    sheet["former_players"] = credited.former
    for played, seats in zip(sheet["rounds"], credited.rounds, strict=True):
        played["players"] = [" / ".join(names) for names in seats]


def _lines(sheet: dict[str, Any], state: GameState) -> list[str]:
    lines = [f"{sheet['game']} {sheet['game_id']}: {sheet['outcome'].replace('_', ' ')}"]
    for number, played in enumerate(sheet["rounds"], 1):
        as_played = sheet | {"players": played.get("players", sheet["players"])}
        described = pinned_rules(state.public).describe_round(as_played, played)
        lines += ["", f"Round {number}", *(f"  {line}" for line in described)]
    lines += ["", "Totals"]
    for number, side in enumerate(state.public.table.sides):
        names = ", ".join(sheet["players"][seat] for seat in side.seats)
        if "team_names" in sheet:
            names = f"{sheet['team_names'][number]}: {names}"
        lines.append(f"  {side.score:3}  {names}{'  (wins)' if number in sheet['winners'] else ''}")
    for name, former in zip(sheet["players"], sheet.get("former_players", ()), strict=False):
        if former:
            lines.append(f"  {name}'s seat was also held by {', '.join(former)}")
    return lines
