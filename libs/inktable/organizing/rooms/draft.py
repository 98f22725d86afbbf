"""The working state on which a room's command is decided, and the checks that its commands share."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from inktable.domain.engine.table import governs
from inktable.internal.v1.rooms_pb2 import Errand, RoomEvent, RoomState
from inktable.organizing.rooms.events import evolve, member_of
from inktable.protocol.refusal import Refusal
from inktable.v1.deck_pb2 import SeenBefore
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.player_pb2 import Actor
from inktable.v1.room_pb2 import ROOM_STATUS_CLOSED, ROOM_STATUS_OPEN, ROOM_STATUS_PLAYING, Member, Room
from inktable.v1.score_pb2 import Scoreboard


class RoomContext(NamedTuple):
    """What a command needs to know from outside the room's log. The deck is the room's, or the one that it names."""

    # Needed to start a game. The deck is already stored under this hash.
    deck_sha256: str = ""
    # Needed to choose the bots' deck.
    deck_languages: Sequence[str] = ()
    # Needed to start a game: whether the server declines to rate one that is seated as this is.
    unrated: bool = False
    # Needed to end a game: its stored result.
    result: Scoreboard | None = None
    # Needed to change the code. It already leads to this room.
    new_code: str = ""
    # Needed to start a game: what the room has seen of the deck.
    seen_before: SeenBefore | None = None
    # Needed to start a game whose deck has a lexicon, which is already stored under this hash.
    lexicon_sha256: str = ""


def room_not_found() -> Refusal:
    return Refusal("ROOM_NOT_FOUND", "There is no such room.")


def check_not_removed(state: RoomState, player_id: str) -> None:
    if player_id in state.removed_player_ids:
        raise Refusal("PLAYER_REMOVED", "You were removed from this room.")


def check_not_closed(state: RoomState) -> None:
    if state.public.status == ROOM_STATUS_CLOSED:
        raise Refusal("ROOM_CLOSED", "The room has closed.")


def check_token_scope(actor: Actor, tournament_id: str = "") -> None:
    """Refuses a tournament's token anywhere outside that tournament.

    An arbiter can create any number of entrants, whose tokens would otherwise get round a ban, or a server's refusal of
    guests.
    """
    if actor.tournament_id not in ("", tournament_id):
        raise Refusal(
            "MISSING_SCOPE", "A tournament's token is for that tournament's tables. Use a player's own token."
        )


def check_member(state: RoomState, player_id: str) -> None:
    check_not_closed(state)
    check_not_removed(state, player_id)
    if member_of(state.public, player_id) is None:
        raise Refusal("NOT_IN_ROOM", "You are not in this room. Join it by its code.")


class RoomDraft:
    def __init__(self, state: RoomState, actor: Actor) -> None:
        self.state = state
        self.actor = actor
        self.events: list[RoomEvent] = []

    @property
    def room(self) -> Room:
        return self.state.public

    @property
    def players(self) -> list[Member]:
        return [member for member in self.room.members if not member.spectator]

    def add(self, **event: Any) -> None:
        self.events.append(RoomEvent(**event))
        evolve(self.state, self.events[-1])

    def member(self, player_id: str) -> Member:
        member = member_of(self.room, player_id)
        if member is None:
            raise Refusal("NOT_IN_ROOM", "That player is not in this room.")
        return member

    def change_member(self, member: Member, **changes: bool | str) -> None:
        changed = Member()
        changed.CopyFrom(member)
        for name, value in changes.items():
            setattr(changed, name, value)
        if changed != member:
            self.add(member_set=changed)

    def check_host(self) -> None:
        """The owner of a role that is lent counts as the host, since a call from them shows that they are back."""
        hosts = (self.room.host_player_id, self.room.owner_player_id or self.room.host_player_id)
        if self.actor.player_id not in hosts and not governs(self.actor, self.room.tournament_id):
            raise Refusal("NOT_HOST", "Only the host may do this.")

    def check_between_games(self) -> None:
        if self.room.status != ROOM_STATUS_OPEN:
            raise Refusal("GAME_IN_PROGRESS", "This must wait until the game has ended.")

    def add_to_outbox(
        self, game_id: str, actor: Actor, command: GameCommand, hosted_bot_ids: Iterable[str] = ()
    ) -> None:
        number = self.state.errand_count + 1
        entry = Errand(number=number, game_id=game_id, actor=actor, command=command, hosted_bot_ids=hosted_bot_ids)
        self.add(errand_added=entry)

    def tell_game(self, actor: Actor, command: GameCommand) -> None:
        """Adds an outbox entry for the game that is running or starting, if there is one."""
        if self.room.status == ROOM_STATUS_PLAYING:
            self.add_to_outbox(self.room.game_id, actor, command)
        elif self.room.status != ROOM_STATUS_OPEN:
            self.add_to_outbox(self.state.errands[-1].game_id, actor, command)
