import pytest

from inktable.games.machine import GAME_MACHINE
from inktable_rules.rewinding import CHECKPOINT_EVERY, Rewinder
from tests.support.no_limite import no_limite


class CountedLog:
    """Three commits to an entry. Like a real log, it goes through every entry after the position."""

    def __init__(self, commits):
        self.commits, self.read_count = commits, 0

    async def read(self, game_id, after_version, position):
        for index in range(position * 3, len(self.commits)):
            self.read_count += 1
            if index >= after_version:
                yield index // 3 + 1, self.commits[index].SerializeToString()


@pytest.fixture(scope="module")
def commits():
    game = no_limite(guess_interval_ms=10).start_timer()
    for number in range(6 * CHECKPOINT_EVERY):
        game.guess("rui", f"guess {number}")
        game.wait(10)
    return game.commits


def folded(commits):
    state = GAME_MACHINE.fold(commits)
    state.ClearField("receipts")
    return state


async def test_a_page_reads_no_further_back_than_the_checkpoint_before_it(commits):
    log = CountedLog(commits)
    rewinder = Rewinder(log)
    for version in range(0, len(commits), 50):
        log.read_count = 0
        state, commit = await anext(rewinder.after("game", version))
        assert (state, commit) == (folded(commits[: version + 1]), commits[version])
        assert log.read_count < CHECKPOINT_EVERY + 55


@pytest.mark.parametrize("version", [CHECKPOINT_EVERY + offset for offset in (-1, 0, 1, 2)])
async def test_a_version_and_its_time_give_the_same_state_with_checkpoints_or_without(commits, version):
    rewinder, wanted = Rewinder(CountedLog(commits)), (folded(commits[:version]), commits[version - 1])
    for _ in range(2):
        assert await rewinder.at("game", version) == wanted
        assert await rewinder.at("game", len(commits), commits[version].at_ms - 1) == wanted
        await rewinder.at("game", len(commits))
