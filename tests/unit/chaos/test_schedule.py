"""What a chaos run contains, and what it needs."""

import pytest

from chaos.cluster.release import unpack_release
from chaos.faults.kinds import FAULTS, UPGRADE, schedule
from inktable.infra.runtime.errors import StartupError


def test_every_seed_has_every_fault_in_an_order_of_its_own_after_the_upgrade():
    schedules = [schedule(list(FAULTS), seed, rounds=1) for seed in range(10)]
    assert all(sorted(kinds) == sorted(FAULTS) and kinds[0] == UPGRADE for kinds in schedules)
    assert len(set(map(tuple, schedules))) == 10


def test_a_clone_without_the_release_is_told_how_to_go_on(tmp_path):
    with pytest.raises(StartupError, match="git fetch --unshallow"):
        unpack_release(tmp_path / "release", repository=tmp_path)
