"""The docs' examples, run as printed."""

import asyncio
import re
import sys
from pathlib import Path

from tests.support.process import http_get, run

ROOT = Path(__file__).parents[2]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


async def test_three_of_the_sdks_example_bot_play_a_whole_game(server, guest, held, tmp_path):
    bot = example("docs/sdk.md", "python")
    assert len(bot.splitlines()) <= 25
    (tmp_path / "bot.py").write_text(bot)
    host = await guest()
    live = await held(host.live((await host.create_room("pictomania", spectator=True)).id))

    bots = asyncio.gather(
        *(run(server.url, live.room.code, command=[sys.executable, tmp_path / "bot.py"]) for _ in range(3))
    )
    await live.wait_for(lambda: len(live.room.members) == 4)
    game_id = await host.start_game(live.room.id)

    results = await bots
    totals = [side.score for side in (await host.view(game_id)).public.table.sides]
    assert [result.stderr for result in results] == [""] * 3
    assert sorted(result.stdout for result in results) == sorted(f"My score: {total}\n" for total in totals)
    assert len((await host.scoreboard(game_id)).rounds) == 5


async def test_the_curl_example_prints_a_code_that_can_be_joined(server, guest):
    result = await run(f"SERVER={server.url}\n{example('docs/api.md', 'sh')}", command=["sh", "-c"])
    assert [member.name for member in (await (await guest("Bia")).join_room(result.stdout)).members] == ["Ana", "Bia"]


async def test_every_metric_that_the_docs_name_is_exported(server):
    named = set(re.findall(r"`(inktable_\w+)`", (ROOT / "docs/server.md").read_text()))
    _, exported = await http_get(f"http://127.0.0.1:{server.settings['metrics_port']}/metrics")
    assert named == set(re.findall(r"# TYPE (inktable_\w+)(?<!_created) ", exported))


def test_every_link_between_the_docs_leads_somewhere():
    pages = [ROOT / "README.md", ROOT / "decks/README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
