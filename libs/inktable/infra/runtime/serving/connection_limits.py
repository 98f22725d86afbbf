"""How long a port waits for a client, and how many open files its connections may take."""

from inktable.infra.runtime.logs import RareWarning
from inktable.infra.runtime.open_files import open_file_limit

# The wait for a new connection's handshake and first headers, and for each part of a request's body.
REQUEST_WAIT_S = 15.0
# A body gets `REQUEST_WAIT_S`, plus the time that it takes at this rate, which is below that of a 2G phone.
SLOWEST_BYTES_PER_S = 2 * 1024
# The wait for the next request. It outlasts the 60 s for which many proxies keep an idle connection, so that they do
# not send a request on one that is closing.
IDLE_CONNECTION_S = 65.0
# The wait for the calls in progress when a port closes.
STOP_GRACE_S = 3.0

# A gateway with fewer open files than this cannot hold one large tournament.
WANTED_OPEN_FILES = 4096
# HTTP clients get none of the last open files, so that the server can still reconnect to NATS and its other services.
RESERVED_OPEN_FILES = 32

_warn = RareWarning()


def warn_of_dropped_connections() -> None:
    _warn("out of open files, so new connections are dropped; raise the hard limit", limit=open_file_limit())
