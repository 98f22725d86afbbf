import pytest

from tests.support.examples import ROOT
from tests.support.vectors import run_vector

VECTORS = sorted((ROOT / "vectors").glob("*/*.json"))


@pytest.mark.parametrize("path", VECTORS, ids=lambda path: f"{path.parent.name}/{path.stem}")
async def test_the_python_sdk_passes(path):
    await run_vector(path)


def test_the_page_lists_every_case():
    page = (ROOT / "docs/integrate/vectors.md").read_text()
    assert VECTORS
    assert [path.stem for path in VECTORS if f"| `{path.stem}` |" not in page] == []
