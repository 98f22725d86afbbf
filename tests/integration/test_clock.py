"""A replica keeps the server's time, whatever its machine's clock says."""

import time

import pytest
from prometheus_client import REGISTRY

from inktable.infra.runtime import clock
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.store import open_store
from tests.support.servers import nats_server

pytestmark = pytest.mark.both_nats

TRUE_NS = time.time_ns


def set_machine_clock(monkeypatch, error_s):
    monkeypatch.setattr(time, "time_ns", lambda: TRUE_NS() + error_s * 10**9)


@pytest.mark.parametrize("error_s", [-3600, 3600])
async def test_a_replica_that_starts_on_a_wrong_clock_takes_the_time_from_nats(tmp_path, held, monkeypatch, error_s):
    nats_url = await held(nats_server(tmp_path))
    set_machine_clock(monkeypatch, error_s)
    monkeypatch.setattr(clock, "_offset_ns", time.time_ns() - time.monotonic_ns())

    async with open_store(Settings(nats_url=nats_url)):
        assert clock.now_ms() == pytest.approx(TRUE_NS() / 1e6, abs=2000)
        assert REGISTRY.get_sample_value("inktable_clock_error_seconds") == pytest.approx(error_s, abs=2)


def test_a_jump_of_the_machines_clock_does_not_move_the_time(monkeypatch):
    set_machine_clock(monkeypatch, 3600)
    assert clock.now_ms() == pytest.approx(TRUE_NS() / 1e6, abs=2000)


@pytest.mark.parametrize(("offset", "corrected"), [(500, 500), (0, 100), (2000, 900)])
def test_a_slow_answer_moves_the_time_only_as_far_as_it_proves_it_wrong(monkeypatch, offset, corrected):
    monkeypatch.setattr(clock, "_offset_ns", offset)
    clock.correct(reference_ns=1000, asked_ns=100, answered_ns=900)
    assert clock._offset_ns == corrected
