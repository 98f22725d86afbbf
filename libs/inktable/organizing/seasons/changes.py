"""The changes that a season's record can take. Each is safe to repeat."""

from collections.abc import Iterable, Sequence

from inktable.internal.v1.seasons_pb2 import SeasonRecord
from inktable.organizing.tournaments.draft import not_entrant
from inktable.protocol import limits
from inktable.protocol.fields import check_range, one_line
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.season_pb2 import ManageSeasonRequest, SeasonSettings, SeasonStanding


def mismatch(why: str, message: str) -> Refusal:
    return Refusal("SEASON_MISMATCH", message, why=why)


def too_many(most: int, what: str) -> Refusal:
    return Refusal("TOO_LARGE", f"A season may have {most} {what}.", why=f"season_{what}", max=most)


def set_settings(record: SeasonRecord, settings: SeasonSettings) -> None:
    title = one_line("title", settings.title, limits.TITLE_CHARS)
    check_range("best_results", settings.best_results, 0, limits.TOURNAMENTS_PER_SEASON)
    points, most, highest = list(settings.rank_points), limits.RANK_POINTS_LISTED, limits.HIGHEST_RANK_POINTS
    if len(points) > most or points != sorted(points, reverse=True) or max(points, default=0) > highest:
        raise invalid("rank_points", f"be at most {most} numbers up to {highest}, highest first")
    _check_privacy(settings, record.members)
    record.settings.CopyFrom(settings)
    record.settings.title = title


def add(record: SeasonRecord, member: SeasonRecord.Member) -> None:
    if member in record.members:
        return
    if any(each.game != member.game for each in record.members):
        raise mismatch("other_game", "A season's tournaments are all of one game.")
    _check_privacy(record.settings, [member])
    if len(record.members) >= limits.TOURNAMENTS_PER_SEASON:
        raise too_many(limits.TOURNAMENTS_PER_SEASON, "tournaments")
    record.members.append(member)
    record.members.sort(key=lambda each: (each.created_at_ms, each.tournament_id))


def remove(record: SeasonRecord, tournament_id: str) -> None:
    """The matches of its entrants are kept, for the case that it is added again."""
    for member in [each for each in record.members if each.tournament_id == tournament_id]:
        record.members.remove(member)


def matches_in(record: SeasonRecord) -> dict[str, str]:
    return {each.player_id: each.same_as_player_id for each in record.matches}


def match(
    record: SeasonRecord, asked: ManageSeasonRequest.Match, lines: Sequence[SeasonStanding], by_key: bool
) -> None:
    """Moves one entrant, and leaves the others of their line of the table together."""
    moved, own = asked.player_id, _line_of(lines, asked.player_id)
    if own.platform_user and (moved == own.player_id or not by_key):
        raise _users_results()
    target = _line_of(lines, asked.same_as_player_id) if asked.HasField("same_as_player_id") else None
    if target is not None and target is not own:
        if target.platform_user and not by_key:
            raise _users_results()
        tournament = next(each.tournament_index for each in own.entries if each.player_id == moved)
        if any(each.tournament_index == tournament for each in target.entries):
            raise mismatch("same_tournament", "Both are entrants of one tournament, so they are not one person.")
    matches = matches_in(record)
    staying = [each.player_id for each in own.entries if each.player_id != moved]
    heir = next((each for each in staying if not matches.get(each)), staying[0] if staying else "")
    if target is own and not staying:
        return
    for player_id in (each for each in staying if matches.get(each) == moved):
        matches[player_id] = "" if player_id == heir else heir
    if target is not None:
        matches[moved] = heir if target is own else target.player_id
    elif asked.apart:
        matches[moved] = ""
    else:
        matches.pop(moved, None)
    if len(matches) > limits.MATCHES_PER_SEASON:
        raise too_many(limits.MATCHES_PER_SEASON, "matches")
    del record.matches[:]
    record.matches.extend(SeasonRecord.Match(player_id=key, same_as_player_id=to) for key, to in matches.items())


def _line_of(lines: Iterable[SeasonStanding], player_id: str) -> SeasonStanding:
    for line in lines:
        if any(each.player_id == player_id for each in line.entries):
            return line
    raise not_entrant()


def _users_results() -> Refusal:
    return mismatch("platform_user", "A user's own results stay theirs, and only the platform's key gives them others.")


def _check_privacy(settings: SeasonSettings, members: Iterable[SeasonRecord.Member]) -> None:
    if not settings.private and any(each.private for each in members):
        raise mismatch("private_tournament", "A private tournament can only be in a private season.")
