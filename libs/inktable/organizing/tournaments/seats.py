"""Seats the next round, and changes its seating until it starts."""

from dataclasses import replace

from inktable.organizing.tournaments import people, seating
from inktable.organizing.tournaments.draft import TournamentDraft, still_playing, wrong_stage
from inktable.organizing.tournaments.seating import Field, Seating
from inktable.organizing.tournaments.settings import game_played, has_teams, planned_rounds
from inktable.organizing.tournaments.stages import Stage, field_of, latest_round, next_stage, round_in_play, seating_of
from inktable.organizing.tournaments.standings import Standings
from inktable.protocol.fields import check_range
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.tournament_pb2 import TournamentAction
from inktable.v1.tournament_state_pb2 import (
    ROUND_STATUS_SEATED,
    TOURNAMENT_FORMAT_ROTATION,
    RoundStatus,
    Tournament,
    TournamentRound,
    TournamentTable,
)


def round_of(number: int, knockout: bool, seats: Seating) -> TournamentRound:
    tables = [TournamentTable(competitors=table) for table in seats.tables]
    return TournamentRound(number=number, status=ROUND_STATUS_SEATED, knockout=knockout, tables=tables, byes=seats.byes)


def reseated(played: TournamentRound, seats: Seating, status: RoundStatus.ValueType) -> TournamentRound:
    """Returns the round with a seating that still has the arbiters' moves in it."""
    changed = round_of(played.number, played.knockout, seats)
    changed.status, changed.has_moves = status, played.has_moves
    return changed


def knockout_with(played: TournamentRound, field: Field) -> TournamentRound:
    """Returns a knockout round for a field that has changed. It is seated anew, unless arbiters have moved someone."""
    seats = seating.knockout(field)
    if played.has_moves:
        # The bracket says how many byes are left. Those who lose theirs meet the newcomers.
        byes = [each for each in field.competitors if each in played.byes][: len(seats.byes)]
        playing = replace(field, competitors=[each for each in field.competitors if each not in byes])
        repaired = seating.repair(Seating(seating_of(played).tables, []), playing)
        if repaired.tables:
            return reseated(played, Seating(repaired.tables, byes + repaired.byes), played.status)
    anew = round_of(played.number, True, seats)
    anew.status = played.status
    return anew


def seat(draft: TournamentDraft, number: int) -> None:
    tournament = draft.tournament
    if (in_play := round_in_play(tournament)) is not None:
        raise still_playing(in_play.number)
    people.assign_teams(draft)
    if (stage := next_stage(tournament, Standings(tournament))) is None:
        raise wrong_stage("all_played", "The last round has been played.")
    if number != stage.number:
        raise wrong_stage(
            "not_next_round", f"The next round is round {stage.number}, not {number}.", round=stage.number
        )
    people.check_no_team_of_one(draft)
    if (count := len(stage.competitors)) < (fewest := game_played(tournament).tables.side_counts[0]):
        who = "teams" if has_teams(tournament) else "entrants"
        hint = " Only those who have checked in count." if tournament.settings.check_in else ""
        message = f"Too few {who}: a round needs at least {fewest}, and {count} can be seated.{hint}"
        check_in = "true" if tournament.settings.check_in else "false"
        raise Refusal("WRONG_PLAYER_COUNT", message, why=f"too_few_{who}", min=fewest, found=count, check_in=check_in)
    _seat_afresh(draft, stage)


def seated_stage(tournament: Tournament) -> Stage | None:
    """Returns the up-to-date stage of the round that is seated but not started, or None if there is no such round."""
    if latest_round(tournament, ROUND_STATUS_SEATED) is None or round_in_play(tournament):
        return None
    return next_stage(tournament, Standings(tournament))


def update_seating(draft: TournamentDraft, before: Stage | None) -> None:
    """Updates a seated round after the roster or the standings change, keeping its seating where it can."""
    tournament = draft.tournament
    if (seated := latest_round(tournament, ROUND_STATUS_SEATED)) is None:
        return
    people.assign_teams(draft)
    now, fewest = seated_stage(tournament), game_played(tournament).tables.side_counts[0]
    if before is None or now is None or now.knockout != before.knockout or len(now.competitors) < fewest:
        draft.add(unseated={})
        return
    both = set(now.competitors) & set(before.competitors)
    reordered = [each for each in now.competitors if each in both] != [c for c in before.competitors if c in both]
    if reordered and (now.knockout or tournament.settings.format != TOURNAMENT_FORMAT_ROTATION):
        _seat_afresh(draft, now)
    elif now != before and now.knockout:
        draft.add(round_set=knockout_with(seated, field_of(tournament, now.competitors, now.number)))
    elif set(now.competitors) != everyone_in(seated):
        repaired = seating.repair(seating_of(seated), field_of(tournament, now.competitors, now.number))
        draft.add(round_set=reseated(seated, repaired, ROUND_STATUS_SEATED))


def move(draft: TournamentDraft, change: TournamentAction.Move) -> None:
    if (seated := latest_round(draft.tournament, ROUND_STATUS_SEATED)) is None:
        raise wrong_stage("not_seated", "People can be moved once a round is seated, and until it starts.")
    seats = seating_of(seated)
    place = _place_of(seats, change.competitor, "competitor")
    if change.HasField("swap_with_competitor"):
        other = _place_of(seats, change.swap_with_competitor, "swap_with_competitor")
        here, there = place.index(change.competitor), other.index(change.swap_with_competitor)
        place[here], other[there] = other[there], place[here]
    else:
        check_range("table", change.table, 1, len(seats.tables))
        place.remove(change.competitor)
        seats.tables[change.table - 1].append(change.competitor)
        sizes, most = [len(table) for table in seats.tables], draft.tournament.settings.table_size
        if max(sizes) > min(most, min(sizes) + 1) or min(sizes) < game_played(draft.tournament).tables.side_counts[0]:
            message = "That would leave a table too large or too small. Swap two instead."
            raise Refusal("WRONG_PLAYER_COUNT", message, why="uneven_tables")
    moved = round_of(seated.number, seated.knockout, seats)
    moved.has_moves = True
    draft.add(round_set=moved)


def _seat_afresh(draft: TournamentDraft, stage: Stage) -> None:
    field = field_of(draft.tournament, stage.competitors, stage.number)
    if stage.knockout:
        seats = seating.knockout(field)
    elif draft.tournament.settings.format == TOURNAMENT_FORMAT_ROTATION:
        seats = _rotation(draft, field, stage.number)
    else:
        seats = seating.swiss(field)
    draft.add(round_set=round_of(stage.number, stage.knockout, seats))


def _rotation(draft: TournamentDraft, field: Field, number: int) -> Seating:
    """Returns one round of a rotation. The remaining rounds are planned together, and anew if the field changes."""
    for planned in draft.state.planned:
        if planned.number == number and everyone_in(planned) == set(field.competitors):
            return seating_of(planned)
    plan = draft.context.rotation(field, planned_rounds(draft.tournament, len(field.competitors)) - number + 1)
    draft.add(planned={"rounds": [round_of(later, False, seats) for later, seats in enumerate(plan, number)]})
    return plan[0]


def everyone_in(seated: TournamentRound) -> set[int]:
    return {*seated.byes, *(competitor for table in seated.tables for competitor in table.competitors)}


def _place_of(seats: Seating, competitor: int, field: str) -> list[int]:
    if (place := next((place for place in [*seats.tables, seats.byes] if competitor in place), None)) is None:
        raise invalid(field, "name a competitor who is in this round", why="not_in_round")
    return place
