"""Gives each person of a roster a name that fits a table and is nobody else's."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import NamedTuple

from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE, Place
from inktable.protocol import limits
from inktable.protocol.fields import name_key

_CLUB_IN_NAME_CHARS = 12


class Person(NamedTuple):
    """One entry of a roster. A missing team or club is "", and a missing seed is 0."""

    name: str
    team: str
    seed: int
    club: str
    place: Place = WHOLE_FILE
    # The name as the roster gave it.
    full_name: str = ""


def tell_apart(
    people: Sequence[Person], grid: Grid, known: Sequence[Person] = (), stored: Callable[[str], str] = str
) -> list[Person]:
    """Returns those who are not `known` already. `stored` gives a text as it would be stored, with words masked."""
    people = [person._replace(club=_elided(person.club, limits.CLUB_CHARS)) for person in people]
    people = _newcomers(people, grid, known, stored)
    bearers = Counter(name_key(stored(person.full_name)) for person in people)
    bearers.update(name_key(person.full_name) for person in known)
    clubs = Counter((name_key(person.full_name), name_key(person.club)) for person in [*known, *people])
    taken, teams, named = {name_key(person.name) for person in known}, dict[str, str](), []
    for person in people:
        text, place = person.full_name, person.place
        is_shared = bearers[name_key(stored(text))] > 1
        by_club = is_shared and person.club and clubs[name_key(text), name_key(person.club)] == 1
        first = f" ({_elided(person.club, _CLUB_IN_NAME_CHARS)})" if by_club else ""
        endings = chain([first], (f" ({number})" for number in count(2)))
        options = (_shortened(text, limits.NAME_CHARS - len(ending)) + ending for ending in endings)
        name = next(option for option in options if name_key(stored(option)) not in taken)
        taken.add(name_key(stored(name)))
        if name != text:
            grid.warnings.add("NAMESAKE" if is_shared else "NAME_SHORTENED", place, text=text, name=name)
        if (team := _elided(person.team, limits.NAME_CHARS)) != person.team:
            grid.warnings.add_once("NAME_SHORTENED", place._replace(column=0), text=person.team, name=team)
        if teams.setdefault(name_key(team), name_key(person.team)) != name_key(person.team):
            # Two teams would become one.
            grid.warnings.add("TEXT_TOO_LONG", place, blocks=True, text=person.team, max=limits.NAME_CHARS)
        grid.count_entry(place, name)
        named.append(person._replace(name=name, team=team))
    return named


def _newcomers(
    people: Sequence[Person], grid: Grid, known: Sequence[Person], stored: Callable[[str], str]
) -> list[Person]:
    """Each known person stands for one row: one with their name and club, or else one where either has no club."""
    unmatched: dict[str, list[str]] = {}
    for person in known:
        unmatched.setdefault(name_key(person.full_name), []).append(name_key(person.club))
    repeated = set()
    for is_strict in (True, False):
        for person in (each for each in people if each.place not in repeated):
            clubs, club = unmatched.get(name_key(stored(person.full_name)), []), name_key(stored(person.club))
            if fitting := [each for each in clubs if each == club or not (is_strict or (each and club))]:
                clubs.remove(fitting[0])
                repeated.add(person.place)
                grid.warnings.add("ALREADY_ENTERED", person.place, text=person.full_name)
    return [person for person in people if person.place not in repeated]


def _shortened(name: str, most_chars: int) -> str:
    """Drops middle names, the last of them first."""
    words = name.split()
    while len(words) > 2 and len(" ".join(words)) > most_chars:
        del words[-2]
        # A particle, such as "dos" or "van", goes with the name that followed it.
        while len(words) > 2 and words[-2].islower() and not name.islower():
            del words[-2]
    return _elided(" ".join(words), most_chars)


def _elided(text: str, most_chars: int) -> str:
    """Cuts from the middle, since teams and clubs often differ only at the end."""
    tail = most_chars // 3
    return text if len(text) <= most_chars else f"{text[: most_chars - tail - 1].rstrip()}…{text[-tail:].lstrip()}"
