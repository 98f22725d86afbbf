"""What deploy/'s files must agree on, with each other and with the code. `make check-deploy` checks their form."""

import json
import re
import subprocess

import pytest
import yaml

from inktable.formats.blocklist import read_blocklist
from inktable.infra.runtime.settings import ENV_PREFIX, Settings
from inktable_cli.serve import ServiceName
from scripts.check_deploy.tools import DEPLOY, ROOT, compose_config, copy_with_secrets, with_oidc
from tests.support.manifests import ADDRESS, Manifests

pytestmark = pytest.mark.xdist_group("deploy-files")


@pytest.fixture(scope="module")
async def deploy(tmp_path_factory):
    return await copy_with_secrets(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="module")
async def overlays(deploy):
    return {
        "dev": await Manifests.of(deploy / "overlays/dev"),
        "production": await Manifests.of(deploy / "secrets", deploy / "overlays/production"),
    }


@pytest.fixture(params=["dev", "production"])
def manifests(request, overlays):
    return overlays[request.param]


def services(manifests):
    return manifests.selected({"matchLabels": {"role": "service"}})


def needs(variables):
    """The names of those that tell a service where the others are, and of its keys."""
    return {name for name in variables if name.endswith(("_ADDRESS", "NATS_URL", "REDIS_URL", "_KEY", "_KEYS"))}


def assert_are_settings(variables):
    given = {name.removeprefix(ENV_PREFIX).lower(): value for name, value in variables.items() if ENV_PREFIX in name}
    assert given.keys() <= Settings.model_fields.keys()


def test_every_service_has_two_replicas_and_only_variables_that_are_settings(manifests):
    assert sorted(manifests.command(pod) for pod in services(manifests)) == sorted(
        2 * [["inktable", "service", name] for name in ServiceName]
    )
    for pod in services(manifests):
        assert_are_settings(manifests.variables(pod))


def test_every_service_is_told_the_limit_that_nats_has(manifests):
    nats = manifests.selected({"matchLabels": {"app": "nats"}})[0]
    told = {manifests.variables(pod)["INKTABLE_NATS_MAX_STORE"] for pod in services(manifests)}
    assert told == {manifests.variables(nats)["NATS_MAX_STORE"]}


def test_every_service_can_read_the_blocklist_which_is_empty(manifests):
    for pod in services(manifests):
        folder, _, name = manifests.variables(pod)["INKTABLE_BLOCKLIST"].rpartition("/")
        assert not read_blocklist(manifests.mounts(pod)[folder][name].encode())


async def test_production_and_compose_rate_only_seated_games_and_compose_mounts_the_blocklist(deploy, overlays):
    compose, production = json.loads(await compose_config(deploy))["services"], overlays["production"]
    for pod in services(production):
        variables, (mount,) = compose[pod.app]["environment"], compose[pod.app]["volumes"]
        assert variables["INKTABLE_RATED_GAMES"] == production.variables(pod)["INKTABLE_RATED_GAMES"] == "seated"
        assert variables["INKTABLE_BLOCKLIST"] == f"{mount['target']}/blocklist.txt"
        assert mount["source"] == str(deploy / "base/blocklist")


async def test_compose_passes_a_platforms_settings_on_to_the_gateway(deploy):
    passed_on = json.loads(await compose_config(deploy))["services"]["gateway"]["environment"]
    names = [name for name in Settings.model_fields if name.startswith(("oidc_", "embed_", "brand_", "return_"))]
    assert {ENV_PREFIX + name.upper() for name in names} <= set(passed_on)


async def test_gateways_reach_the_internet_only_in_an_overlay_that_opts_in_to_an_issuer(deploy, overlays):
    def ways_out(manifests):
        return [
            (peer["ipBlock"]["cidr"], rule.get("ports"))
            for policy in manifests.all("NetworkPolicy").values()
            if any(pod.app == "gateway" for pod in manifests.selected(policy["spec"]["podSelector"]))
            for rule in policy["spec"].get("egress", [])
            for peer in rule.get("to", [])
            if "ipBlock" in peer
        ]

    assert [ways_out(manifests) for manifests in overlays.values()] == [[], []]
    opted_in = await Manifests.of(with_oidc(deploy))
    assert ways_out(opted_in) == [("0.0.0.0/0", [{"port": 443}])]
    assert opted_in.all("NetworkPolicy")["oidc-issuer"]["metadata"]["namespace"] == "inktable"


def test_a_lone_nats_is_restarted_for_a_failed_stream_and_a_clustered_one_not_for_an_election(overlays):
    for name, path in (("dev", "/healthz"), ("production", "/healthz?js-enabled-only=true")):
        nats = overlays[name].selected({"matchLabels": {"app": "nats"}})[0]
        assert nats.container["livenessProbe"]["httpGet"] == {"path": path, "port": "monitor"}


async def test_dev_and_compose_give_each_service_what_production_does(deploy, overlays):
    compose = json.loads(await compose_config(deploy))["services"]
    dev, production = overlays["dev"], overlays["production"]
    for in_dev, pod in zip(services(dev), services(production), strict=True):
        service = compose[pod.app]
        assert service["command"] == production.command(pod)
        assert needs(service["environment"]) == needs(dev.variables(in_dev)) == needs(production.variables(pod))
        assert_are_settings(service["environment"])
        for host, port in ADDRESS.findall(" ".join(service["environment"].values())):
            assert int(port) in production.selected({"matchLabels": {"app": host}})[0].ports.values()
    assert all(compose[pod.app]["image"] == pod.container["image"] for pod in production.pods)


def test_the_network_policies_allow_the_calls_that_pods_make_and_no_others(manifests):
    made = set()
    for pod in manifests.pods:
        files = [text for files in manifests.mounts(pod).values() for text in files.values()]
        for host, port in ADDRESS.findall(" ".join([*manifests.variables(pod).values(), *files])):
            if host != "0.0.0.0":
                made |= {(pod.app, callee.app, port) for callee, port in manifests.reached(host, int(port))}
    policies = [policy["spec"] for policy in manifests.all("NetworkPolicy").values()]
    allowed = {
        (caller.app, callee.app, port["port"])
        for policy in policies
        for callee in manifests.selected(policy["podSelector"])
        for rule in policy.get("ingress", [])
        for peer in rule["from"]
        for caller in (manifests.selected(peer["podSelector"]) if "podSelector" in peer else [])
        for port in rule["ports"]
    }
    assert any(policy["podSelector"] == {} and "Ingress" in policy["policyTypes"] for policy in policies)
    assert allowed - made <= {("nats", "nats", 6222)}  # A lone node has no routes.
    assert made <= allowed


def test_the_ingress_leads_to_the_gateways_two_public_ports(overlays):
    production = overlays["production"]
    ingress = production.all("Ingress")["inktable"]["spec"]
    backends = [path["backend"]["service"] for rule in ingress["rules"] for path in rule["http"]["paths"]]
    ends = {
        (pod.app, port) for each in backends for pod, port in production.reached(each["name"], each["port"]["name"])
    }
    assert ends == {("gateway", 8080), ("gateway", 50051)}
    hosts = [rule["host"] for rule in ingress["rules"]]
    assert ingress["tls"][0]["hosts"] == hosts
    assert production.variables(services(production)[0])["INKTABLE_PUBLIC_URL"] == f"https://{hosts[0]}"


def test_all_but_redis_have_a_disruption_budget(overlays):
    production = overlays["production"]
    budgets = production.all("PodDisruptionBudget").values()
    covered = [pod for budget in budgets for pod in production.selected(budget["spec"]["selector"])]
    assert [pod.app for pod in production.pods if covered.count(pod) != 1] == ["redis"]


def test_the_nats_certificate_names_each_node(deploy, overlays):
    command = ["openssl", "x509", "-noout", "-text", "-in", deploy / "secrets/nats.crt"]
    names = set(re.findall(r"DNS:([\w.-]+)", subprocess.check_output(command, text=True)))
    assert {f"{pod.name}.nats" for pod in overlays["production"].pods if pod.app == "nats"} <= names


def test_secrets_are_private_never_replaced_and_ignored_by_git(deploy):
    made = {file: file.read_bytes() for file in (deploy / "secrets").iterdir() if file.name != "kustomization.yaml"}
    assert subprocess.check_output([deploy / "make-secrets.sh"]) == b""
    assert all(file.read_bytes() == data and file.stat().st_mode & 0o077 == 0 for file, data in made.items())
    assert (DEPLOY / "secrets/.gitignore").read_text().split() == ["*", "!.gitignore", "!kustomization.yaml"]


def test_skaffold_builds_the_image_that_each_overlay_runs(overlays):
    skaffold = yaml.safe_load((ROOT / "skaffold.yaml").read_bytes())
    (artifact,) = skaffold["build"]["artifacts"]
    assert (ROOT / artifact["docker"]["dockerfile"]).is_file()
    assert [profile["name"] for profile in skaffold["profiles"]] == list(overlays)
    for profile in skaffold["profiles"]:
        manifests = overlays[profile["name"]]
        assert profile["manifests"]["kustomize"]["paths"] == [f"deploy/overlays/{profile['name']}"]
        assert {pod.container["image"] for pod in services(manifests)} == {artifact["image"]}
        for forward in profile.get("portForward", []):
            assert forward["namespace"] in manifests.all("Namespace")
            assert manifests.reached(forward["resourceName"], forward["port"])


def test_skaffold_labels_pods_alike_on_every_run_so_that_nats_and_redis_stay_up():
    assert "SKAFFOLD_LABEL=skaffold.dev/run-id=inktable" in (ROOT / "skaffold.env").read_text().splitlines()


def test_every_alert_says_what_to_do_and_is_tested_and_documented():
    (group,) = yaml.safe_load((DEPLOY / "monitoring/alerts.yaml").read_bytes())["groups"]
    assert all(rule["annotations"].keys() == {"summary", "action"} for rule in group["rules"])
    for file in ("monitoring/alerts.test.yaml", "README.md"):
        named = set(re.findall(r"\bInktable[A-Z]\w+", (DEPLOY / file).read_text()))
        assert named == {rule["alert"] for rule in group["rules"]}, file
