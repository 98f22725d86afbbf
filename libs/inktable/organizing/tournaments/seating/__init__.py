"""Seating: who plays whom. The same field of competitors always gets the same tables. See docs/organize/seating.md."""

from inktable.organizing.tournaments.seating.field import Field, Seating, repeats
from inktable.organizing.tournaments.seating.ranked import knockout, swiss
from inktable.organizing.tournaments.seating.repairing import repair
from inktable.organizing.tournaments.seating.rotating import rotation

__all__ = ["Field", "Seating", "knockout", "repair", "repeats", "rotation", "swiss"]
