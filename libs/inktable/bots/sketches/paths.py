"""The path language in which the built-in drawings are written. `docs/play/sketchbook.md` describes it."""

import cmath
import math
import re
from collections.abc import Callable

import numpy as np

from inktable.bots.sketches.strokes import Drawing

Points = list[complex]

_COMMAND = re.compile(r"([A-Zz*@])([^A-Zz*@]*)")
_MIRROR_X = 50
_CURVE_STEPS = 5
# For each step along a Catmull-Rom span, the weights of the four points around it.
_SPAN = [
    ((-t + 2 * t**2 - t**3) / 2, (2 - 5 * t**2 + 3 * t**3) / 2, (t + 4 * t**2 - 3 * t**3) / 2, (t**3 - t**2) / 2)
    for t in (step / _CURVE_STEPS for step in range(1, _CURVE_STEPS + 1))
]


def parse(text: str) -> Drawing:
    """Parses a path into a drawing. Raises ValueError, naming the stroke that is not understood."""
    strokes: list[Points] = []
    for part in map(str.strip, text.split(";")):
        try:
            if part.startswith("T"):
                turn = _heading(float(part[1:]))
                strokes = [[point * turn for point in stroke] for stroke in strokes]
            elif part.startswith("D"):
                strokes += [_ellipse(centre, 1 + 1j) for centre in _values(part[1:])]
            else:
                strokes += _strokes(part)
        except (ValueError, TypeError, KeyError, IndexError):
            raise ValueError(f"cannot read the stroke {part!r}") from None
    return [np.array(stroke) for stroke in strokes]


def _strokes(text: str) -> list[Points]:
    """Parses one stroke, and returns it with its mirrored, shifted or rotated copies."""
    commands = [(name, _values(values)) for name, values in _COMMAND.findall(text if text[0].isupper() else "L" + text)]
    pen: Points = []
    strokes = [pen]
    for name, values in commands:
        if name == "L":
            pen += values
        elif name == "C":
            is_loop = not pen and len(commands) > 1 and commands[1][0] == "z"
            pen += _curve(pen[-1:] + values, is_loop)
        elif name == "z":
            pen.append(pen[0])
        elif name == "M":
            strokes += [[2 * _MIRROR_X - point.conjugate() for point in stroke] for stroke in strokes]
        elif name == "*":
            count, shift = values
            strokes = [[p + shift * n for p in stroke] for n in range(int(count.real)) for stroke in strokes]
        elif name == "@":
            count, centre = values
            turns = [_heading(360 * n / count.real) for n in range(int(count.real))]
            strokes = [[centre + (p - centre) * turn for p in stroke] for turn in turns for stroke in strokes]
        else:
            pen += _SHAPES[name](*values)
    if len(pen) < 2:
        raise ValueError(text)
    return strokes


def _values(text: str) -> Points:
    """Parses "x,y" pairs. A lone number n stands for "n,n"."""
    pairs = (value.partition(",") for value in text.split())
    return [complex(float(x), float(y or x)) for x, _, y in pairs]


def _heading(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def _curve(points: Points, is_loop: bool) -> Points:
    around = [points[-1], *points, *points[:2]] if is_loop else [points[0], *points, points[-1]]
    spans = zip(around, around[1:], around[2:], around[3:], strict=False)
    return [points[0], *(a * p + b * q + c * r + d * s for p, q, r, s in spans for a, b, c, d in _SPAN)]


def _around(centre: complex, radii: complex, degrees: float, reach: float = 1) -> complex:
    heading = _heading(degrees) * reach
    return centre + complex(heading.real * radii.real, heading.imag * radii.imag)


def _arc(centre: complex, radii: complex, angles: complex) -> Points:
    sweep = angles.imag - angles.real
    steps = math.ceil(abs(sweep) / (15 if radii.real + radii.imag > 12 else 45))
    return [_around(centre, radii, angles.real + sweep * step / steps) for step in range(steps + 1)]


def _ellipse(centre: complex, radii: complex) -> Points:
    return _arc(centre, radii, -90 - 450j)


def _rectangle(start: complex, end: complex) -> Points:
    return [start, complex(start.real, end.imag), end, complex(end.real, start.imag), start]


def _bumps(centre: complex, radii: complex, count: complex) -> Points:
    steps = int(count.real) * 6
    reaches = (0.78 + 0.22 * abs(math.sin(math.pi * step / 6)) for step in range(steps + 1))
    return [_around(centre, radii, 180 + 360 * step / steps, reach) for step, reach in enumerate(reaches)]


def _spikes(centre: complex, radii: complex, shape: complex) -> Points:
    steps, inner = int(shape.real) * 2, shape.imag / 100
    return [_around(centre, radii, 360 * step / steps - 90, inner if step % 2 else 1) for step in range(steps + 1)]


def _spiral(centre: complex, radii: complex, turns: complex) -> Points:
    steps = int(turns.real * 16)
    return [_around(centre, radii, step * 22.5, step / steps) for step in range(steps + 1)]


def _wavy(samples: int, offset: Callable[[float], complex]) -> Callable[..., Points]:
    """Returns a function that draws a line with a repeating shape.

    `offset` maps a fraction of one repeat to how far the pen is to the left of the straight line, and ahead.
    """

    def points(start: complex, end: complex, shape: complex) -> Points:
        steps, left = int(shape.real * samples), (end - start) / abs(end - start) * -1j * shape.imag
        return [start + (end - start) * n / steps + left * offset(n % samples / samples) for n in range(steps + 1)]

    return points


_SHAPES: dict[str, Callable[..., Points]] = {
    "O": _ellipse,
    "A": _arc,
    "R": _rectangle,
    "B": _bumps,
    "X": _spikes,
    "S": _spiral,
    "Z": _wavy(2, lambda part: 2 * part),
    "W": _wavy(8, lambda part: math.sin(math.tau * part)),
    "U": _wavy(6, lambda part: math.sin(math.pi * part)),
}
