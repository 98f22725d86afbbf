"""The benchmark's chart: CPU per delivered chunk and per move, by server."""

from xml.sax.saxutils import escape

OURS = "Inktable"

_WIDTH = 680
_MARGIN = 20
_BARS_LEFT = 250
_LONGEST_BAR = 330
_ROW = 26
_BAR = 16
_TITLE = 32
# The chart brings its own background, since an image cannot tell the colour of the page around it.
_STYLE = """
text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #fff; stroke: #d1d9e0 }
.bar { fill: #8c959f }
.ours .bar { fill: #0969da }
.title, .ours text { font-weight: 600 }
.note { fill: #59636e }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc }
  .card { fill: #151b23; stroke: #3d444d }
  .bar { fill: #6e7681 }
  .ours .bar { fill: #4493f8 }
  .note { fill: #9198a1 }
}
"""


def draw(ink: dict[str, float], moves: dict[str, float]) -> str:
    """Draws an SVG of two panels, each from microseconds by server.

    Bars start at zero, and the cheapest comes first.
    """
    parts: list[str] = []
    top = _MARGIN
    for title, costs_us in (("Ink: CPU per delivered chunk", ink), ("Moves: CPU per move", moves)):
        if costs_us:
            parts += _panel(title, costs_us, top)
            top += _TITLE + _ROW * len(costs_us) + _MARGIN
    height = top - (_ROW - _BAR)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
            f' viewBox="0 0 {_WIDTH} {height}" role="img">',
            "<title>CPU time by server, in microseconds; lower is better</title>",
            f"<style>{_STYLE}</style>",
            f'<rect class="card" x="0.5" y="0.5" width="{_WIDTH - 1}" height="{height - 1}" rx="6"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _panel(title: str, costs_us: dict[str, float], top: int) -> list[str]:
    parts = [
        f'<text class="title" x="{_MARGIN}" y="{top + 13}">{title}</text>',
        f'<text class="note" x="{_WIDTH - _MARGIN}" y="{top + 13}" text-anchor="end">lower is better</text>',
    ]
    highest_us = max(costs_us.values()) or 1
    for row, (name, cost_us) in enumerate(sorted(costs_us.items(), key=lambda item: item[1])):
        length = _LONGEST_BAR * cost_us / highest_us
        figure = f"{cost_us:,.0f}" if cost_us >= 100 else f"{cost_us:.1f}"
        parts.append(
            f'<g class="{"ours" if name == OURS else "peer"}" transform="translate(0 {top + _TITLE + row * _ROW})">'
            f'<text x="{_BARS_LEFT - 10}" y="12.5" text-anchor="end">{escape(name)}</text>'
            f'<rect class="bar" x="{_BARS_LEFT}" width="{length:.1f}" height="{_BAR}" rx="2"/>'
            f'<text x="{_BARS_LEFT + length + 8:.1f}" y="12.5">{figure} µs</text></g>'
        )
    return parts
