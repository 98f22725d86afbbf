"""Records the test vectors again: `python -m scripts.record_vectors --server URL --token KEY`."""

import argparse
import asyncio
import json
import os
from pathlib import Path
from typing import Any

from inktable.protocol.refusal import Refusal

from .cases import CASES, Case
from .recording import recording
from .scenes import Scene

_LINE_CHARS = 120
# These are long, and seldom what a reader looks for.
_ON_ONE_LINE = {"view", "room", "players", "history", "response"}


async def record(url: str, key: str, out: Path) -> None:
    async def record_one(case: Case, scene: type[Scene]) -> None:
        async with recording(url, key, scene, as_drawer=case.as_drawer) as recorded:
            await case.script(recorded)
        vector = {"format": 1, "description": case.script.__doc__, "steps": recorded.steps}
        _write(out / scene.game / f"{case.script.__name__.replace('_', '-')}.json", vector)

    # A case mostly waits for its ink to be stored.
    await asyncio.gather(*(record_one(case, scene) for case in CASES for scene in case.scenes))


def _write(path: Path, vector: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_layout(vector) + "\n", encoding="utf-8")


def _flat(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _layout(value: Any, indent: str = "", name: str = "") -> str:
    """Returns JSON in which whatever fits on a line is on one."""
    flat, inner = _flat(value), indent + "  "
    if name in _ON_ONE_LINE or not isinstance(value, dict | list) or len(indent + name + flat) + 5 <= _LINE_CHARS:
        return flat
    if isinstance(value, list):
        items = (_flat(item) if name == "events" else _layout(item, inner) for item in value)
        return "[\n" + ",\n".join(inner + item for item in items) + f"\n{indent}]"
    members = (f"{inner}{json.dumps(key)}: {_layout(item, inner, key)}" for key, item in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Record the test vectors from a running server.")
    parser.add_argument("--server", default=os.environ.get("INKTABLE_SERVER", "http://127.0.0.1:8080"), metavar="URL")
    parser.add_argument("--token", required=True, metavar="KEY", help="an API key with the scope moderation")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "vectors", metavar="DIR")
    arguments = parser.parse_args()
    try:
        asyncio.run(record(arguments.server.rstrip("/"), arguments.token, arguments.out))
    except Refusal as refusal:
        parser.exit(1, f"The recording failed: {refusal.message}\n")


if __name__ == "__main__":
    main()
