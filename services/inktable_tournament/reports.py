"""The standings as CSV, JSON and xlsx."""

import csv
import io
import json
import re
from datetime import UTC, datetime
from typing import Any

from inktable.v1.tournament_state_pb2 import ATTENDANCE_REPLACED, Tournament, TournamentStatus

_COLUMNS = [
    *("rank", "name", "points", "margin", "opponents_strength", "seed", "games", "byes"),
    *("knockout_round", "disqualified", "players", "clubs", "withdrawn"),
]
_WIDEST_COLUMN_PX = 400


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


def standings_xlsx(view: Tournament) -> bytes:
    return workbook(_COLUMNS, [[_flat(row[name]) for name in _COLUMNS] for row in _rows(view)])


def workbook(heading: list[str], rows: list[list[Any]]) -> bytes:
    """A table as a workbook. Its cells are typed, so they read the same in any locale, and none is a formula."""
    import xlsxwriter  # Few servers ever need it, so it takes no memory until then.

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # With no date of its own, the same table is the same file at every replica.
        book.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
        sheet = book.add_worksheet("Standings")
        text, decimal = book.add_format({"num_format": "@"}), book.add_format({"num_format": "0.00"})
        bold = book.add_format({"num_format": "@", "bold": True})
        for number, row in enumerate([heading, *rows]):
            style = text if number else bold
            for column, value in enumerate(row):
                if isinstance(value, int | float):
                    sheet.write_number(number, column, value, decimal if isinstance(value, float) else None)
                elif value and value.startswith("<r>"):
                    # XlsxWriter would take such a string for its own markup, and leave it unescaped.
                    sheet.write_rich_string(number, column, value[:1], value[1:2], value[2:], style)
                elif value:
                    sheet.write_string(number, column, value, style)
        sheet.freeze_panes(1, 2)
        sheet.autofit(_WIDEST_COLUMN_PX)
    return file.getvalue()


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
