import random

import pytest

from inktable.protocol import limits
from inktable_gateway.kernel import compiled, python
from tests.support.kernel_inputs import CHECKS


@pytest.mark.parametrize("check", CHECKS)
def test_both_kernels(check):
    chance = random.Random(1)
    for _ in range(500):
        check(chance)


@pytest.mark.parametrize("kernel", [compiled, python])
def test_a_frame_over_the_limit_is_refused_by_its_header(kernel):
    assert kernel.take_frame(bytearray(b"\x82\xff" + limits.TRANSPORT_BYTES.to_bytes(8))) is None
    for size in (limits.TRANSPORT_BYTES + 1, 2**63, 2**64 - 1):
        with pytest.raises(ValueError, match="too large"):
            kernel.take_frame(bytearray(b"\x82\xff" + size.to_bytes(8)))
