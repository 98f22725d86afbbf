"""What moderators have taken down from each game. The log and the ink stay as they are, and readers leave it out."""

from collections.abc import Callable, MutableSequence
from contextlib import suppress

from inktable.infra.nats.records import Records
from inktable.infra.nats.stream import Conflict, Stored
from inktable.infra.runtime.tasks import Tasks
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.content_pb2 import Content, Withheld

_FORGET_EVERY_S = 3600.0


class Takedowns:
    def __init__(self, records: Records) -> None:
        self._records = records
        # Each game's record as it is stored, which takes a fraction of the memory of a parsed one.
        self._known: dict[str, Stored] = {}
        self._position = 0
        # Called with a game's whole record, each time that this process learns of a newer one.
        self.on_change: list[Callable[[Withheld], None]] = []

    async def add(self, content: Content) -> None:
        """Takes a drawing or a guess down. A repeat changes nothing."""
        game_id = game_of(content)
        while True:
            stored = await self._records.get(game_id)
            withheld = Withheld.FromString(stored.data) if stored else Withheld(game_id=game_id)
            ids, number = _place_of(content, withheld)
            if stored and number in ids:
                self._remember(stored)
                return
            if len(withheld.canvas_ids) + len(withheld.guess_ids) >= limits.TAKEDOWNS_PER_GAME:
                raise Refusal("TOO_LARGE", f"At most {limits.TAKEDOWNS_PER_GAME} things are taken down from one game.")
            ids[:] = sorted([*ids, number])
            data = withheld.SerializeToString()
            with suppress(Conflict):
                position = await self._records.put(game_id, data, after=stored.position if stored else 0)
                self._remember(Stored("", position, data))
                return

    async def get(self, game_id: str) -> Withheld | None:
        """Reads a game's record from JetStream, bypassing the copy in memory. None if nothing was taken down."""
        stored = await self._records.get(game_id)
        return None if stored is None else Withheld.FromString(stored.data)

    async def has(self, content: Content) -> bool:
        """Whether this drawing or guess has been taken down."""
        ids, number = _place_of(content, await self.get(game_of(content)) or Withheld())
        return number in ids

    def known(self, game_id: str) -> Withheld | None:
        """Returns the copy in memory, which `follow` keeps nearly current."""
        stored = self._known.get(game_id)
        return None if stored is None else Withheld.FromString(stored.data)

    async def follow(self, tasks: Tasks) -> None:
        """Reads all the records into memory, and keeps that copy current for as long as `tasks` run."""
        position = 0
        async for stored in self._records.read(position):
            self._remember(stored)
            position = stored.position

        async def handle(stored: Stored) -> None:
            self._remember(stored)

        tasks.spawn(self._records.follow("takedowns", position, handle))
        tasks.every(_FORGET_EVERY_S, self._forget_expired)

    async def forget_game(self, game_id: str) -> None:
        await self._records.discard(game_id)

    async def _forget_expired(self) -> None:
        """A follower hears nothing of a deletion."""
        if game_ids := set(self._known):
            for game_id in game_ids.difference(await self._records.keys()):
                del self._known[game_id]

    def _remember(self, stored: Stored) -> None:
        withheld = Withheld.FromString(stored.data)
        if (known := self._known.get(withheld.game_id)) is None or stored.position > known.position:
            self._known[withheld.game_id] = stored
            for listener in self.on_change:
                listener(withheld)


def game_of(content: Content) -> str:
    return content.drawing.game_id or content.guess.game_id


def _place_of(content: Content, withheld: Withheld) -> tuple[MutableSequence[int], int]:
    """Returns the list in which the content belongs, and its id."""
    if content.HasField("drawing"):
        return withheld.canvas_ids, content.drawing.canvas_id
    return withheld.guess_ids, content.guess.guess_id
