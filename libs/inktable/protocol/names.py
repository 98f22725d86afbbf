"""Which names are refused as blank, and how names that look alike are told apart.

The TypeScript SDK's `names.ts` has the same rules, and `vectors/names.json` holds both to them.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from inktable.protocol import limits
from inktable.protocol.fields import one_line
from inktable.protocol.refusal import invalid
from inktable.v1.room_pb2 import Room

_INVISIBLE = re.compile(
    # Unicode's Default_Ignorable_Code_Point, which `unicodedata` lacks.
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
    # Symbols and letters that are drawn blank: in Braille, for a missing object, in hieroglyphs and in music.
    "\u2800\ufffc\U00013441\U00013442\U0001d159]"
)
_MOST_DIGITS = 6


def is_blank(name: str) -> bool:
    """Whether the name has only spaces, controls, invisible characters, and marks with no letter to sit on."""
    return all(unicodedata.category(char)[0] in "CMZ" for char in _INVISIBLE.sub("", name))


def checked_name(field: str, name: str) -> str:
    """Checks a name that is being given, and returns it trimmed. A stored one is never checked again."""
    if is_blank(name):
        most = limits.NAME_CHARS
        raise invalid(field, f"be 1 to {most} characters, of which at least one is visible", min=1, max=most)
    return one_line(field, name, limits.NAME_CHARS)


def display_names(names: Mapping[str, str]) -> dict[str, str]:
    """Takes names by player id, and adds a number to those that look alike: "Robin #27" and "robin #83".

    The number derives from the id, so it is the same on every screen, whoever comes or goes. An empty name stays empty.
    """
    shown, digits = dict(names), dict.fromkeys(names, 0)
    while True:
        by_look = defaultdict(list)
        for player_id, name in shown.items():
            by_look[_look_of(name)].append(player_id)
        lengthened = []
        for look, alike in by_look.items():
            if look and len(alike) > 1 and (fewest := min(digits[each] for each in alike)) < _MOST_DIGITS:
                # Someone who copies another's name and number gets a number too, and the other's stays.
                lengthened += [each for each in alike if digits[each] == fewest]
        if not lengthened:
            return shown
        for player_id in lengthened:
            digits[player_id] += 2
            shown[player_id] = f"{names[player_id]} #{_number_of(player_id)[: digits[player_id]]}"


def tell_members_apart(room: Room) -> None:
    """Sets each member's `display_name`, once all have their names."""
    shown = display_names({member.player_id: member.name for member in room.members})
    for member in room.members:
        member.display_name = shown[member.player_id] if shown[member.player_id] != member.name else ""


def _look_of(name: str) -> str:
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return unicodedata.normalize("NFKC", "".join(plain.split()).lower().upper())


def _number_of(player_id: str) -> str:
    number = 0
    for char in player_id:
        number = (131 * number + ord(char)) % 900_000
    return str(100_000 + number)
