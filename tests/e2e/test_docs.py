"""The docs' examples, run as printed."""

import re
import sys

from tests.support.examples import ROOT, assert_three_bots_play_a_whole_game, example
from tests.support.process import http_get, run


async def test_three_of_the_sdks_example_bot_play_a_whole_game(server, guest, tmp_path):
    bot = example("docs/sdk.md", "python")
    assert len(bot.splitlines()) <= 25
    (tmp_path / "bot.py").write_text(bot)
    await assert_three_bots_play_a_whole_game([sys.executable, tmp_path / "bot.py"], server.url, await guest())


async def test_the_curl_example_prints_a_code_that_can_be_joined(server, guest):
    result = await run(f"SERVER={server.url}\n{example('docs/api.md', 'sh')}", command=["sh", "-c"])
    assert [member.name for member in (await (await guest("Bia")).join_room(result.stdout)).members] == ["Ana", "Bia"]


async def test_every_metric_that_the_docs_name_is_exported(server):
    named = set(re.findall(r"`(inktable_\w+)`", (ROOT / "docs/server.md").read_text()))
    _, exported = await http_get(f"http://127.0.0.1:{server.settings['metrics_port']}/metrics")
    assert named == set(re.findall(r"# TYPE (inktable_\w+)(?<!_created) ", exported))


def test_every_link_between_the_docs_leads_somewhere():
    pages = [
        ROOT / "README.md",
        ROOT / "decks/README.md",
        ROOT / "clients/sdk/README.md",
        *(ROOT / "docs").glob("*.md"),
    ]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
