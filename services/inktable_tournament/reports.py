"""The standings as CSV, JSON and a workbook's cells."""

import csv
import io
import json
import re
from typing import Any

from inktable.v1.tournament_state_pb2 import ATTENDANCE_REPLACED, Tournament, TournamentStatus

_COLUMNS = [
    *("rank", "name", "points", "margin", "opponents_strength", "seed", "games", "byes"),
    *("knockout_round", "disqualified", "players", "clubs", "withdrawn"),
]


def standings_json(view: Tournament) -> str:
    report = {
        "tournament_id": view.id,
        "title": view.settings.title,
        "status": TournamentStatus.Name(view.status).removeprefix("TOURNAMENT_STATUS_").lower(),
        "standings": _rows(view),
    }
    return json.dumps(report, indent=2) + "\n"


def standings_csv(view: Tournament) -> str:
    """The standings as CSV, with a byte order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    writer.writerows([cell(row[column]) for column in _COLUMNS] for row in _rows(view))
    return "\ufeff" + text.getvalue()


def standings_cells(view: Tournament) -> tuple[list[str], list[list[Any]]]:
    """Returns the heading and the rows."""
    return _COLUMNS, [[_flat(row[name]) for name in _COLUMNS] for row in _rows(view)]


def _rows(view: Tournament) -> list[dict[str, Any]]:
    rows: dict[int, dict[str, Any]] = {
        line.competitor: {name: getattr(line, name) for name in _COLUMNS[:9]}
        | {"rank": line.rank or None, "disqualified": not line.rank, "players": [], "clubs": [], "game_ids": []}
        | {"withdrawn": view.competitors[line.competitor - 1].withdrawn}
        for line in view.standings
    }
    for entrant in view.entrants:
        if entrant.competitor and entrant.attendance != ATTENDANCE_REPLACED:
            row = rows[entrant.competitor]
            row["players"].append(entrant.name)
            row["clubs"] += [entrant.club] if entrant.club and entrant.club not in row["clubs"] else []
    for table in (table for played in view.rounds for table in played.tables if table.results):
        for competitor in table.competitors:
            rows[competitor]["game_ids"].append(table.games[-1].game_id)
    return list(rows.values())


def _flat(value: Any) -> Any:
    match value:
        case list():
            return ", ".join(value)
        case bool():
            return "yes" if value else ""
    return value


def cell(value: Any) -> Any:
    match value := _flat(value):
        case float():
            return round(value, 4) or 0.0  # Never -0.0.
        case str():
            # Escape what a spreadsheet would run as a formula. Where its separator is ";", a new cell starts after each
            # one.
            return re.sub(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", value)
    return value
