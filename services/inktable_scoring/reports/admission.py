"""Who may add to the queue.

Nobody's share depends on what others hold until the queue is crowded, and then everyone keeps a small one. So filling
it takes thousands of addresses, and even that leaves the reserve.
"""

from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable_scoring.reports.index import ReportIndex

# Only a moderator makes room, so the SDKs are to report the wait and not sit through it.
_WAIT_MS = 600_000
# More than evidence takes beside its ink.
_FRAMING_BYTES = 16


def check_room(index: ReportIndex, reporter_id: str, address_hash: bytes, places: int) -> None:
    """Refuses a reporter who has no place left.

    A large report may take more places than were left, but not an address's in a crowded queue. Otherwise a few full
    canvases would count for as much as many addresses.
    """
    if index.open_places >= limits.QUEUE_PLACES - (limits.RESERVED_QUEUE_PLACES if address_hash else 0):
        raise _refusal("open_reports", "The moderators' queue is full.")
    own, shared = limits.QUEUE_PLACES_PER_REPORTER, limits.QUEUE_PLACES_PER_ADDRESS
    if index.open_places >= limits.CROWDED_QUEUE_PLACES:
        own, shared = limits.CROWDED_QUEUE_PLACES_EACH, limits.CROWDED_QUEUE_PLACES_EACH - (places - 1)
    if index.held[reporter_id] >= own:
        raise _refusal("open_reports_per_player", "Your earlier reports are still waiting for a moderator.")
    if address_hash and index.held[address_hash] >= shared:
        raise _refusal("open_reports_per_address", "The moderators' queue has no more room for your network.")


def ink_allowance(index: ReportIndex, address_hash: bytes) -> int:
    """How many bytes of ink `check_room` lets in. The rest is cut off, so that no canvas is too large to report."""
    if not address_hash or index.open_places < limits.CROWDED_QUEUE_PLACES:
        return limits.EVIDENCE_BYTES
    places = limits.CROWDED_QUEUE_PLACES_EACH - index.held[address_hash]
    return places * limits.EVIDENCE_BYTES_PER_PLACE - _FRAMING_BYTES


def _refusal(limit: str, message: str) -> Refusal:
    return Refusal("RATE_LIMITED", f"{message} Try again later.", limit=limit, retry_after_ms=_WAIT_MS)
