"""The server programs that Inktable runs, and the versions of each that it is tested with."""

import asyncio
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from inktable.infra.nats.versions import FALLBACK_NATS, PREFERRED_NATS, Version, VersionRange, dotted
from inktable_launcher.programs.downloads import DebianPackages

_VERSION_TIMEOUT_S = 30


class UnusableError(Exception):
    """A binary cannot be used. The message says why, in one line."""


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    version_prefix: str
    setting: str
    # The tested ranges of versions, the preferred one first, each with the Debian packages that have it.
    tested: Mapping[VersionRange, DebianPackages]

    @property
    def preferred(self) -> VersionRange:
        return next(iter(self.tested))

    @property
    def oldest(self) -> Version:
        return min(versions.lowest for versions in self.tested)

    @property
    def wanted(self) -> str:
        return f"{self.name} {dotted(self.oldest)} or later"

    async def version_of(self, binary: Path) -> Version:
        """Runs the binary to ask for its version. Raises UnusableError if it gives none, or one that is too old."""
        try:
            answer = await asyncio.to_thread(_ask_version, binary)
        except OSError as error:
            raise UnusableError(f"cannot run {binary}: {error.strerror}") from None
        except subprocess.TimeoutExpired:
            raise UnusableError(f"{binary} did not answer --version") from None
        if (match := re.search(rf"{self.version_prefix}(\d+)\.(\d+)\.(\d+)", answer)) is None:
            raise UnusableError(f"{binary} gave no {self.name} version")
        if (version := tuple(map(int, match.groups()))) < self.oldest:
            raise UnusableError(f"{self.name} {dotted(version)} at {binary} is too old")
        return version


def _ask_version(binary: Path) -> str:
    command = [str(binary), "--version"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_TIMEOUT_S, check=False
    )
    return done.stdout.decode(errors="replace")


# NATS needs little of the C library, so a later Debian's build runs on older ones.
NATS_SERVER = Program(
    name="nats-server",
    version_prefix="nats-server: v",
    setting="INKTABLE_NATS_SERVER",
    tested={
        PREFERRED_NATS: DebianPackages(("nats-server",), executable="usr/sbin/nats-server", suite="forky"),
        FALLBACK_NATS: DebianPackages(("nats-server",), executable="usr/sbin/nats-server", suite="trixie"),
    },
)
# Redis links to the system's C library, so it comes from the machine's own release.
REDIS_SERVER = Program(
    name="redis-server",
    version_prefix=" v=",
    setting="INKTABLE_REDIS_SERVER",
    tested={
        VersionRange((7, 0, 0), (9,)): DebianPackages(
            ("redis-server", "redis-tools", "libatomic1", "libjemalloc2", "liblzf1"), executable="usr/bin/redis-server"
        )
    },
)
