import sys

from tests.support.examples import ROOT, output_of
from tests.support.process import run
from tests.support.vectors import run_vector


async def test_the_vectors_can_be_recorded_again_and_the_new_ones_pass(server, platform, tmp_path):
    options = ["--server", server.url, "--token", (await platform("moderation")).token, "--out", tmp_path]
    output_of(await run(*options, command=[sys.executable, "-m", "scripts.record_vectors"], cwd=ROOT))
    recorded, kept = ({path.relative_to(to) for path in to.glob("*/*.json")} for to in (tmp_path, ROOT / "vectors"))
    assert recorded == kept
    for name in sorted(recorded):
        await run_vector(tmp_path / name)
