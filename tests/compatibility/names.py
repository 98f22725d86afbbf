"""The promised names that no proto holds. `make freeze` runs this to add the new ones to names.txt."""

import inspect
import re
import textwrap
from enum import EnumType
from importlib import import_module
from pathlib import Path
from typing import get_args

import typer
from prometheus_client import REGISTRY

import inktable.client
from inktable.client.pictures import picture_of
from inktable.client.season import SeasonCalls
from inktable.client.tournament import TournamentCalls
from inktable.infra.runtime.settings import ENV_PREFIX, Settings
from inktable.protocol import webhook_types
from inktable.protocol.scopes import Scope
from inktable_cli.main import app
from inktable_cli.serve import ServiceName

LIST = Path(__file__).with_name("names.txt")
_ROOT = Path(__file__).resolve().parents[2]
_SDK = _ROOT / "clients/sdk/dist"


def promised():
    return set(LIST.read_text(encoding="utf-8").splitlines())


def choices(annotation):
    if isinstance(annotation, EnumType):
        return [member.value for member in annotation]
    return [choice for inner in get_args(annotation) for choice in choices(inner)]


def commands(command, path):
    yield f"command {path}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        for name in [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts + each.secondary_opts:
            yield f"command {path} {name}"
            yield from (f"command {path} {name} {choice}" for choice in choices(each.type_descriptor.annotation))
        if each.envvar:
            yield f"setting {each.envvar}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def settings():
    return {f"setting {ENV_PREFIX}{name.upper()}" for name in Settings.model_fields.keys() - {"lasting_secret"}}


def metrics():
    for service in ServiceName:
        import_module(f"inktable_{service}.service")
    for family in REGISTRY.collect():
        if family.name.startswith("inktable_"):
            name = f"metric {family.type} {family.name}"
            yield name
            yield from (f"{name} {label}" for label in REGISTRY._names_to_collectors[family.name]._labelnames)


def python_names(thing, path):
    """With a function's parameters, a class's own and inherited attributes, and what a module itself defines."""
    yield f"python {path}"
    if inspect.isfunction(thing):
        yield from (f"python {path}({name})" for name in inspect.signature(thing).parameters if name != "self")
    elif inspect.isclass(thing) or inspect.ismodule(thing):
        source = inspect.getsource(thing)
        for name, member in vars(thing).items():
            is_own = inspect.isclass(thing) or re.search(rf"^(def {name}\(|(\w+, )*{name}\b.* = )", source, re.M)
            if is_own and not name.startswith("_"):
                yield from python_names(member, f"{path}.{name}")
        if inspect.isclass(thing):
            yield from (f"python {path}.{name}" for name in re.findall(r"\bself\.([a-z]\w*)", source))
            for base in thing.__bases__:
                if base.__module__.startswith("inktable."):
                    yield from python_names(base, path)


def python_sdk():
    for name in inktable.client.__all__:
        yield from python_names(getattr(inktable.client, name), name)
    yield from python_names(inktable.client.Client.__init__, "Client")
    yield from python_names(TournamentCalls, "TournamentCalls")
    yield from python_names(SeasonCalls, "SeasonCalls")
    yield from python_names(picture_of, "pictures.picture_of")


def typescript_names(name, declarations):
    """With the members of a class, an interface or an object."""
    body = re.search(rf"^export (?:declare )?(?:class|interface|const) {name}\b.*{{\n((?: .*\n)*)", declarations, re.M)
    members = re.findall(r"^ {4}(?:(?:readonly|get|set|static) )*(\w+)[?:(<]", body[1] if body else "", re.M)
    return [name, *(f"{name}.{member}" for member in members)]


def typescript_sdk():
    """From the built declarations. A generated type's fields and its schema follow from the protos."""
    index = (_SDK / "index.d.ts").read_text(encoding="utf-8")
    for namespace, body in re.findall(r"^export declare namespace (\w+) {\n((?: .*\n)*)", index, re.M):
        text = re.sub(r"^(?=\w)", "export ", textwrap.dedent(body), flags=re.M)
        for name in re.findall(r"^export \w+ (\w+)", text, re.M):
            yield from (f"typescript {namespace}.{each}" for each in typescript_names(name, text))
    for clause, module in re.findall(r'^export (.*) from "(.*)"', index, re.M):
        text = (_SDK / module).with_suffix(".d.ts").read_text(encoding="utf-8") if module.startswith(".") else ""
        if clause.startswith("*"):
            exported = re.findall(r"^export (?:declare )?+\w+ (\w+)\b(?<!Schema)", text, re.M)
        else:
            exported = re.findall(r"(\w+)\s*[,}]", clause)
        yield from (f"typescript {each}" for name in exported for each in typescript_names(name, text))


def embedding():
    """The names in `@inktable/sdk/embed`, and each message between a frame and its page, with its fields."""
    text = (_SDK / "embed.d.ts").read_text(encoding="utf-8")
    for name in re.findall(r"^export (?:declare )?+\w+ (\w+)", text, re.M):
        yield from (f"typescript embed/{each}" for each in typescript_names(name, text))
    for kind, body in re.findall(r'^ {4}type: "(\w+)";\n((?: .*\n)*)', text, re.M):
        yield f"message {kind}"
        yield from (f"message {kind} {field}" for field in re.findall(r"^ {4}(\w+)[?:]", body, re.M))


def strings():
    """Values that the protos carry as plain strings. Refusals' reasons are an enum there."""
    return {*(f"event {kind}" for kind in webhook_types.ALL), *(f"scope {scope}" for scope in Scope)}


def routes():
    """What a server should answer. The test asks a real one for each that is promised."""
    yield from (f"route GET {path}" for path in ("/", "/live", "/healthz", "/readyz", "/openapi.json", "/admin"))
    for proto in (_ROOT / "protos/inktable/v1").glob("*.proto"):
        for service in import_module(f"inktable.v1.{proto.stem}_pb2").DESCRIPTOR.services_by_name.values():
            unary = (method for method in service.methods if not method.server_streaming)
            yield from (f"route POST /{service.full_name}/{method.name}" for method in unary)


def present():
    cli = commands(typer.main.get_command(app), "inktable")
    return {*cli, *settings(), *metrics(), *python_sdk(), *typescript_sdk(), *embedding(), *strings(), *routes()}


if __name__ == "__main__":
    names = present() | (promised() if LIST.exists() else set())
    LIST.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
