"""The settings that every game has."""

from inktable.protocol.fields import default_number
from inktable.v1.table_pb2 import TableSettings

_MINUTE_MS = 60_000
# The shortest time before a silent player counts as away. Gateways report presence only once a second.
_SHORTEST_ALLOWANCE_MS = 2_000


def apply_table_defaults(settings: TableSettings) -> None:
    """Fills in the defaults, and refuses what is out of range."""
    default_number(settings, "away_after_ms", 10_000, _SHORTEST_ALLOWANCE_MS, 10 * _MINUTE_MS)
    default_number(settings, "unary_away_after_ms", 30_000, _SHORTEST_ALLOWANCE_MS, 10 * _MINUTE_MS)
    default_number(settings, "no_show_ms", 5 * _MINUTE_MS, 1_000, 60 * _MINUTE_MS)
    default_number(settings, "pause_limit_ms", 10 * _MINUTE_MS, 1_000, 60 * _MINUTE_MS)
    default_number(settings, "total_pause_limit_ms", 30 * _MINUTE_MS, 1_000, 180 * _MINUTE_MS)
    default_number(settings, "idle_round_limit", 3, 1, 10)
