"""Data from other projects, which is not ours to ship. It is read from beside the checkout."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2].parent / "shared"


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is not on this machine")
    return SHARED / name
