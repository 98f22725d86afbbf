"""A tournament's settings: their defaults and their ranges."""

from inktable.domain.engine.definition import GameDefinition
from inktable.games.registry import game_of
from inktable.organizing.rooms.games import with_room_defaults
from inktable.protocol import limits
from inktable.protocol.fields import check_range, one_line
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.tournament_state_pb2 import (
    TOURNAMENT_FORMAT_KNOCKOUT,
    TOURNAMENT_FORMAT_ROTATION,
    TOURNAMENT_FORMAT_SWISS,
    Tournament,
    TournamentSettings,
)

_DEFAULT_ROUNDS = 3
_MOST_PLACEMENT_POINTS = 1000
# A game is created only after its players have answered the call, so it need not wait long for them.
_LONGEST_WAIT_AT_TABLE_MS = 30_000


def game_played(tournament: Tournament) -> GameDefinition:
    return game_of(tournament.settings.room.game)


def has_teams(tournament: Tournament) -> bool:
    return game_played(tournament).tables.has_teams


def with_defaults(given: TournamentSettings) -> TournamentSettings:
    """Returns the settings with the defaults filled in. Refuses what is out of range."""
    settings = TournamentSettings()
    settings.CopyFrom(given)
    settings.title = one_line("title", given.title, limits.TITLE_CHARS)
    settings.room.CopyFrom(with_room_defaults(given.room))
    settings.room.listed = False
    game = game_of(settings.room.game)
    counts, sizes = game.tables.side_counts, game.tables.side_sizes
    settings.format = settings.format or TOURNAMENT_FORMAT_SWISS
    check_range("format", settings.format, TOURNAMENT_FORMAT_ROTATION, TOURNAMENT_FORMAT_KNOCKOUT)
    settings.table_size = settings.table_size or game.tables.usual_sides
    if settings.table_size not in counts:
        who = "teams" if game.tables.has_teams else "players"
        message = f"A table size of {settings.table_size} is impossible: {game.name} is for {counts[0]} to {counts[-1]}"
        raise Refusal("WRONG_PLAYER_COUNT", f"{message} {who}.", min=counts[0], max=counts[-1], field="table_size")
    game.tables.fit_sides(settings.room.game, settings.table_size)
    settings.team_size = settings.team_size or min(3, sizes[-1])
    check_range("team_size", settings.team_size, sizes[0], sizes[-1])
    check_range("rounds", settings.rounds, 0, limits.ROUNDS_PER_TOURNAMENT)
    if settings.cut:
        check_range("cut", settings.cut, counts[0], limits.ENTRANTS_PER_TOURNAMENT)
    if settings.format == TOURNAMENT_FORMAT_KNOCKOUT and (settings.rounds or settings.cut):
        raise invalid("rounds" if settings.rounds else "cut", "be left unset in a knockout")
    points = list(settings.placement_points)
    if (
        len(points) > counts[-1]
        or points != sorted(points, reverse=True)
        or (points or [0])[0] > _MOST_PLACEMENT_POINTS
    ):
        raise invalid(
            "placement_points", f"be at most {counts[-1]} numbers up to {_MOST_PLACEMENT_POINTS}, highest first"
        )
    return settings


def planned_rounds(tournament: Tournament, competitors: int) -> int:
    """Returns the number of rotation or Swiss rounds. By default, teams in a rotation play until all have met."""
    settings = tournament.settings
    if settings.rounds or settings.format != TOURNAMENT_FORMAT_ROTATION or not has_teams(tournament):
        return settings.rounds or _DEFAULT_ROUNDS
    met_each_round = min(settings.table_size, competitors) - 1
    needed = -(-(competitors - 1) // met_each_round) + (met_each_round == 1 and competitors % 2)
    return min(needed, limits.ROUNDS_PER_TOURNAMENT)


def table_settings(tournament: Tournament, sides: int) -> RoomSettings:
    room = RoomSettings()
    room.CopyFrom(tournament.settings.room)
    game_played(tournament).tables.fit_sides(room.game, sides)
    room.table.no_show_ms = min(room.table.no_show_ms, _LONGEST_WAIT_AT_TABLE_MS)
    return room
