"""The versions of NATS that Inktable works with. The launcher reads this before any NATS client is installed."""

from typing import NamedTuple

Version = tuple[int, ...]


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


class VersionRange(NamedTuple):
    lowest: Version
    below: Version

    def has(self, version: Version) -> bool:
        return self.lowest <= version < self.below

    def __str__(self) -> str:
        """The range as conda spells it."""
        return f">={dotted(self.lowest)},<{dotted(self.below)}"


# A minor release of NATS can change how it stores and copies data, so each range is one that the tests run on.
PREFERRED_NATS = VersionRange((2, 15, 1), (2, 16))
FALLBACK_NATS = VersionRange((2, 10, 27), (2, 11))
# Before this version, a cluster could accept both of two conflicting appends.
OLDEST_NATS = FALLBACK_NATS.lowest
