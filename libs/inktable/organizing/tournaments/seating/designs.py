"""Combinatorial designs: schedules in which few pairs meet twice.

A point is a place in the design, which one competitor will take. A `Round` lists each point's table, from point 0 on.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from inktable.organizing.tournaments.seating.pairs import TieBreaker

Round = list[int]

_SHIFT_TRIES = 40


def round_robin(count: int) -> list[Round]:
    """Builds a round robin by the circle method.

    With an odd count, the points take the bye in turn, from last to first. A bye is the table after the last.
    """
    circle = count - 1 + count % 2
    rounds = []
    for pivot in reversed(range(circle)):
        across = [min((point - pivot) % circle, (pivot - point) % circle) for point in range(circle)]
        rounds.append([(steps or (circle + 1) // 2) - 1 for steps in [*across, 0][:count]])
    return rounds


def transversal(count: int, tables: int, rounds: int) -> list[Round]:
    """Builds up to `rounds` rounds of a transversal design.

    The points are laid out in rows, with one point of a row at each table, and each round shifts each row. Points of
    one row never meet that way, so they meet in the rounds that follow once the shifts run out.
    """
    rows = -(-count // tables)
    shifts = _field_shifts(tables, rows) or _cyclic_shifts(tables, rows)
    design = [shifted[:count] for shifted in islice(shifts, rounds)]
    if len(design) < rounds and count == tables * rows and tables % rows == 0:
        each = tables // rows
        within = transversal(tables, each, rounds - len(design)) if each > 1 else [[0] * rows]
        design += [[row * each + table for row in range(rows) for table in inner] for inner in within]
    elif len(design) < rounds:
        design.append([point * tables // count for point in range(count)])
    return design


def _field_shifts(order: int, rows: int) -> Iterator[Round] | None:
    """Returns rounds in which no two points meet twice, or None unless `order` is a prime power of at least `rows`.

    Round r seats point x of row s at table x + r·s, computed in the finite field of that order.
    """
    prime = next((divisor for divisor in range(2, order + 1) if order % divisor == 0), 0)
    degree = next((degree for degree in range(1, order) if prime**degree == order), 0)
    if not degree or rows > order:
        return None
    powers = _powers(prime, degree)
    elements = [(0,) * degree, *powers]
    number = {element: index for index, element in enumerate(elements)}

    def shifted(turn: int, row: int) -> Round:
        shift = powers[(turn + row) % len(powers)] if turn and row else elements[0]
        return [number[tuple((a + b) % prime for a, b in zip(each, shift, strict=True))] for each in elements]

    return ([table for row in range(rows) for table in shifted(turn, row)] for turn in range(order))


@cache
def _powers(prime: int, degree: int) -> list[tuple[int, ...]]:
    """Returns the finite field's non-zero elements, as the powers of x modulo the first primitive polynomial."""
    one = (1,) + (0,) * (degree - 1)
    for modulus in product(range(1, prime), *[range(prime)] * (degree - 1)):
        powers = [one]
        while len(powers) == 1 or powers[-1] != one:
            *lower, top = powers[-1]
            powers.append(tuple((a + top * b) % prime for a, b in zip([0, *lower], modulus, strict=True)))
        if len(powers) == prime**degree:
            return powers[:-1]
    raise AssertionError("every finite field has a primitive polynomial")


def _cyclic_shifts(order: int, rows: int) -> Iterator[Round]:
    """Yields rounds of cyclic shifts, for any order, while it finds shifts that give every two rows a new offset."""
    tie_breaker = TieBreaker()
    earlier: list[list[int]] = []
    while shifts := next(
        filter(None, (_new_shifts(order, rows, earlier, tie_breaker) for _ in range(_SHIFT_TRIES))), None
    ):
        earlier.append(shifts)
        yield [(point + shift) % order for shift in shifts for point in range(order)]


def _new_shifts(order: int, rows: int, earlier: list[list[int]], tie_breaker: TieBreaker) -> list[int] | None:
    shifts = [0]
    for row in range(1, rows):
        used = {(shift + old[row] - old[above]) % order for old in earlier for above, shift in enumerate(shifts)}
        if not (free := [shift for shift in range(order) if shift not in used]):
            return None
        shifts.append(free[tie_breaker.below(len(free))])
    return shifts
