"""The production overlay's pods, as processes: three NATS nodes and Redis over TLS, and two of each service."""

import asyncio
import json
import re
from collections import defaultdict
from importlib import import_module

import pytest
import yaml
from prometheus_client import REGISTRY
from prometheus_client.parser import text_string_to_metric_families

from inktable.bots.party import gather_party
from inktable.client import Client
from inktable.formats.archives.archive import parse_archive
from inktable.protocol.methods import PUBLIC_UNARY
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from scripts.check_deploy.tools import DEPLOY, ROOT, copy_with_secrets
from tests.support.manifests import Manifests
from tests.support.pods import running_pods
from tests.support.process import http_get
from tests.support.tables import assert_holds_the_acknowledged_moves, pictomania_room
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("production-overlay")

MONITORING = DEPLOY / "monitoring"
SELECTOR = re.compile(r"\b([a-z]+_[a-z_]+)\b(?!\()(?:\{(.*?)\})?")


@pytest.fixture(scope="module")
async def pods(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    deploy = await copy_with_secrets(folder)
    async with running_pods(await Manifests.of(deploy / "secrets", deploy / "overlays/production"), folder) as running:
        yield running


@pytest.fixture(scope="module")
async def party(pods):
    """Has played a game, by HTTP and gRPC at both gateways."""
    ways_in = [f"{way}://{pods.address(pod, way)}" for pod in pods.of(app="gateway") for way in ("http", "grpc")]
    async with gather_party(ways_in, pictomania_room()) as party:
        await party.play(await party.start())
        yield party


async def assert_played_to_a_winner(party):
    view = party.lives[0].view
    assert view.public.table.ending.outcome == OUTCOME_COMPLETED
    archive = parse_archive(await party.clients[1].export(view.game_id))
    assert_holds_the_acknowledged_moves(archive.commits, party.stand_ins)


async def test_a_game_is_played_to_a_winner(party):
    await assert_played_to_a_winner(party)


async def test_a_hosted_bot_reaches_a_gateway(pods, party, held):
    async def sockets():
        pages = [
            (await http_get(f"http://{pods.address(pod, 'metrics')}/metrics"))[1] for pod in pods.of(app="gateway")
        ]
        return sum(float(re.search(r"^inktable_live_connections (.*)", page, re.MULTILINE)[1]) for page in pages)

    async def has_one_more():
        return await sockets() == len(party.lives) + 1

    assert await sockets() == len(party.lives)
    host = await held(Client(f"http://{pods.address(pods.of(app='gateway')[0], 'http')}"))
    await host.sign_in("Host")
    await host.add_bot((await host.create_room(pictomania_room())).id)
    await eventually(has_one_more)


async def test_every_stream_is_on_three_nodes_that_sync_each_write(pods):
    for node in pods.of(app="nats"):
        state = json.loads((await http_get(f"http://{pods.address(node, 'monitor')}/jsz?streams=1&config=1"))[1])
        assert state["config"]["sync_always"]
        streams = [stream for account in state["account_details"] for stream in account.get("stream_detail", [])]
        assert len(streams) == state["streams"] > 4
        assert {stream["config"]["num_replicas"] for stream in streams} == {3}


async def test_the_storage_metrics_give_what_a_nats_node_uses_and_may_use(pods, party):
    async def they_agree():
        _, page = await http_get(f"http://{pods.address(pods.of(app='scoring')[0], 'metrics')}/metrics")
        said = {name: float(value) for name, value in re.findall(r"^inktable_storage_(\w+)_bytes (.*)", page, re.M)}
        node = json.loads((await http_get(f"http://{pods.address(pods.of(app='nats')[0], 'monitor')}/jsz"))[1])
        return said == {"used": pytest.approx(node["storage"], rel=0.2), "limit": node["config"]["max_storage"]}

    await eventually(they_agree, limit_s=90)


async def test_nothing_is_written_outside_a_volume(pods, party):
    for pod in pods.manifests.pods:
        files = [f"/{path.relative_to(pods.root(pod))}" for path in pods.root(pod).rglob("*") if path.is_file()]
        assert [file for file in files if not file.startswith(tuple(pods.manifests.mounts(pod)))] == []


def queries():
    """Each query of the alerts and the dashboard, with the text that names its result's labels."""
    for group in yaml.safe_load((MONITORING / "alerts.yaml").read_bytes())["groups"]:
        yield from ((rule["expr"], rule["annotations"]["summary"]) for rule in group["rules"])
    for panel in json.loads((MONITORING / "dashboard.json").read_bytes())["panels"]:
        yield from ((target["expr"], target["legendFormat"]) for target in panel["targets"])


async def exported(pods):
    """The values of each label of each metric. A counter that has counted nothing yet has the labels it declares."""
    metrics = {}
    for pod in pods.of(role="service"):
        import_module(f"inktable_{pod.app}.service")
    for pod in pods.of(role="service"):
        assert pod.template["metadata"]["annotations"]["prometheus.io/port"] == str(pod.ports["metrics"])
        _, text = await http_get(f"http://{pods.address(pod, 'metrics')}/metrics")
        for family in text_string_to_metric_families(text):
            if suffix := {"counter": "_total", "histogram": "_bucket"}.get(family.type):
                declared = getattr(REGISTRY._names_to_collectors.get(family.name), "_labelnames", ())
                labels = [*declared, "le"] if family.type == "histogram" else declared
                metrics.setdefault(family.name + suffix, defaultdict(set, {label: set() for label in labels}))
            for sample in family.samples:
                values = metrics.setdefault(sample.name, defaultdict(set))
                for label, value in sample.labels.items():
                    values[label].add(value)
    return {name: dict(labels) for name, labels in metrics.items()}


async def test_every_metric_and_label_that_an_alert_or_a_panel_names_is_exported(pods, party):
    metrics = await exported(pods)
    source = "".join(file.read_text() for top in ("libs", "services") for file in (ROOT / top).rglob("*.py"))
    for query, caption in queries():
        selectors = SELECTOR.findall(re.sub(r"\$__\w+|group_right", "", query))
        assert selectors, query
        for name, matchers in selectors:
            assert name in metrics, query
            for label, values in re.findall(r'(\w+)[=!~]+"(.*?)"', matchers):
                for value in values.split("|"):
                    # One game that goes well has no failures and makes few calls, so the others are looked up.
                    is_outcome = label == "outcome" and f'"{value}"' in source
                    is_call = label == "method" and any(value == method.name for method in PUBLIC_UNARY)
                    assert value in metrics[name][label] or is_outcome or is_call, query
        grouped = set(re.findall(r"\w+", " ".join(re.findall(r"\b(?:by|on) \((.*?)\)", query))))
        shown = set(re.findall(r"\{\{ ?(?:\$labels\.)?(\w+)", caption))
        assert grouped | shown <= {"instance"}.union(*(metrics[name] for name, _ in selectors)), query


async def test_a_nats_node_stops_by_lame_duck_mode_and_games_go_on(pods, party):
    node = pods.of(app="nats")[0]
    game_id = await party.start()
    status, _ = await asyncio.gather(pods.delete(node), party.play(game_id))
    await assert_played_to_a_winner(party)

    said = pods.log(node).read_text()
    assert said.rindex("Entering lame duck mode") < said.rindex("Server Exiting")  # It may have been restarted.
    assert status == 0
    await party.play(await party.start())
    await assert_played_to_a_winner(party)
