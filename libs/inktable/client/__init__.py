"""The Python SDK. It reconnects, resumes, and retries a request under the same id until it has an answer."""

from inktable.client import no_limite, pictomania, table
from inktable.client.client import Client
from inktable.client.feed import Feed
from inktable.client.live import Live
from inktable.client.live_tournament import LiveTournament
from inktable.protocol.names import display_names
from inktable.protocol.refusal import Refusal

__all__ = ["Client", "Feed", "Live", "LiveTournament", "Refusal", "display_names", "no_limite", "pictomania", "table"]
