"""The core NATS subjects. Only ids that the server made go into them."""

PRESENCE_REPORTS = "sightings"


def notifications(log_kind: str, log_id: str, topic: str) -> str:
    """The subject of a log's notifications.

    `topic` is "changed", "version", a game's "ink", a room's "chat", or "*" for all.
    """
    return f"news.{log_kind}.{log_id}.{topic}"


def announcements(log_kind: str) -> str:
    return f"replicas.{log_kind}"


def commands(log_kind: str, replica_id: str) -> str:
    return f"commands.{log_kind}.{replica_id}"


def command_batches(log_kind: str, replica_id: str) -> str:
    return f"commands.{log_kind}.{replica_id}.batch"


def replies(log_kind: str, router_id: str) -> str:
    return f"replies.{log_kind}.{router_id}"
