"""The problems that keep a service from being ready."""

import structlog

log = structlog.get_logger()


class Health:
    """Each part of a service reports its own problem here, and clears it. Only the changes are logged."""

    def __init__(self) -> None:
        # The cause of each current problem, by the part that has it.
        self.problems: dict[str, str] = {}

    def report(self, part: str, cause: str) -> None:
        if part not in self.problems:
            log.warning("not ready", part=part, cause=cause)
        self.problems[part] = cause

    def clear(self, part: str) -> None:
        if self.problems.pop(part, None) is not None:
            log.info("recovered", part=part)
