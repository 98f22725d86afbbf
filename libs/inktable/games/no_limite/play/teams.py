"""Who plays a round: whose turn it is, who draws, who rolls and who guesses."""

from collections.abc import Sequence

from inktable.domain.engine.draft import Draft
from inktable.games.no_limite.setup import FEWEST_TEAMS, SMALLEST_TEAM
from inktable.v1.no_limite_pb2 import NO_LIMITE_PHASE_ROLL, NoLimiteEvent
from inktable.v1.table_pb2 import Table


def enough(table: Table, seats: set[int]) -> bool:
    return len(_full_teams(table, seats)) >= FEWEST_TEAMS


def drawers_by_team(draft: Draft) -> dict[int, int]:
    return {draft.table.seats[seat].side: seat for seat in draft.state.public.no_limite.drawer_seats}


def any_plays_on(draft: Draft) -> bool:
    """Whether some team still has its drawer and a guesser. From ruleset 2, those who are only away count."""
    seats = draft.remaining if draft.table.ruleset_version > 1 else draft.present
    return any(_can_draw(draft.table, drawer, seats) for drawer in draft.state.public.no_limite.drawer_seats)


def _can_draw(table: Table, drawer: int, seats: set[int]) -> bool:
    """Whether these seats include the drawer, and a teammate who has seen no word."""
    team = table.sides[table.seats[drawer].side]
    return drawer in seats and bool(seats.intersection(team.seats).difference(table.muted_seats, [drawer]))


def line_up(draft: Draft, turn: int) -> None:
    """Chooses the turn's team, the drawers and the roller, before the roll.

    The turn skips a team with too few players present, and ALL PLAY includes every team that has enough.
    """
    table, public = draft.table, draft.state.public.no_limite
    full = _full_teams(table, draft.present)
    turn = next(team for team in _starting_at(range(len(table.sides)), turn) if team in full)
    all_play = table.sides[turn].score in public.all_play_spaces
    _announce(draft, turn, all_play, full if all_play else [turn])


def replace_absent_drawers(draft: Draft) -> None:
    """Replaces drawers who are away. After the roll, the turn and the playing teams no longer change."""
    public = draft.state.public.no_limite
    _announce(draft, public.turn, public.all_play, list(drawers_by_team(draft)))


def _announce(draft: Draft, turn: int, all_play: bool, teams: list[int]) -> None:
    public = draft.state.public.no_limite
    drawers = {team: _drawer(draft, team) for team in teams}
    seats, lead = list(drawers.values()), drawers[turn]
    roller = _roller(draft, lead)
    if (seats, lead, roller) != (list(public.drawer_seats), public.lead_seat, public.roller_seat):
        lined_up = NoLimiteEvent.LinedUp(
            turn=turn, all_play=all_play, drawer_seats=seats, lead_seat=lead, roller_seat=roller
        )
        draft.tell_all(NoLimiteEvent(lined_up=lined_up))


def _drawer(draft: Draft, team: int) -> int:
    """Returns the team's drawer. The current one stays while present, and also if nobody can take over."""
    current = drawers_by_team(draft).get(team)
    if current is not None and current in draft.present:
        return current
    rotation = _starting_at(draft.table.sides[team].seats, draft.state.hidden.no_limite.rotation[team])
    drawer = next((seat for seat in rotation if _can_draw(draft.table, seat, draft.present)), current)
    assert drawer is not None, "a short team was lined up"
    return drawer


def _roller(draft: Draft, lead: int) -> int:
    public, present = draft.state.public.no_limite, draft.present
    same_lead = bool(public.drawer_seats) and lead == public.lead_seat
    if public.phase != NO_LIMITE_PHASE_ROLL or (same_lead and public.roller_seat in present):
        return public.roller_seat
    team = list(draft.table.sides[draft.table.seats[lead].side].seats)
    return next(seat for seat in _starting_at(team, team.index(lead) + 1) if seat in present)


def _full_teams(table: Table, seats: set[int]) -> list[int]:
    """Returns the teams that have enough of these seats to play."""
    return [team for team, side in enumerate(table.sides) if len(seats.intersection(side.seats)) >= SMALLEST_TEAM]


def _starting_at(circle: Sequence[int], start: int) -> list[int]:
    return [circle[(start + step) % len(circle)] for step in range(len(circle))]
