"""The protos' messages and enums as schemas of their proto3 JSON."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

from proto_sources import PACKAGE, Comments, Place, map_entry_of

Json = dict[str, Any]

_INT32 = {"type": "integer", "format": "int32"}
# OpenAPI has no unsigned formats, and a client's `int32` would overflow at half of this range.
_UINT32 = {"type": "integer", "format": "int64", "minimum": 0, "maximum": 2**32 - 1}
_INT64 = {"type": "string", "format": "int64", "pattern": "^-?[0-9]+$"}
_UINT64 = {"type": "string", "format": "uint64", "pattern": "^[0-9]+$"}
_SCALARS: dict[int, Json] = {
    Field.TYPE_BOOL: {"type": "boolean"},
    Field.TYPE_STRING: {"type": "string"},
    Field.TYPE_BYTES: {"type": "string", "format": "byte"},
    Field.TYPE_FLOAT: {"type": "number", "format": "float"},
    Field.TYPE_DOUBLE: {"type": "number", "format": "double"},
    **dict.fromkeys((Field.TYPE_INT32, Field.TYPE_SINT32, Field.TYPE_SFIXED32), _INT32),
    **dict.fromkeys((Field.TYPE_UINT32, Field.TYPE_FIXED32), _UINT32),
    **dict.fromkeys((Field.TYPE_INT64, Field.TYPE_SINT64, Field.TYPE_SFIXED64), _INT64),
    **dict.fromkeys((Field.TYPE_UINT64, Field.TYPE_FIXED64), _UINT64),
}
# A client only copies this from an archive, which leaves zero values out. Spelling it out would make the table and all
# the events types of requests too, and so take `required` from them in answers.
_OPAQUE = f"{PACKAGE}GameCommit"
_OPAQUE_NOTE = "Send it as it stands in the archive."


@dataclass(frozen=True)
class _Declaration:
    type: DescriptorProto | EnumDescriptorProto
    comments: Comments
    place: Place

    def comment(self, *within: int) -> str:
        return self.comments.markdown((*self.place, *within))


class Types:
    """The messages and enums of some files, by their full names, such as `.inktable.v1.InkChunk.Undo`."""

    def __init__(self, files: Sequence[FileDescriptorProto]) -> None:
        self._declared: dict[str, _Declaration] = {}
        for file in files:
            comments = Comments(file)
            self._declare(file.message_type, PACKAGE, comments, (file.MESSAGE_TYPE_FIELD_NUMBER,))
            self._declare(file.enum_type, PACKAGE, comments, (file.ENUM_TYPE_FIELD_NUMBER,))
        self._json_names = {field.name: field.json_name for name in self._declared for field in self._fields(name)}

    def _declare(
        self, types: Iterable[DescriptorProto | EnumDescriptorProto], outer: str, comments: Comments, within: Place
    ) -> None:
        for index, each in enumerate(types):
            name, place = outer + each.name, (*within, index)
            self._declared[name] = _Declaration(each, comments, place)
            if isinstance(each, DescriptorProto):
                self._declare(each.nested_type, f"{name}.", comments, (*place, each.NESTED_TYPE_FIELD_NUMBER))
                self._declare(each.enum_type, f"{name}.", comments, (*place, each.ENUM_TYPE_FIELD_NUMBER))

    def with_fields(self, *names: str) -> list[str]:
        """The messages that have all of these fields."""
        return sorted(each for each in self._declared if {field.name for field in self._fields(each)} >= set(names))

    def comment(self, name: str) -> str:
        return self.in_json_terms(self._declared[name].comment())

    def values(self, name: str) -> dict[str, str]:
        """An enum's values, each with its comment."""
        declared = self._declared[name]
        enum = declared.type
        assert isinstance(enum, EnumDescriptorProto)
        return {value.name: declared.comment(enum.VALUE_FIELD_NUMBER, index) for index, value in enumerate(enum.value)}

    def in_json_terms(self, comment: str) -> str:
        """Spells the fields that a comment names as JSON does. The keys of an error's metadata are not fields."""
        if "the metadata" in comment:
            return comment

        def respell(code: re.Match[str]) -> str:
            return re.sub(r"\w+", lambda word: self._json_names.get(word[0], word[0]), code[0])

        return re.sub(r"`[\w.]+`", respell, comment)

    def schemas(self, *, sent: Iterable[str], received: Iterable[str]) -> list[tuple[str, Json]]:
        """The named schemas of what a client sends and receives, and of all that those contain."""
        in_requests, in_answers = self._contained_in(sent), self._contained_in(received)
        schemas = []
        for name in in_requests | in_answers:
            declared = self._declared[name]
            if isinstance(declared.type, EnumDescriptorProto):
                schemas.append((schema_name(name), self._enum(name)))
            elif name == _OPAQUE:
                any_object = {"type": "object", "additionalProperties": True}
                schemas.append((schema_name(name), described(any_object, self.comment(name), _OPAQUE_NOTE)))
            elif not declared.type.options.map_entry:
                schema = self._message(declared.type, declared)
                # A message that travels both ways gets neither of these, so that it is one type in a client.
                if name not in in_answers:
                    schema["additionalProperties"] = False
                if name not in in_requests and (required := _always_printed(declared.type)):
                    schema["required"] = required
                schemas.append((schema_name(name), schema))
        return schemas

    def _fields(self, name: str) -> Sequence[Field]:
        if name not in self._declared:
            sys.exit(f"The public protos use {name}, which is not one of their own types.")
        declared = self._declared[name].type
        return declared.field if isinstance(declared, DescriptorProto) else ()

    def _contained_in(self, names: Iterable[str]) -> set[str]:
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += [field.type_name for field in self._fields(name) if field.type_name and name != _OPAQUE]
        return found

    def _enum(self, name: str) -> Json:
        values = self.values(name)
        meanings = "\n".join(f"- `{value}`: {self.in_json_terms(text)}" for value, text in values.items() if text)
        return described({"type": "string", "enum": list(values)}, self.comment(name), meanings)

    def _message(self, message: DescriptorProto, declared: _Declaration) -> Json:
        properties = {}
        for index, field in enumerate(message.field):
            comment = declared.comment(message.FIELD_FIELD_NUMBER, index)
            if entry := map_entry_of(field, message):  # Its comment names keys, which JSON does not respell.
                schema = described({"type": "object", "additionalProperties": _value(entry.field[1])}, comment)
            elif field.label == field.LABEL_REPEATED:
                schema = described({"type": "array", "items": _value(field)}, self.in_json_terms(comment))
            else:
                note = "Leaving it out differs from its zero value." * (field.proto3_optional and _is_scalar(field))
                schema = described(_value(field), f"{self.in_json_terms(comment)} {note}".strip())
            properties[field.json_name] = schema
        # Generators turn `oneOf` into unions of nameless types, so a oneof's members are plain properties.
        oneofs, notes = {}, []
        for index, oneof in enumerate(message.oneof_decl):
            members = [each.json_name for each in message.field if _in_oneof(each) and each.oneof_index == index]
            if len(members) > 1:
                oneofs[oneof.name] = members
                comment = declared.comment(message.ONEOF_DECL_FIELD_NUMBER, index)
                notes.append(f"At most one of these is set: `{'`, `'.join(members)}`. {comment}".strip())
        schema = {"type": "object", "properties": properties} | ({"x-oneofs": oneofs} if oneofs else {})
        return described(schema, *map(self.in_json_terms, [declared.comment(), *notes]))


def schema_name(type_name: str) -> str:
    """`.inktable.v1.InkChunk.Undo` is `InkChunkUndo`, which is an identifier in any language."""
    return type_name.removeprefix(PACKAGE).replace(".", "")


def ref(type_name: str) -> Json:
    return {"$ref": f"#/components/schemas/{schema_name(type_name)}"}


def described(item: Json, *paragraphs: str) -> Json:
    if not (text := "\n\n".join(filter(None, paragraphs))):
        return item
    # OpenAPI 3.0 ignores whatever stands beside a `$ref`.
    return {"description": text} | ({"allOf": [item]} if "$ref" in item else item)


def _value(field: Field) -> Json:
    return ref(field.type_name) if field.type_name else _SCALARS[field.type]


def _is_scalar(field: Field) -> bool:
    return field.type != field.TYPE_MESSAGE


def _in_oneof(field: Field) -> bool:
    return field.HasField("oneof_index")


def _always_printed(message: DescriptorProto) -> list[str]:
    """The fields that `encode_json` prints even at their zero value. Protobuf holds an `optional` field in a oneof."""
    return [
        field.json_name
        for field in message.field
        if field.label == field.LABEL_REPEATED or (_is_scalar(field) and not _in_oneof(field))
    ]
