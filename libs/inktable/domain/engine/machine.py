"""How commands become a log of commits, and a log becomes a state. Games, rooms and tournaments share this."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Generic, Protocol, Self, TypeVar

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer
from google.protobuf.message import Message

from inktable.protocol import limits
from inktable.v1.log_pb2 import Receipts
from inktable.v1.player_pb2 import AUTHORITY_SERVER, Actor

SERVER = Actor(authority=AUTHORITY_SERVER)


class State(Protocol):
    version: int
    at_ms: int

    @property
    def receipts(self) -> RepeatedCompositeFieldContainer[Receipts]: ...
    def CopyFrom(self, other: Any, /) -> None: ...
    def SerializeToString(self) -> bytes: ...
    @classmethod
    def FromString(cls, serialized: bytes, /) -> Self: ...


class Commit(Protocol):
    version: int
    at_ms: int
    request_id: str
    next_deadline_ms: int

    @property
    def actor(self) -> Actor: ...
    @property
    def command(self) -> Message: ...
    @property
    def events(self) -> Sequence[Any]: ...
    def SerializeToString(self) -> bytes: ...
    @classmethod
    def FromString(cls, serialized: bytes, /) -> Self: ...


S = TypeVar("S", bound=State)
C = TypeVar("C", bound=Commit)
K = TypeVar("K", bound=Message)


class Machine(ABC, Generic[S, K, C]):
    """A state machine with states S, commands K and logged commits C. Pure: no I/O, clock or global state."""

    state_type: type[S]
    command_type: type[K]
    commit_type: type[C]
    # The command that applies an overdue deadline.
    expire: K

    @abstractmethod
    def decide(self, draft: S, actor: Actor, command: K, context: Any) -> Sequence[Message]:
        """Applies a command's events to `draft` and returns them, or raises a `Refusal`. The time is `draft.at_ms`."""

    @abstractmethod
    def evolve(self, state: S, event: Any) -> None: ...

    @abstractmethod
    def next_deadline(self, state: S) -> int | None:
        """Returns when `expire` is next due, on the server's clock, or None if it never is."""

    def commit(
        self, state: S, actor: Actor, request_id: str, command: K, now_ms: int, context: Any
    ) -> tuple[S, C | None]:
        """Decides a command on a copy of the state, and returns the new state and its commit.

        A command with no request id, such as the server's own, makes no commit if it causes no event.
        """
        draft = self.state_type()
        draft.CopyFrom(state)
        _begin_commit(draft, state.version + 1, max(now_ms, state.at_ms), actor, request_id)
        events = self.decide(draft, actor, command, context)
        if not events and not request_id:
            return state, None
        commit = self.commit_type(  # type: ignore[call-arg]
            version=draft.version,
            at_ms=draft.at_ms,
            actor=actor,
            request_id=request_id,
            command=command,
            events=events,
            next_deadline_ms=self.next_deadline(draft),
        )
        return draft, commit

    def catch_up(self, state: S, now_ms: int, lost_ms: int, context: Any) -> tuple[S, list[C]]:
        """Credits time lost to an outage, then applies overdue deadlines. This runs before every command."""
        commits: list[C] = []
        command = self.credit(state, lost_ms) if lost_ms else None
        while command is not None or self.is_due(state, now_ms):
            if command is None:
                command = self.expire
            state, commit = self.commit(state, SERVER, "", command, now_ms, context)
            assert commit is not None, "a deadline passed and nothing happened"
            commits.append(commit)
            command = None
        return state, commits

    def credit(self, state: S, lost_ms: int) -> K | None:
        """Returns the command that gives back time lost to an outage, or None if the state has no clock to credit."""
        return None

    def is_due(self, state: S, now_ms: int) -> bool:
        deadline_ms = self.next_deadline(state)
        return deadline_ms is not None and deadline_ms <= max(now_ms, state.at_ms)

    def apply(self, state: S, commit: C) -> None:
        if commit.version != state.version + 1:
            raise ValueError(f"commit {commit.version} cannot follow version {state.version}")
        _begin_commit(state, commit.version, commit.at_ms, commit.actor, commit.request_id)
        for event in commit.events:
            self.evolve(state, event)

    def fold(self, commits: Iterable[C]) -> S:
        state = self.state_type()
        for commit in commits:
            self.apply(state, commit)
        return state


def version_made_by(state: State, actor: Actor, request_id: str) -> int | None:
    """Returns the version that this request already committed, if it is among the actor's recent requests."""
    receipts = _receipts_of(state, actor) if request_id else None
    if receipts is None:
        return None
    hashes, wanted = receipts.request_hashes[:], _hash(request_id)
    return receipts.versions[hashes.index(wanted)] if wanted in hashes else None


def _begin_commit(state: State, version: int, at_ms: int, actor: Actor, request_id: str) -> None:
    """Stamps the state with a commit's version and time, and records a receipt by which a retry is recognized."""
    state.version, state.at_ms = version, at_ms
    if request_id:
        everyones = state.receipts
        receipts = _receipts_of(state, actor) or everyones.add(player_id=actor.player_id)
        hashes, versions = receipts.request_hashes, receipts.versions
        hashes.append(_hash(request_id))
        versions.append(version)
        if len(versions) > limits.RECEIPTS_PER_ACTOR:
            del hashes[0], versions[0]
        if len(everyones) > limits.ACTORS_PER_LOG:
            everyones.remove(min(everyones, key=lambda kept: kept.versions[-1]))


def _receipts_of(state: State, actor: Actor) -> Receipts | None:
    player_id = actor.player_id
    for receipts in state.receipts:
        if receipts.player_id == player_id:
            return receipts
    return None


@lru_cache(1)  # A request is looked up and then recorded.
def _hash(request_id: str) -> int:
    return int.from_bytes(hashlib.sha256(request_id.encode()).digest()[:8])
