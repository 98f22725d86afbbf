"""Works out which entrants of a season's tournaments are one person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inktable.protocol.fields import name_key
from inktable.v1.tournament_state_pb2 import ATTENDANCE_REPLACED, Entrant, Tournament

# A roster tells namesakes apart as "Ana Silva (Rio)" or "Ana Silva (2)". A long club loses its middle.
_ENDING = re.compile(r"(.+) \((?:\d+|([^…]+?)(?:….*)?)\)")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")

# By an entrant's id: the entrant whom the organizer says they are, or "" if they are a player of their own.
Matches = Mapping[str, str]


class Entry(NamedTuple):
    # An index into the season's tournaments.
    tournament: int
    entrant: Entrant

    @property
    def is_current(self) -> bool:
        return self.entrant.attendance != ATTENDANCE_REPLACED


@dataclass
class SeasonPlayer:
    # That of an entrant who is not matched to another, so that matching anyone to it makes no cycle.
    id: str
    entries: list[Entry]
    doubtful: bool = False


def plain(name: str) -> str:
    """Returns a key that is equal for names that differ only in letter case, spacing or accents on Latin letters."""
    return _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", name_key(name)))


def players_of(tournaments: Sequence[Tournament], matches: Matches) -> list[SeasonPlayer]:
    """Takes the tournaments' views, oldest first. No player gets two places in one tournament."""
    entries = [Entry(index, entrant) for index, each in enumerate(tournaments) for entrant in each.entrants]
    by_name, doubtful = _match_by_name([each for each in entries if not each.entrant.platform_user], matches)
    known = {each.entrant.player_id for each in entries}
    players: dict[str, SeasonPlayer] = {}
    places: set[tuple[str, int]] = set()
    # Those whose id a player has go first, so that a clash never sends one of them away.
    roots = {each: _followed(each, matches, known) for each in known}
    roots = {each: by_name.get(root, root) for each, root in roots.items()}
    for entry in sorted(entries, key=lambda each: roots[each.entrant.player_id] != each.entrant.player_id):
        own_id = entry.entrant.player_id
        clashes = entry.is_current and (roots[own_id], entry.tournament) in places
        player_id = own_id if clashes else roots[own_id]
        player = players.setdefault(player_id, SeasonPlayer(player_id, []))
        player.entries.append(entry)
        player.doubtful |= clashes or own_id in doubtful
        if entry.is_current:
            places.add((player_id, entry.tournament))
    for player in players.values():
        player.entries.sort(key=lambda each: (each.tournament, each.is_current))
    return list(players.values())


def _followed(player_id: str, matches: Matches, known: set[str]) -> str:
    """Follows the organizer's matches to their end. Two changes at once could have made a cycle."""
    seen = {player_id}
    while (same_as := matches.get(player_id, "")) in known and same_as not in seen:
        seen.add(player_id := same_as)
    return player_id


def _match_by_name(entries: Iterable[Entry], matches: Matches) -> tuple[dict[str, str], set[str]]:
    """Maps each entrant to the first with their name, and lists those whose match is in doubt."""
    bearers: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.entrant.name:  # An erased entrant is nobody else.
            bearers[_bare_name(entry.entrant)].append(entry)
    firsts, doubtful = dict[str, str](), set[str]()
    for alike in bearers.values():
        groups = _split_namesakes(alike)
        for group in groups:
            free = [each.entrant for each in group if each.entrant.player_id not in matches]
            firsts |= {each.player_id: free[0].player_id for each in free}
            if len(groups) > 1 or len({plain(each.club) for each in free if each.club}) > 1:
                doubtful.update(each.player_id for each in free)
    return firsts, doubtful


def _split_namesakes(alike: list[Entry]) -> list[list[Entry]]:
    """If one tournament has the name twice, its bearers are told apart by club, and then by how it is written."""
    groups = [alike]
    for key, field in ((plain, "club"), (name_key, "name")):
        finer: defaultdict[tuple[int, str], list[Entry]] = defaultdict(list)
        for number, group in enumerate(groups):
            is_shared = max(Counter(each.tournament for each in group if each.is_current).values(), default=0) > 1
            for entry in group:
                finer[number, key(getattr(entry.entrant, field)) if is_shared else ""].append(entry)
        groups = list(finer.values())
    return groups


def _bare_name(entrant: Entrant) -> str:
    found = _ENDING.fullmatch(entrant.name)
    # An exported roster has an apostrophe before a name that a spreadsheet would take for a formula.
    return plain(found[1] if found and entrant.club.startswith(found[2] or "") else entrant.name).removeprefix("'")
