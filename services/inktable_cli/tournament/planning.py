"""`inktable tournament plan`: seats a rotation from a roster, with no server."""

import json
from pathlib import Path
from typing import NamedTuple

from inktable.domain.engine.definition import TableShape
from inktable.formats.rosters.naming import Person, tell_apart
from inktable.formats.rosters.reading import read_people, read_roster
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import SheetError, quoted
from inktable.games.registry import GAMES, first_game_with_teams
from inktable.infra.runtime.errors import StartupError
from inktable.organizing.tournaments.seating import Field, Seating, repeats, rotation
from inktable.organizing.tournaments.teams import club_of, form_teams, free_team_names
from inktable.protocol import fields, limits
from inktable.v1.preview_pb2 import ImportChoices, RowRange
from inktable_cli.common.files import read_sheet_file
from inktable_cli.common.importing import print_preview
from inktable_cli.common.output import counted, warn


class _Side(NamedTuple):
    """A player, or a team."""

    name: str
    members: list[Person]


def print_roster(roster: Path, choices: ImportChoices, as_json: bool) -> None:
    grid = Grid(choices)
    tell_apart(read_people(read_sheet_file(roster), grid), grid)
    print_preview(grid.preview(RowRange()), "entrant", as_json)


def print_plan(
    roster: Path, choices: ImportChoices, rounds: int, table_size: int, game: str, team_size: int, as_json: bool
) -> None:
    shape = GAMES[game].tables
    has_teams = shape.has_teams
    fewest, noun = shape.side_counts[0], "team" if has_teams else "player"
    _check_option("--rounds", rounds, range(1, limits.ROUNDS_PER_TOURNAMENT + 1), "a tournament has {} rounds")
    _check_option("--table-size", table_size, shape.side_counts, f"a table of {game} seats {{}} {noun}s")
    if has_teams:
        _check_option("--team-size", team_size, shape.side_sizes, "a team has {} players")
    try:
        people, warnings = read_roster(read_sheet_file(roster), choices)
        sides = _teams(people, team_size, shape) if has_teams else [_Side(each.name, [each]) for each in people]
    except SheetError as error:
        raise StartupError(f"cannot plan {roster}: {error}") from None
    if len(sides) < fewest:
        has = counted(len(sides), noun)
        raise StartupError(f"cannot plan {roster}: too few entrants: it has {has}, and a table needs {fewest}")
    if not has_teams and any(person.team for person in people):
        team_game = first_game_with_teams().name
        warnings.append(f"{game} has no teams, so the roster's are left out; --game {team_game} seats them")
    warn(warnings)
    side_of = dict(enumerate(sides, start=1))
    clubs = {number: club_of(member.club for member in side.members) for number, side in side_of.items()}
    plan = rotation(Field(list(side_of), fewest, table_size, clubs, []), rounds)
    names = {number: side.name for number, side in side_of.items()}
    teams = {side.name: [member.name for member in side.members] for side in sides if has_teams}
    print(_as_json(plan, names, teams) if as_json else _as_text(plan, names, teams))


def _check_option(flag: str, value: int, legal: range, rule: str) -> None:
    if value not in legal:
        what = flag.removeprefix("--").replace("-", " ").replace("rounds", "number of rounds")
        raise StartupError(f"{flag} {value} is an impossible {what}: {rule.format(f'{legal[0]} to {legal[-1]}')}")


def _teams(people: list[Person], size: int, shape: TableShape) -> list[_Side]:
    """The teams that the roster names, followed by teams formed from everyone else."""
    named: dict[str, _Side] = {}
    for person in people:
        if person.team:
            named.setdefault(fields.name_key(person.team), _Side(person.team, [])).members.append(person)
    for name, members in named.values():
        if len(members) not in shape.side_sizes:
            needs = f"{shape.side_sizes[0]} to {shape.side_sizes[-1]}"
            has = counted(len(members), "player")
            raise SheetError(members[0].place, f"the team {quoted(name)} has {has}, and a team needs {needs}")
    alone = sorted((each for each in people if not each.team), key=lambda each: (not each.seed, each.seed))
    if len(alone) == 1:
        raise SheetError(alone[0].place, f"{quoted(alone[0].name)} would be a team of one; give them a team")
    return [*named.values(), *map(_Side, free_team_names(named), form_teams(alone, size) if alone else [])]


def _as_json(plan: list[Seating], names: dict[int, str], teams: dict[str, list[str]]) -> str:
    rounds = [[[names[each] for each in table] for table in seating.tables] for seating in plan]
    byes = [[names[each] for each in seating.byes] for seating in plan]
    return json.dumps(
        {"rounds": rounds, "repeats": repeats(plan)}
        | ({"byes": byes} if any(byes) else {})
        | ({"teams": teams} if teams else {})
    )


def _as_text(plan: list[Seating], names: dict[int, str], teams: dict[str, list[str]]) -> str:
    lines = ["Teams", *(f"  {team}: {_listed(members)}" for team, members in teams.items()), ""] if teams else []
    for number, seating in enumerate(plan, start=1):
        lines.append(f"Round {number}")
        rows = [(f"Table {index}", table) for index, table in enumerate(seating.tables, start=1)]
        rows += [("Bye", seating.byes)] if seating.byes else []
        lines += [*(f"  {label}: {_listed([names[each] for each in row])}" for label, row in rows), ""]
    return "\n".join([*lines, counted(repeats(plan), "repeated meeting")])


def _listed(names: list[str]) -> str:
    """Joins names with commas.

    They are safe to print, because the roster's reader lets no control character through.
    """
    return ", ".join(f'"{name}"' if "," in name else name for name in names)
