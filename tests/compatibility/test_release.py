"""This version is ready to be released: it has one number, its fixtures, and its stored messages in the freeze."""

import json
import re
import tomllib
from importlib import import_module

from inktable.formats.archives.archive import read_archive
from inktable.games.registry import GAMES
from tests.compatibility.stored import RELEASES, VERSION, facts_of
from tests.support.examples import ROOT

# The internal messages that only travel between running services, besides their gRPC calls' requests and responses.
NEVER_STORED = """Announcement CommandBatch CommandReply CommandRequest GameAttendances GameChanged InkRelay
PresenceReport PublicTable ReplyBatch RoomChanged Snapshot TimerAnnouncement UpcomingDeadlines"""


def test_the_server_and_both_sdks_have_one_version():
    python_sdk = tomllib.loads((ROOT / "clients/python/pyproject.toml").read_text(encoding="utf-8"))["project"]
    typescript_sdk = json.loads((ROOT / "clients/sdk/package.json").read_bytes())
    locked = json.loads((ROOT / "clients/package-lock.json").read_bytes())["packages"]["sdk"]
    assert [each["version"] for each in (python_sdk, typescript_sdk, locked)] == [VERSION] * 3


def test_this_version_has_fixtures_with_a_game_of_every_ruleset():
    release = RELEASES / VERSION
    assert release.exists(), "make them with `python -m tests.compatibility.make_fixtures`"
    headers = [read_archive(release / f"{name}.ndjson").header for name in facts_of(release)["games"]]
    every = {(game.name, rules.version) for game in GAMES.values() for rules in game.rulesets}
    assert {(header.game, header.ruleset_version) for header in headers} == every


def with_all_they_contain(messages):
    found, waiting = set(), list(messages)
    while waiting:
        if (message := waiting.pop()).full_name not in found:
            found.add(message.full_name)
            waiting += [field.message_type for field in message.fields if field.message_type]
    return {name.removeprefix("inktable.internal.v1.") for name in found}


def test_the_freeze_lists_every_internal_message_that_is_stored():
    protos = (ROOT / "protos/inktable/internal/v1").glob("*.proto")
    files = [import_module(f"inktable.internal.v1.{proto.stem}_pb2").DESCRIPTOR for proto in protos]
    messages = {name: message for file in files for name, message in file.message_types_by_name.items()}
    methods = [method for file in files for service in file.services_by_name.values() for method in service.methods]
    of_calls = {each.name for method in methods for each in (method.input_type, method.output_type)}
    listed = re.search(r"^STORED := (.*)", (ROOT / "Makefile").read_text(encoding="utf-8"), re.M)[1].split()
    frozen = with_all_they_contain(messages[name] for name in listed)
    assert messages.keys() - frozen - of_calls == set(NEVER_STORED.split()), "add a new message to one of the lists"

    store = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "libs/inktable/infra/store").rglob("*.py"))
    read_by_the_store = set(re.findall(r"(\w+)\.FromString", store)) & messages.keys()
    assert {"LogEntry", "ApiKey"} <= read_by_the_store <= frozen
