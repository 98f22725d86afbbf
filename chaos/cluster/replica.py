"""One replica of a service, with a clock that can be shifted and a program that can be upgraded."""

import sys
from collections.abc import Sequence
from email.utils import parsedate_to_datetime
from functools import partial
from pathlib import Path

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from chaos.cluster.node import Node, NotReady, answers
from chaos.cluster.shifted import set_offset
from chaos.records import true_ms
from inktable.infra.runtime.ports import LOOPBACK
from inktable.infra.runtime.settings import Settings

_WAIT = aiohttp.ClientTimeout(20)


class Replica(Node):
    def __init__(
        self, log: Path, service: str, settings: Settings, sabotage: str | None, release: Sequence[str] | None
    ) -> None:
        """With `release`, which is an older `inktable` command, the replica runs that until `upgrade`."""
        self.settings, self._clock = settings, log.with_suffix(".clock")
        self.shift_clock(0)
        self._current = [
            sys.executable,
            "-m",
            "chaos.cluster.shifted",
            str(self._clock),
            sabotage or "",
            "service",
            service,
        ]
        super().__init__(
            log,
            [*release, "service", service] if release else self._current,
            partial(answers, f"http://{LOOPBACK}:{settings.port}/readyz"),
            settings.as_environment(),
        )

    async def start(self) -> None:
        try:
            await super().start()
        except NotReady:
            if self.command == self._current:
                raise
            # Release 0.1.0 exits if a stream that was just created does not answer yet.
            await self.kill()
            await super().start()

    async def upgrade(self) -> None:
        self.command = self._current
        await self.restart()

    def shift_clock(self, offset_s: float) -> None:
        set_offset(self._clock, offset_s)

    async def clock_offset_s(self) -> float:
        """How far ahead the process's clock is, to within about a second, by the date on an HTTP response."""
        async with aiohttp.request("GET", f"http://{LOOPBACK}:{self.settings.port}/healthz", timeout=_WAIT) as got:
            return parsedate_to_datetime(got.headers["Date"]).timestamp() + 0.5 - true_ms() / 1000

    async def metric(self, name: str) -> float:
        """The sum of the samples with this name."""
        async with aiohttp.request("GET", f"http://{LOOPBACK}:{self.settings.metrics_port}", timeout=_WAIT) as got:
            families = text_string_to_metric_families(await got.text())
        return sum(each.value for family in families for each in family.samples if each.name == name)
