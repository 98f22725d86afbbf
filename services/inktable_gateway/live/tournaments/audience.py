"""The connections that are sent the same updates of one tournament."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property

from inktable.protocol import limits
from inktable.protocol.tournament_updates import tag_of, update_between
from inktable.v1.tournament_state_pb2 import Tournament
from inktable_gateway.connections.connection import Connection
from inktable_gateway.connections.outgoing import Outgoing, outgoing
from inktable_gateway.connections.scheduler import STEPS_PER_S, Scheduler

# After an update, later changes are merged for as long as it takes to send at this rate, which a hall's network can
# carry. A small audience or a small change thus causes no wait.
_BYTES_PER_S = 4 * 1024 * 1024


@dataclass(frozen=True, eq=False)
class View:
    """A tournament as someone sees it, with what is derived from it once."""

    tournament: Tournament
    # The latest update to this view, by the tag that it follows. Audiences that are in step share it.
    _update: dict[str, Outgoing] = field(default_factory=dict)

    @cached_property
    def tag(self) -> str:
        return tag_of(self.tournament)

    @cached_property
    def whole(self) -> Outgoing:
        return outgoing(tournament={"tournament": self.tournament, "tag": self.tag})

    def update_from(self, old: "View") -> Outgoing:
        if old.tag not in self._update:
            self._update.clear()
            self._update[old.tag] = outgoing(tournament=update_between(old.tournament, self.tournament, self.tag))
        return self._update[old.tag]


class Audience:
    """Each update is worked out and encoded once, for all the connections that have the same view."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._latest = View(Tournament())
        # The view that each connection was last sent. They differ only for those who came since the last update.
        self._sent: dict[Connection, View] = {}
        # The step until which changes are merged, and whether one waits for it.
        self._merging_until, self._is_change_waiting = 0, False
        self._encoding = asyncio.Lock()

    async def add(self, connection: Connection, known_tag: str) -> None:
        """Sends the whole tournament, unless the client has it."""
        view = self._latest
        if known_tag != view.tag:
            if connection.takes_json:  # Turning a large tournament into JSON here would hold games up.
                async with self._encoding:
                    await asyncio.to_thread(lambda: view.whole.json_frame)
            connection.put(view.whole)
        self._sent[connection] = view
        if view is not self._latest:
            self.show(self._latest)

    def remove(self, connection: Connection) -> None:
        self._sent.pop(connection, None)

    def show(self, view: View) -> None:
        self._latest = view
        if self._is_change_waiting or not self._sent:
            return
        if self._scheduler.current_step() < self._merging_until:
            self._send_at(self._merging_until)
        else:
            self._send()

    def _send_at(self, step: int) -> None:
        self._is_change_waiting = True
        self._scheduler.call_at(step, self._send)

    def _send(self) -> None:
        """Brings up to date the connections with the oldest view. Any others have the next step."""
        self._is_change_waiting = False
        latest, step = self._latest, self._scheduler.current_step()
        behind = {view for view in self._sent.values() if view is not latest}
        if not behind:
            return
        oldest = min(behind, key=lambda view: view.tournament.version)
        connections = [connection for connection, view in self._sent.items() if view is oldest]
        self._sent |= dict.fromkeys(connections, latest)
        if oldest.tag != latest.tag:
            update = latest.update_from(oldest)
            for connection in connections:
                connection.put(update)
            steps = update.size * len(connections) * STEPS_PER_S // _BYTES_PER_S
            longest = limits.TOURNAMENT_MERGED_S * STEPS_PER_S
            self._merging_until = min(max(step, self._merging_until) + steps, step + longest)
        if len(behind) > 1:
            self._send_at(step + 1)
