"""Who sits with whom. The same field always gets the same tables. docs/seating.md states what each format promises."""

from inktable.organizing.tournaments.seating.field import Field, Seating, repeats
from inktable.organizing.tournaments.seating.ranked import knockout, swiss
from inktable.organizing.tournaments.seating.repairing import mend
from inktable.organizing.tournaments.seating.rotating import rotation

__all__ = ["Field", "Seating", "knockout", "mend", "repeats", "rotation", "swiss"]
