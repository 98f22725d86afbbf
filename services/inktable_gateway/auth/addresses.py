"""Works out the client address that a call counts against, also behind proxies."""

from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache, lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

import structlog
from aiohttp import web

from inktable.infra.runtime.settings import Settings, networks_in
from inktable.protocol import limits

log = structlog.get_logger()

Address = IPv4Address | IPv6Address

# The address or IPv6 network that the current call counts against. None if its address is exempt from the limits.
source: ContextVar[str | None] = ContextVar("source")


class Addresses:
    def __init__(self, settings: Settings) -> None:
        self._proxies = networks_in(settings.trusted_proxies)
        self._exempt = networks_in(settings.exempt_networks)

    def note_http(self, request: web.Request) -> None:
        source.set(self.source_of(request.remote or "", request.headers.getall("X-Forwarded-For", ())))

    def note_grpc(self, peer: str, metadata: Iterable[tuple[str, str]]) -> None:
        """Sets `source` for a gRPC call. `peer` looks like `ipv6:%5B::1%5D:4321`."""
        forwarded = [value for key, value in metadata if key == "x-forwarded-for"]
        source.set(self.source_of(unquote(peer.partition(":")[2]), forwarded))

    def source_of(self, peer: str, forwarded_for: Iterable[str]) -> str | None:
        """The address that a call counts against, or None if it is exempt.

        Each proxy appends its caller to X-Forwarded-For, so the header is read from the right, as far as the first
        address that is not a trusted proxy. Anything to the left of that may be forged.
        """
        hops = [hop for header in forwarded_for for hop in header.split(",")]
        if (address := _parse(peer)) is None:
            return "unknown"
        while hops and any(address in network for network in self._proxies):
            if (caller := _parse(hops.pop().strip()[:64])) is None:
                return _counted_as(address)
            address = caller
        if hops and address.is_loopback:
            _warn_of_untrusted_proxy()
            return _counted_as(address)
        return None if any(address in network for network in self._exempt) else _counted_as(address)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Address | None:
    """Parses an IP address, with or without a port. Returns None if the text is not one."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _counted_as(address: Address) -> str:
    if address.version == 4:
        return str(address)
    return str(ip_network((address.packed, limits.IPV6_PREFIX_BITS), strict=False))


@cache
def _warn_of_untrusted_proxy() -> None:
    log.warning("a proxy on loopback is not in INKTABLE_TRUSTED_PROXIES, so all its callers count as one address")
