"""Forms teams out of those who entered alone."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from inktable.organizing.tournaments.seating.field import snake
from inktable.protocol import limits
from inktable.protocol.fields import name_key

T = TypeVar("T")


def form_teams(people: Sequence[T], size: int) -> list[list[T]]:
    """Deals two or more people, best first, into even teams of about `size`. Four or more make at least two teams."""
    count = len(people)
    fewest, most = max(-(-count // limits.TEAM_SIZE), 2 if count >= 4 else 1), count // 2
    nearest = min(range(fewest, most + 1), key=lambda teams: abs(count / teams - size))
    teams: list[list[T]] = [[] for _ in range(nearest)]
    for person, team in zip(people, snake(count, nearest), strict=True):
        teams[team].append(person)
    return teams


def free_team_names(taken: Iterable[str]) -> Iterator[str]:
    keys = set(map(name_key, taken))
    return (f"Team {number}" for number in itertools.count(1) if f"team {number}" not in keys)


def club_of(clubs: Iterable[str]) -> str:
    """Returns a team's club, as a `name_key`: the commonest one among its players."""
    counts = Counter(name_key(club) for club in clubs if club)
    return max(counts, key=counts.__getitem__, default="")
