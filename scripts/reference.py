"""Writes `docs/integrate/reference.md` from the comments in the public protos."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    ServiceDescriptorProto,
)
from google.rpc import code_pb2

from proto_sources import PACKAGE, REASON, Comments, Place, map_entry_of, public_files

INTRODUCTION = """\
# API reference

`make generate` writes this page from the comments in [`protos/inktable/v1`](../../protos/inktable/v1): edit those.
Start with [Your own client](clients.md), and see [the API](api.md) for what holds for every call. A call's path is
`/inktable.v1.<Service>/<Call>`. In JSON a field's name is in lowerCamelCase, and a 64-bit integer is a string."""


class Source:
    """One proto file, as blocks of Markdown. A link to a type is `(#<name>)` until `_with_anchors` has run."""

    def __init__(self, file: FileDescriptorProto) -> None:
        self.file, self.name = file, Path(file.name).name
        self._text = Comments(file).markdown

    def services(self) -> Iterator[str]:
        for index, service in enumerate(self.file.service):
            yield from self._service(service, (FileDescriptorProto.SERVICE_FIELD_NUMBER, index))

    def reasons(self) -> Iterator[str]:
        # Imported late, because it needs the Python code that is generated just before this page.
        from inktable.protocol.refusal import Refusal

        for index, enum in enumerate(self.file.enum_type):
            if enum.name == REASON:
                place = FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, index
                rows = [
                    (f"`{reason}`", code_pb2.Code.Name(Refusal(reason, "").code), meaning)
                    for name, _, meaning in self._values(enum, place)[1:]
                    for reason in [name.strip("`").removeprefix("REASON_")]
                ]
                yield from (self._text(place), _table(("Reason", "Status code", "Meaning"), rows))

    def types(self) -> Iterator[str]:
        yield f"### {self.name}"
        for index, message in enumerate(self.file.message_type):
            yield from self._message(message, "", (FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(self.file.enum_type):
            yield from self._enum(enum, "", (FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, index))

    def _service(self, service: ServiceDescriptorProto, place: Place) -> Iterator[str]:
        yield from (f"### {service.name}", self._text(place))
        for index, call in enumerate(service.method):
            takes = "a stream of " * call.client_streaming + _link(call.input_type)
            gives = "a stream of " * call.server_streaming + _link(call.output_type)
            text = self._text((*place, ServiceDescriptorProto.METHOD_FIELD_NUMBER, index))
            yield from (f"#### {service.name}.{call.name}", f"{takes} → {gives}", text)

    def _message(self, message: DescriptorProto, outer: str, place: Place) -> Iterator[str]:
        name = outer + message.name
        rows = [
            (f"`{field.name}`", _type_of(field, message), self._text((*place, message.FIELD_FIELD_NUMBER, index)))
            for index, field in enumerate(message.field)
        ]
        yield from (f"#### {name}", self._text(place), _table(("Field", "Type", "Notes"), rows))
        for index, oneof in enumerate(message.oneof_decl):
            if text := self._text((*place, message.ONEOF_DECL_FIELD_NUMBER, index)):
                yield f"`{oneof.name}`: {text}"
        for index, nested in enumerate(message.nested_type):
            if not nested.options.map_entry:
                yield from self._message(nested, f"{name}.", (*place, message.NESTED_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(message.enum_type):
            yield from self._enum(enum, f"{name}.", (*place, message.ENUM_TYPE_FIELD_NUMBER, index))

    def _enum(self, enum: EnumDescriptorProto, outer: str, place: Place) -> Iterator[str]:
        yield f"#### {outer}{enum.name}"
        if outer + enum.name == REASON:
            yield "See [Errors](#<Errors>)."
        else:
            yield from (self._text(place), _table(("Value", "Number", "Notes"), self._values(enum, place)))

    def _values(self, enum: EnumDescriptorProto, place: Place) -> list[tuple[str, str, str]]:
        return [
            (f"`{value.name}`", str(value.number), self._text((*place, enum.VALUE_FIELD_NUMBER, index)))
            for index, value in enumerate(enum.value)
        ]


def _link(type_name: str) -> str:
    name = type_name.removeprefix(PACKAGE)
    return f"[{name}](#<{name}>)"


def _type_of(field: FieldDescriptorProto, message: DescriptorProto) -> str:
    if entry := map_entry_of(field, message):
        return "map of " + " to ".join(_type_of(part, entry) for part in entry.field)
    name = _link(field.type_name) if field.type_name else field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if field.label == field.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`" if field.HasField("oneof_index") else name


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table, without the columns that no row fills."""
    filled = [index for index in range(len(titles)) if any(row[index] for row in rows)]
    lines = [[" ".join(row[index].replace("|", "\\|").split()) for index in filled] for row in (titles, *rows)]
    lines.insert(1, ["---"] * len(filled))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def _with_anchors(page: str) -> str:
    """Turns each `(#<heading>)` into that heading's anchor. GitHub numbers the headings that would share an anchor."""
    anchors: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ (.*)", page, re.MULTILINE):
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        anchors[heading] = f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1
    return re.sub(r"\(#<(.+?)>\)", lambda found: f"(#{anchors[found[1]]})", page)


def reference() -> str:
    sources = [Source(file) for file in public_files()]
    calls = [
        (_link(service.name), ", ".join(f"[{c.name}](#<{service.name}.{c.name}>)" for c in service.method))
        for source in sources
        for service in source.file.service
    ]
    blocks = [
        INTRODUCTION,
        _table(("Service", "Calls"), calls),
        f"Then come the [errors](#<Errors>), and the types by file: {', '.join(_link(each.name) for each in sources)}.",
        "## Calls",
        *(block for source in sources for block in source.services()),
        "## Errors",
        *(block for source in sources for block in source.reasons()),
        "## Messages and enums",
        *(block for source in sources for block in source.types()),
    ]
    return _with_anchors("\n\n".join(filter(None, blocks)) + "\n")
