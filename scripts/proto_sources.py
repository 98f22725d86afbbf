"""The public protos with their comments, for the reference and the OpenAPI document."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ".inktable.v1."
REASON = "Reason"

# Where a declaration is in its file, as protobuf's `SourceCodeInfo` counts.
Place = tuple[int, ...]


@cache
def public_files() -> list[FileDescriptorProto]:
    build = [str(Path(sys.executable).with_name("buf")), "build", "--as-file-descriptor-set", "--output", "-"]
    files = FileDescriptorSet.FromString(subprocess.check_output(build, cwd=ROOT)).file
    return sorted((file for file in files if f".{file.package}." == PACKAGE), key=lambda file: file.name)


class Comments:
    def __init__(self, file: FileDescriptorProto) -> None:
        self._by_place = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}

    def markdown(self, place: Place) -> str:
        """A comment's paragraphs, each on one line, with what Markdown would take for markup escaped outside code."""
        text = "\n\n".join(" ".join(each.split()) for each in re.split(r"\n\s*\n", self._by_place.get(place, "")))
        return re.sub(r"(`[^`]*`)|[<*]", lambda found: found[1] or f"\\{found[0]}", text)


def map_entry_of(field: FieldDescriptorProto, message: DescriptorProto) -> DescriptorProto | None:
    """The message that holds a key and a value, if the field is a map."""
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{message.name}.{entry.name}"):
            return entry
    return None
