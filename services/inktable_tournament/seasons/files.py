"""A season's table as CSV, xlsx and JSON, and its players as a roster."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from google.protobuf.json_format import MessageToDict

from inktable.organizing.seasons.table import Table
from inktable.v1.season_pb2 import Season
from inktable_tournament.reports import cell
from inktable_tournament.workbooks import workbook


def table_csv(season: Season, table: Table, teams: bool) -> str:
    return _csv([cell(value) for value in row] for row in _rows(season, table, teams))


def table_xlsx(season: Season, table: Table, teams: bool) -> bytes:
    heading, *rows = _rows(season, table, teams)
    return workbook(heading, rows)


def _rows(season: Season, table: Table, teams: bool) -> list[list[Any]]:
    """The heading comes first. There is a column of points for each tournament."""
    columns = ["name", "points"] if teams else ["name", "club", "points", "rating", "games", "wins"]
    rows: list[list[Any]] = [["rank", *columns, *(each.title for each in season.tournaments)]]
    for line in table.teams if teams else table.players:
        points = {each.tournament_index: each.points for each in line.entries if each.rank}
        figures = [getattr(line, name) for name in columns]
        rows.append([line.rank or None, *figures, *map(points.get, range(len(season.tournaments)))])
    return rows


def table_json(season: Season, table: Table, teams: bool) -> str:
    fields = partial(MessageToDict, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
    standings = [fields(line) for line in (table.teams if teams else table.players)]
    return json.dumps({"season": fields(season), "standings": standings}) + "\n"


def roster_csv(season: Season, table: Table, teams: bool) -> str:
    """Those who have played are seeded by their rating."""
    lines = [line for line in table.players if line.name and not line.platform_user]
    lines.sort(key=lambda line: (not line.games, -line.rating))
    rows: list[list[Any]] = [["name", "club", "seed", "team"]]
    for seed, line in enumerate(lines, 1):
        rows.append([line.name, line.club, seed if line.games else None, table.latest_teams[line.player_id]])
    width = 4 if any(table.latest_teams.values()) else 3
    return _csv([cell(value) for value in row[:width]] for row in rows)


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    """Without the byte order mark, Excel garbles accents."""
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return "\ufeff" + text.getvalue()


WRITERS: dict[str, Callable[[Season, Table, bool], str | bytes]] = {
    "csv": table_csv,
    "xlsx": table_xlsx,
    "json": table_json,
    "roster": roster_csv,
}
