"""The docs' examples, run as printed."""

import importlib
import itertools
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
from html import unescape
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from inktable.client.pictures import picture_of
from inktable.formats.archives.gallery import figures_of
from inktable.formats.archives.verify import verify_archive
from inktable.v1.error_pb2 import Reason
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.support.examples import GUIDE, ROOT, assert_three_bots_play_a_whole_game, examples, output_of, shell
from tests.support.process import http_get


async def test_the_game_in_curl_is_played_to_its_end(server, guest):
    (script,) = examples(GUIDE, "A whole game in curl")
    *draws, last = output_of(await shell(script, server)).splitlines()
    game_id, reader = last.split()[1], await guest()
    scoreboard = await reader.scoreboard(game_id)
    assert scoreboard.ending.outcome == OUTCOME_COMPLETED
    assert last == f"Game {game_id} ended: {[side.score for side in scoreboard.sides]}"
    assert len(set(draws)) == (await reader.export(game_id)).count('"stroke"') == 5


async def test_three_of_the_python_bot_play_a_whole_game(server, guest, tmp_path):
    bot, command = examples(GUIDE, "A Python bot")
    assert len(bot.splitlines()) <= 25
    (tmp_path / "bot.py").write_text(bot)
    await assert_three_bots_play_a_whole_game(command, server, await guest(), cwd=tmp_path)


async def test_the_bot_that_looks_guesses_what_its_function_makes_of_each_drawing(server, guest, tmp_path):
    model, bot, command = examples("docs/integrate/sdk.md", "A bot that looks")
    (tmp_path / "my_model.py").write_text(model)
    (tmp_path / "looker.py").write_text(bot)
    *guesses, last = output_of(await shell(command, server, cwd=tmp_path)).splitlines()
    archive, _ = verify_archive(await (await guest()).export(last.split()[1]), None)
    recognise, (_, figures) = runpy.run_path(tmp_path / "my_model.py")["recognise"], figures_of(archive)
    events = [logged.event.pictomania for commit in archive.commits for logged in commit.events]
    lists = next(event.lists_shown.lists for event in events if event.HasField("lists_shown"))
    own = next(event.hand_dealt.hand.number for event in events if event.HasField("hand_dealt"))
    words = [word for each in lists for number, word in enumerate(each.words, 1) if number != own]
    assert guesses[0] == f"Round 1, seat 1: {recognise(picture_of(figures[0].strokes, 256), words)}"
    assert len(guesses) == 5 * 3


async def test_three_apps_with_nothing_but_generated_stubs_play_a_whole_game(server, guest, tmp_path):
    generate, app, command = examples(GUIDE, "Plain gRPC stubs")
    (tmp_path / "app.py").write_text(app)
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    # Without `site`, Python has the installed packages but not this checkout's.
    (tmp_path / "python").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -S "$@"\n')
    (tmp_path / "python").chmod(0o755)
    where = {"cwd": tmp_path, "first_on_path": [tmp_path], "PYTHONPATH": sysconfig.get_path("purelib")}
    assert "ModuleNotFoundError" in (await shell("python -c 'import inktable.client'", server, **where)).stderr
    output_of(await shell(generate, server, **where))
    assert (await shell(command, server, CODE="AAAAAA", **where)).stderr == "ROOM_NOT_FOUND\n"
    await assert_three_bots_play_a_whole_game(command, server, await guest(), **where)


async def test_the_curl_example_prints_a_code_that_can_be_joined(server, guest):
    result = await shell(examples("docs/integrate/api.md", "A first room with curl")[0], server)
    assert [member.name for member in (await (await guest("Bia")).join_room(result.stdout)).members] == ["Ana", "Bia"]


async def test_every_metric_that_the_docs_name_is_exported(server):
    named = set(re.findall(r"`(inktable_\w+)`", (ROOT / "docs/operate/server.md").read_text()))
    _, exported = await http_get(f"http://127.0.0.1:{server.settings['metrics_port']}/metrics")
    assert named == set(re.findall(r"# TYPE (inktable_\w+)(?<!_created) ", exported))


def test_the_reference_has_every_call_type_and_reason():
    def names_in(types):
        for each in (each for each in types if not getattr(each.GetOptions(), "map_entry", False)):
            yield each.full_name.removeprefix("inktable.v1.")
            for part in ("methods", "nested_types", "enum_types"):
                yield from names_in(getattr(each, part, ()))

    page, expected = (ROOT / "docs/integrate/reference.md").read_text(), []
    for proto in (ROOT / "protos/inktable/v1").glob("*.proto"):
        file = importlib.import_module(f"inktable.v1.{proto.stem}_pb2").DESCRIPTOR
        for types in (file.services_by_name, file.message_types_by_name, file.enum_types_by_name):
            expected += [*names_in(types.values())]
    assert sorted(re.findall(r"^###+ ([A-Z].*)", page, re.MULTILINE)) == sorted(expected)
    codes = dict(re.findall(r"^\| `(\w+)` \| ([A-Z_]+) \| \w", page, re.MULTILINE))
    assert ["REASON_UNSPECIFIED", *(f"REASON_{reason}" for reason in codes)] == Reason.keys()
    assert (codes["ROOM_FULL"], codes["GAME_OVER"]) == ("RESOURCE_EXHAUSTED", "FAILED_PRECONDITION")


def links_and_anchors(page):
    """A Markdown page's link targets, and the anchors that GitHub gives its headings."""
    html = MarkdownIt("commonmark").enable("table").render(page.read_text())
    anchors = set()
    for heading in re.findall(r"<h\d>(.*?)</h\d>", html):
        text = unescape(re.sub(r"<.*?>", "", heading))
        slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        # A repeated heading gets -1, -2 and so on.
        numbered = (f"{slug}-{n}" if n else slug for n in itertools.count())
        anchors.add(next(anchor for anchor in numbered if anchor not in anchors))
    return [unescape(link) for link in re.findall(r'<(?:a|img) [^>]*?(?:href|src)="(.*?)"', html)], anchors


def test_every_link_between_the_docs_leads_somewhere():
    tracked = subprocess.check_output(["git", "ls-files", "-z", "*.md"], cwd=ROOT, text=True).split("\0")[:-1]
    pages = {path: links_and_anchors(path) for path in ((ROOT / name).resolve() for name in tracked)}

    def leads_somewhere(page, url):
        target = (page.parent / unquote(url.path)).resolve() if url.path else page
        if url.fragment and target in pages:
            return unquote(url.fragment) in pages[target][1]
        return target.exists()

    links = [(page, urlsplit(link)) for page, (found, _) in pages.items() for link in found]
    local = [(page, url) for page, url in links if not url.scheme]
    assert local
    assert [f"{page}: {url.geturl()}" for page, url in local if not leads_somewhere(page, url)] == []
