"""Rendered manifests, read as Kubernetes reads them."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from scripts.check_deploy.tools import render

ADDRESS = re.compile(r"(?<![\w.-])([a-z][a-z0-9.-]*|0\.0\.0\.0):(\d{4,5})\b")


@dataclass(frozen=True, eq=False)
class Pod:
    name: str
    template: dict

    @property
    def labels(self):
        return self.template["metadata"]["labels"]

    @property
    def app(self):
        return self.labels["app"]

    @property
    def container(self):
        (container,) = self.template["spec"]["containers"]
        return container

    @property
    def ports(self):
        return {port["name"]: port["containerPort"] for port in self.container["ports"]}

    def matches(self, selector):
        sets = selector.get("matchExpressions", [])
        assert all(each["operator"] == "In" for each in sets)
        return selector.get("matchLabels", {}).items() <= self.labels.items() and all(
            self.labels.get(each["key"]) in each["values"] for each in sets
        )


class Manifests:
    def __init__(self, text):
        self.objects = list(yaml.safe_load_all(text))
        fewest = {
            scaler["spec"]["scaleTargetRef"]["name"]: scaler["spec"]["minReplicas"]
            for scaler in self.all("HorizontalPodAutoscaler").values()
        }
        self.pods = [
            Pod(f"{name}-{number}", workload["spec"]["template"])
            for name, workload in (self.all("StatefulSet") | self.all("Deployment")).items()
            for number in range(workload["spec"].get("replicas", fewest.get(name, 1)))
        ]

    @classmethod
    async def of(cls, *folders: Path):
        return cls("---\n".join([await render(folder) for folder in folders]))

    def all(self, kind):
        return {each["metadata"]["name"]: each for each in self.objects if each["kind"] == kind}

    def selected(self, selector):
        return [pod for pod in self.pods if pod.matches(selector)]

    def secret(self, name):
        return {key: base64.b64decode(value).decode() for key, value in self.all("Secret")[name]["data"].items()}

    def variables(self, pod):
        found = {}
        for source in pod.container.get("envFrom", []):
            found |= self.all("ConfigMap")[source["configMapRef"]["name"]]["data"]
        for variable in pod.container["env"]:
            match variable:
                case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                    found[variable["name"]] = self.secret(name)[key]
                case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                    found[variable["name"]] = pod.name
                case _:
                    found[variable["name"]] = _expanded(variable["value"], found)
        return found

    def command(self, pod):
        variables = self.variables(pod)
        return [_expanded(word, variables) for word in pod.container["command"] + pod.container.get("args", [])]

    def mounts(self, pod):
        """The files in each folder that is mounted."""
        volumes = {volume["name"]: volume for volume in pod.template["spec"].get("volumes", [])}
        return {
            mount["mountPath"]: self._files(volumes.get(mount["name"]))
            for mount in pod.container.get("volumeMounts", [])
        }

    def _files(self, volume):
        match volume:
            case {"configMap": {"name": name}}:
                return self.all("ConfigMap")[name]["data"]
            case {"secret": {"secretName": name, "items": items}}:
                return {item["path"]: self.secret(name)[item["key"]] for item in items}
            case {"secret": {"secretName": name}}:
                return self.secret(name)
        return {}

    def reached(self, host, port):
        """The pods behind a Service's name and port, each with its own port. A virtual address gives one of them."""
        pod_name, _, name = host.rpartition(".")
        service = self.all("Service")[name]["spec"]
        (target,) = [each["targetPort"] for each in service["ports"] if port in (each["port"], each["name"])]
        pods = [pod for pod in self.selected({"matchLabels": service["selector"]}) if pod_name in ("", pod.name)]
        assert pods, f"nothing is behind {host}"
        return [(pod, pod.ports[target]) for pod in (pods if service.get("clusterIP") == "None" else pods[:1])]


def _expanded(text, variables):
    return re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], text)
