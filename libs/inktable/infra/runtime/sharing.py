"""The address at which other devices can reach the server."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, ip_address

import ifaddr

from inktable.infra.runtime.ports import address
from inktable.infra.runtime.settings import Settings

# Interfaces of containers, virtual machines and tunnels, which no phone is on.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "bridge", "tun", "utun", "tap", "wg", "tailscale", "cni")
# Ordered by how likely each is to be a home network.
_HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "0.0.0.0/0")]


def share_url(settings: Settings) -> str:
    """Returns the URL for other devices to open, or "" if the server is bound to loopback and has no `public_url`."""
    if settings.public_url is not None:
        return settings.public_url.rstrip("/")
    host: str | None = settings.host
    if host in ("0.0.0.0", "::"):
        host = best_address((a.name, ip.ip) for a in ifaddr.get_adapters() for ip in a.ips if isinstance(ip.ip, str))
    return "" if host is None or _is_loopback(host) else f"http{settings.tls_suffix}://{address(host, settings.port)}"


def best_address(interfaces: Iterable[tuple[str, str]]) -> str | None:
    """Picks the address that a phone is likeliest to reach, from pairs of an interface name and an IPv4 address."""
    ranked = [
        (name.startswith(_VIRTUAL), next(n for n, network in enumerate(_HOME_NETWORKS) if ip in network), text)
        for name, text in interfaces
        if not (ip := IPv4Address(text)).is_loopback and not ip.is_link_local
    ]
    return min(ranked)[2] if ranked else None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
