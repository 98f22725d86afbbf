"""How commands become a log of commits, and a log becomes a state. Games, rooms and tournaments share this."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, MutableSequence, Sequence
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
        draft.version, draft.at_ms = version, at_ms = state.version + 1, max(now_ms, state.at_ms)
        if request_id:
            _ReceiptBook(draft).record(actor.player_id, request_id, version)
        events = self.decide(draft, actor, command, context)
        if not events and not request_id:
            return state, None
        commit = self.commit_type(  # type: ignore[call-arg]
            version=version,
            at_ms=at_ms,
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

    def evolver(self) -> Callable[[S, Any], None]:
        """Returns `evolve` for a run of events on one state, during which it may remember what it has looked up."""
        return self.evolve

    def apply(self, state: S, *commits: C) -> None:
        receipts, evolve = _ReceiptBook(state), self.evolver()
        for commit in commits:
            if (version := commit.version) != state.version + 1:
                raise ValueError(f"commit {version} cannot follow version {state.version}")
            state.version, state.at_ms = version, commit.at_ms
            if request_id := commit.request_id:
                receipts.record(commit.actor.player_id, request_id, version)
            for event in commit.events[:]:
                evolve(state, event)

    def fold(self, commits: Iterable[C]) -> S:
        self.apply(state := self.state_type(), *commits)
        return state


def version_made_by(state: State, actor: Actor, request_id: str) -> int | None:
    """Returns the version that this request already committed, if it is among the actor's recent requests."""
    receipts = _receipts_of(state, actor.player_id) if request_id else None
    if receipts is None:
        return None
    hashes, wanted = receipts.request_hashes[:], _hash(request_id)
    return receipts.versions[hashes.index(wanted)] if wanted in hashes else None


class _ReceiptBook:
    """Records the receipts by which retries are recognized. It looks each actor up once, however long the fold."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._found: dict[str, tuple[MutableSequence[int], MutableSequence[int]]] = {}

    def record(self, player_id: str, request_id: str, version: int) -> None:
        is_new = False
        if player_id not in self._found:
            if (receipts := _receipts_of(self._state, player_id)) is None:
                is_new, receipts = True, self._state.receipts.add(player_id=player_id)
            self._found[player_id] = receipts.request_hashes, receipts.versions
        hashes, versions = self._found[player_id]
        hashes.append(_hash(request_id))
        versions.append(version)
        if len(versions) > limits.RECEIPTS_PER_ACTOR:
            del hashes[0], versions[0]
        if is_new and len(everyones := self._state.receipts) > limits.ACTORS_PER_LOG:
            everyones.remove(min(everyones, key=lambda kept: kept.versions[-1]))
            self._found.clear()


def _receipts_of(state: State, player_id: str) -> Receipts | None:
    for receipts in state.receipts:
        if receipts.player_id == player_id:
            return receipts
    return None


@lru_cache(1)  # A request is looked up and then recorded.
def _hash(request_id: str) -> int:
    return int.from_bytes(hashlib.sha256(request_id.encode()).digest()[:8])
