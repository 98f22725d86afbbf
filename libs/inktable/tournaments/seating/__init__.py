"""Who sits with whom. The same field always gets the same tables. docs/seating.md states what each format promises."""

from inktable.tournaments.seating.field import Field, Seating, repeats
from inktable.tournaments.seating.mending import mend
from inktable.tournaments.seating.ranked import knockout, swiss
from inktable.tournaments.seating.rotating import rotation

__all__ = ["Field", "Seating", "knockout", "mend", "repeats", "rotation", "swiss"]
