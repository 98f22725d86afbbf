"""Draws the built-in sketchbook on one sheet: `python -m scripts.contact_sheet docs/images/sketchbook.png`."""

import argparse
import html
import io
import random
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from inktable.bots.sketches.pages import built_in_pages
from inktable.bots.sketches.strokes import Drawing, wobbled
from tests.support.browser.chromium import find_chromium

_GREYS = 6
_STYLE = """
body { margin: 6px; display: flex; flex-wrap: wrap; font: 9px sans-serif; text-align: center }
div { display: grid; justify-content: center; width: 68px; margin: 2px 0; white-space: nowrap }
svg { display: block; margin: auto; width: 56px; fill: none; stroke: black; stroke-width: 2; stroke-linejoin: round }
"""


def _cell(name: str, drawing: Drawing) -> str:
    lines = (" ".join(f"{point.real:.1f},{point.imag:.1f}" for point in line * 100) for line in drawing)
    shapes = "".join(f'<polyline points="{points}"/>' for points in lines)
    return f'<div><svg viewBox="0 0 100 100">{shapes}</svg>{html.escape(name)}</div>'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a PNG file")
    parser.add_argument("words", nargs="*", help="English names: every drawing of these, not the first of each thing")
    arguments = parser.parse_args()
    rng = random.Random(0)
    cells = [
        _cell(page.names["en"], wobbled(drawing, rng))
        for page in built_in_pages()
        if not arguments.words or page.names["en"] in arguments.words
        for drawing in page.drawings[: None if arguments.words else 1]
    ]
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=find_chromium()).new_page(
            viewport={"width": 1576, "height": 80}
        )
        tab.set_content(f"<style>{_STYLE}</style>{''.join(cells)}")
        sheet = Image.open(io.BytesIO(tab.screenshot(full_page=True)))
    # A few greys keep the lines smooth, in under a third of the bytes.
    sheet.convert("L").quantize(_GREYS).save(arguments.out, optimize=True)


if __name__ == "__main__":
    main()
