"""The core NATS subjects. Only ids that the server made go into them."""

# Every timer hears the presence reports on this subject, which is the only one that release 0.1.0 knows.
ALL_PRESENCE_REPORTS = "sightings"
# Every gateway answers a request here with its number of live connections.
CONNECTION_COUNTS = "connection-counts"


def presence(shard: int, topic: str) -> str:
    """The subject of what the timer that holds a shard needs to know about presence.

    `topic` is "seen" for presence reports, "games" for games' attendances, or "*" for both.
    """
    return f"sightings.{shard}.{topic}"


def upcoming_deadlines(replica_id: str, log_kind: str) -> str:
    return f"deadlines.{replica_id}.{log_kind}"


def notifications(log_kind: str, log_id: str, topic: str) -> str:
    """The subject of a log's notifications.

    `topic` is "changed", "version", a game's "ink", a room's "chat" or "chat.spectators", or ">" for all. A gateway of
    release 0.1.0 hears only the topics that are one word.
    """
    return f"news.{log_kind}.{log_id}.{topic}"


def announcements(log_kind: str) -> str:
    return f"replicas.{log_kind}"


def announcement_requests(log_kind: str) -> str:
    """A new router asks here, so that it need not wait for the replicas' next announcements."""
    return f"who-serves.{log_kind}"


def commands(log_kind: str, replica_id: str) -> str:
    return f"commands.{log_kind}.{replica_id}"


def command_batches(log_kind: str, replica_id: str) -> str:
    return f"commands.{log_kind}.{replica_id}.batch"


def replies(log_kind: str, router_id: str) -> str:
    return f"replies.{log_kind}.{router_id}"
