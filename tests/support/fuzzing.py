"""Damage for files that were good."""

import copy
import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

ODD_VALUES = [
    None,
    True,
    0,
    1,
    2,
    3,
    7,
    64,
    -1,
    2**31 - 1,
    2**32 - 1,
    2**53,
    1e308,
    "",
    "x",
    "\ud800",
    "NaN",
    [],
    {},
    [{}],
]


def fuzz(examples):
    """Seeded. INKTABLE_TEST_FUZZ multiplies the number of examples."""
    examples *= int(os.environ.get("INKTABLE_TEST_FUZZ", "1"))
    return settings(
        derandomize=True, database=None, deadline=None, max_examples=examples, suppress_health_check=list(HealthCheck)
    )


@st.composite
def damaged_bytes(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.sampled_from([0, 1, 1, 2, 40, 10**6])) :]
    return data


@st.composite
def damaged_json(draw, value):
    """A copy in which one value somewhere is odd, missing or repeated."""
    value = copy.deepcopy(value)
    holder, key = draw(st.sampled_from(list(_places(value))))
    how = draw(st.sampled_from(["odd", "odd", "missing", "repeated"]))
    if how == "missing":
        del holder[key]
    elif how == "repeated" and isinstance(holder, list):
        holder.insert(key, holder[key])
    else:
        holder[key] = draw(st.sampled_from(ODD_VALUES))
    return value


def _places(value):
    """Of a long list, only the first entries."""
    keys = value if isinstance(value, dict) else range(min(len(value), 8)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])
