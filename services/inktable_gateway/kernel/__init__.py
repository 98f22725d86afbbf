"""The gateway's work for each chunk and each frame.

`compiled.pyx` and `python.py` define the same names, and this package exports those of the one that `choice.py` picks.
"""

from typing import TYPE_CHECKING

from inktable_gateway.kernel.choice import choose

NAME, DESCRIPTION = choose()

if TYPE_CHECKING or NAME == "compiled":
    from inktable_gateway.kernel.compiled import *  # noqa: F403
else:
    from inktable_gateway.kernel.python import *  # noqa: F403
