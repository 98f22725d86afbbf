"""Runs the manifests' pods as processes. Only their addresses, ports and paths are changed."""

import asyncio
import re
import shlex
import subprocess
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from chaos.cluster.nats import until_streams_fit
from inktable.infra.runtime.ports import LOOPBACK, free_port
from inktable_launcher.programs.binaries import NATS_SERVER, REDIS_SERVER, find
from inktable_launcher.programs.children import exited, spawn, stop
from tests.support.forked import Forked
from tests.support.manifests import ADDRESS
from tests.support.process import http_get
from tests.support.servers import chosen_binary
from tests.support.waiting import eventually


class Pods:
    def __init__(self, manifests, folder, programs):
        self.manifests, self._folder, self._programs = manifests, folder, programs
        self._ports = {(pod, port): free_port() for pod in manifests.pods for port in pod.ports.values()}
        self.processes = {}

    def of(self, **labels):
        return self.manifests.selected({"matchLabels": labels})

    def address(self, pod, port_name):
        return f"{LOOPBACK}:{self._ports[pod, pod.ports[port_name]]}"

    def root(self, pod):
        return self._folder / pod.name

    def log(self, pod):
        return self._folder / f"{pod.name}.log"

    async def start(self, *pods):
        for pod in pods:
            self._spawn(pod)
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            for pod in pods:
                if probe in pod.container:
                    await eventually(lambda pod=pod, probe=probe: self._passes(pod, pod.container[probe]), 120)

    async def until_streams_fit(self):
        async def restart(pod):
            await stop(self.processes[pod])
            await self.start(pod)

        client = self.of(app="rules")[0]
        variables = self._mount(client)
        restarts = [partial(restart, pod) for pod in self.of(app="nats")]
        await until_streams_fit(variables["INKTABLE_NATS_URL"], restarts, Path(variables["INKTABLE_NATS_CA_FILE"]))

    async def delete(self, pod):
        """Runs the hook, sends SIGTERM, and gives the exit status. A hook that only sleeps is skipped."""
        process = self.processes[pod]
        if hook := pod.container.get("lifecycle", {}).get("preStop", {}).get("exec"):
            own = f"{shlex.quote(str(self._programs[NATS_SERVER.name]))} --signal ldm={process.pid}"
            command = [word.replace("nats-server --signal ldm=1 ", f"{own} ") for word in hook["command"]]
            assert command != hook["command"], "a hook must be aimed at the pod's own process before it is run here"
            await asyncio.to_thread(subprocess.run, command, check=True)
        process.terminate()
        return await asyncio.wait_for(exited(process), pod.template["spec"].get("terminationGracePeriodSeconds", 30))

    def _spawn(self, pod):
        root, variables = self.root(pod), self._mount(pod)
        program, *words = [self._mapped(pod, word) for word in self.manifests.command(pod)]
        env, log = variables | {"HOME": str(root)}, self.log(pod)
        if program == "inktable":
            self.processes[pod] = Forked("inktable_cli", words, env, log, log, cwd=root)
        else:
            self.processes[pod] = spawn([str(self._programs[program]), *words], env=env, log=log, cwd=root)

    def _mount(self, pod):
        """Writes the pod's files, and gives its variables."""
        root = self.root(pod)
        root.mkdir(exist_ok=True)
        for mount, files in self.manifests.mounts(pod).items():
            Path(f"{root}{mount}").mkdir(parents=True, exist_ok=True)
            for name, text in files.items():
                Path(f"{root}{mount}", name).write_text(self._mapped(pod, text) if name.endswith(".conf") else text)
        return {name: self._mapped(pod, value) for name, value in self.manifests.variables(pod).items()}

    def _mapped(self, pod, text):
        def addresses(found):
            host, port = found[1], int(found[2])
            ends = [(pod, port)] if host == "0.0.0.0" else self.manifests.reached(host, port)
            return ",".join(f"{LOOPBACK}:{self._ports[end]}" for end in ends)

        if text.isdigit():
            return str(self._ports.get((pod, int(text)), text))
        if mounts := "|".join(self.manifests.mounts(pod)):
            text = re.sub(rf'(?<![^"=])({mounts})\b', lambda mount: f"{self.root(pod)}{mount[0]}", text)
        return LOOPBACK if text == "0.0.0.0" else ADDRESS.sub(addresses, text)

    async def _passes(self, pod, probe):
        assert self.processes[pod].poll() is None, self.log(pod).read_text()
        if get := probe.get("httpGet"):
            return (await http_get(f"http://{self.address(pod, get['port'])}{get['path']}"))[0] == 200
        try:
            _, connection = await asyncio.open_connection(*self.address(pod, probe["tcpSocket"]["port"]).split(":"))
        except ConnectionRefusedError:
            return False
        connection.close()
        return True


@asynccontextmanager
async def running_pods(manifests, folder):
    programs = {program.name: await find(program, chosen_binary(program)) for program in (NATS_SERVER, REDIS_SERVER)}
    pods = Pods(manifests, folder, programs)
    try:
        await pods.start(*pods.of(app="nats"), *pods.of(app="redis"))
        await pods.until_streams_fit()
        await pods.start(*pods.of(role="service"))
        yield pods
    finally:
        await asyncio.gather(*(stop(process, 0) for process in pods.processes.values()))
