"""Has the programs that read deploy/'s files check them: `python -m scripts.check_deploy`.

Each check that passes is run again on files with errors planted in them, and must then fail.
"""

import asyncio
import json
import re
import sys
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inktable.infra.runtime.errors import StartupError

from .api_server import ApiServer, api_server
from .tools import Invalid, compose_config, copy_with_secrets, render, run_tool, with_oidc


class Planted(NamedTuple):
    file: str
    right: str
    wrong: str
    complaint: str


Check = Callable[[Path], Awaitable[object]]

IN_BASE = [
    Planted("base/every-service.yaml", "livenessProbe", "livenesProbe", "unknown field"),
    Planted("base/hardening.yaml", "runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
]
IN_PRODUCTION = [
    Planted("base/deployments.yaml", "{labels: {app: timer}}", "{labels: {app: timers}}", "does not match"),
    Planted("base/hardening.yaml", "drop: [ALL]", "drop: [CHOWN]", "PodSecurity"),
    Planted("base/network-policies.yaml", "169.254.0.0/16", "169.254.0.0/33", "CIDR"),
    Planted("overlays/production/nats.yaml", "limits: {memory: 4Gi}", "limits: {memory: 2Gi}", "memory limit"),
    Planted("overlays/production/autoscaling.yaml", "maxReplicas: 8", "maxReplicas: 1", "minReplicas"),
]
IN_OIDC = [Planted("components/oidc/network-policy.yaml", "169.254.0.0/16", "169.254.0.0/33", "CIDR")]
IN_COMPOSE = [
    Planted("compose.yaml", "stop_signal", "stop_signals", "stop_signals"),
    Planted("compose.yaml", "${GRAFANA_PASSWORD:?}", "${GRAFANA_PASWORD}", "GRAFANA_PASWORD"),
    Planted("compose/Caddyfile", "lb_try_duration", "lb_try_durations", "lb_try_durations"),
]
IN_MONITORING = [
    Planted("monitoring/alerts.yaml", "sum by (le)", "sum bye (le)", "parse"),
    Planted("monitoring/alerts.yaml", "> 0.25", "> 2.5", "InktableMovesSlow"),
    Planted("monitoring/dashboard.json", "(inktable_live)", "(inktable_live", "parse"),
]


async def check_overlay(server: ApiServer, name: str, deploy: Path) -> None:
    await server.apply(await render(deploy / "overlays" / name), "--dry-run=server")


async def check_compose(deploy: Path) -> None:
    await compose_config(deploy)
    await run_tool("caddy", "adapt", "--adapter=caddyfile", "--config", deploy / "compose" / "Caddyfile")


async def check_monitoring(deploy: Path) -> None:
    folder = deploy / "monitoring"
    # This also checks the rules that the file names.
    await run_tool("promtool", "check", "config", folder / "prometheus.yml")
    await run_tool("promtool", "test", "rules", folder / "alerts.test.yaml")
    panels = json.loads((folder / "dashboard.json").read_bytes())["panels"]
    queries = [re.sub(r"\$__\w+", "1m", target["expr"]) for panel in panels for target in panel["targets"]]
    rules = [{"record": f"query_{number}", "expr": query} for number, query in enumerate(queries)]
    (folder / "dashboard-queries.json").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    await run_tool("promtool", "check", "rules", folder / "dashboard-queries.json")


async def is_caught(check: Check, deploy: Path, planted: Planted) -> bool:
    file = deploy / planted.file
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace(planted.right, planted.wrong), encoding="utf-8")
    try:
        await check(deploy)
    except Invalid as error:
        return planted.complaint in str(error)
    finally:
        file.write_text(text, encoding="utf-8")
    return False


async def passes(name: str, check: Check, deploy: Path, errors: list[Planted]) -> bool:
    try:
        await check(deploy)
    except Invalid as error:
        print(f"{name}: FAILED\n{str(error).replace(str(deploy), 'deploy')}", flush=True)
        return False
    missed = [planted for planted in errors if not await is_caught(check, deploy, planted)]
    for planted in missed:
        print(f"{name}: FAILED to catch `{planted.wrong}` planted for `{planted.right}` in deploy/{planted.file}")
    if not missed:
        print(f"{name}: valid, and all {len(errors)} planted errors were caught", flush=True)
    return not missed


async def check_all(folder: Path) -> bool:
    deploy = await copy_with_secrets(folder)
    results = [
        await passes("Compose and Caddy", check_compose, deploy, IN_COMPOSE),
        await passes("Alerts and dashboard", check_monitoring, deploy, IN_MONITORING),
    ]
    async with api_server(folder) as server:
        # A dry run needs its namespace, whose labels ask for PodSecurity.
        await server.apply(await render(deploy / "secrets"))
        await server.apply(await render(deploy / "overlays" / "dev"), "--selector=pod-security.kubernetes.io/enforce")
        for name, errors in {"dev": IN_BASE, "production": IN_PRODUCTION, with_oidc(deploy).name: IN_OIDC}.items():
            results.append(await passes(f"The {name} overlay", partial(check_overlay, server, name), deploy, errors))
    return all(results)


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory(prefix="inktable-deploy-") as scratch:
            sys.exit(not asyncio.run(check_all(Path(scratch))))
    except (StartupError, Invalid) as error:
        sys.exit(str(error))
