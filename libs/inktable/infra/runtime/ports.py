"""Ports and addresses."""

import errno
import socket

from inktable.infra.runtime.errors import StartupError

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    """Returns a free port that the system will not hand to anyone else for about a minute.

    A closed connection keeps the port in TIME_WAIT, which does not stop a server from binding it.
    """
    with socket.create_server((LOOPBACK, 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return int(probe.getsockname()[1])


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def reachable(host: str) -> str:
    """Returns the host at which to connect to a server bound to `host`: loopback in place of a wildcard."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(f"port {port} on {host} is taken; choose another with {flag}") from None
        cause = str(error.strerror).partition(" (while")[0]
        raise StartupError(f"cannot listen on {address(host, port)}: {cause}") from None
