"""Lists a finished game's drawings. The gateway has already checked that the caller may read the game."""

import asyncio
from contextlib import aclosing

from cachetools import TTLCache

from inktable.domain.engine.gallery import PlayedRound
from inktable.domain.engine.table import game_name, is_over
from inktable.formats.archives.frames import TimeSlice
from inktable.games.registry import GAMES
from inktable.infra.rpc.paging import number_in
from inktable.infra.store.origins import canvas_origins
from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable.protocol.refusal import Refusal
from inktable.v1.content_pb2 import Withheld
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.game_pb2 import Event, ListGalleryRequest, ListGalleryResponse
from inktable.v1.player_pb2 import Actor
from inktable_rules.masking import Masking
from inktable_rules.processor import GameProcessor


class Galleries:
    def __init__(self, processor: GameProcessor, store: Store, masking: Masking) -> None:
        self._processor = processor
        self._store = store
        self._masking = masking
        # A whole room asks at once when its game ends, so its members share one read. These pages are unmoderated.
        self._pages: TTLCache[tuple[str, int], asyncio.Task[ListGalleryResponse]] = TTLCache(maxsize=256, ttl=60)

    async def list_gallery(self, caller: Actor, request: ListGalleryRequest) -> ListGalleryResponse:
        key = request.game_id, number_in(request.page_token)
        state = await self._processor.load(request.game_id)
        if not is_over(state.public.table):
            raise Refusal("GAME_IN_PROGRESS", "A game has a gallery once it has ended.")
        if (reading := self._pages.get(key)) is None or (reading.done() and reading.exception()):
            reading = self._pages[key] = asyncio.create_task(self._read_with_drawers(*key, state))
        page = await asyncio.shield(reading)
        return self._moderated(page, await self._store.takedowns.get(request.game_id) or Withheld())

    async def _read_with_drawers(self, game_id: str, after: int, final: GameState) -> ListGalleryResponse:
        page, seats = await self._read(game_id, after, final), final.public.table.seats
        if any(seat.former_player_ids for seat in seats):
            drawers = {canvas.id: origin.player_id async for canvas, origin in canvas_origins(self._store, game_id)}
            for drawing in page.drawings:
                if (drawer_id := drawers.get(drawing.canvas_id, "")) != seats[drawing.seat].player_id:
                    drawing.drawer_player_id = drawer_id
        return page

    async def _read(self, game_id: str, after: int, final: GameState) -> ListGalleryResponse:
        """Reads the rounds that start after a version. One commit can end a round and start the next."""
        page, time_slice = ListGalleryResponse(), TimeSlice()
        number, events = 0, list[Event]()

        def add_round() -> None:
            canvases = [canvas for event in events for canvas in event.table.canvases_opened.canvases]
            if number:
                played = PlayedRound(final.public.table, number, canvases, events)
                page.drawings.extend(GAMES[game_name(final.public)].gallery(played))

        async with aclosing(self._processor.commits(game_id, after)) as commits:
            async for commit in commits:
                for logged in commit.events:
                    if logged.event.table.HasField("round_started"):
                        await asyncio.to_thread(add_round)  # A round can have thousands of guesses.
                        if commit.version > after + limits.GALLERY_PAGE_VERSIONS:
                            page.next_page_token = str(commit.version - 1)
                            return page
                        number, events = logged.event.table.round_started.round, []
                    elif logged.everyone or logged.seats:
                        events.append(logged.event)
                await time_slice.yield_if_spent()
        await asyncio.to_thread(add_round)
        return page

    def _moderated(self, page: ListGalleryResponse, withheld: Withheld) -> ListGalleryResponse:
        canvas_ids, guess_ids = set(withheld.canvas_ids), set(withheld.guess_ids)
        drawings = [drawing for drawing in page.drawings if drawing.canvas_id not in canvas_ids]
        shown = ListGalleryResponse(drawings=drawings, next_page_token=page.next_page_token)
        for drawing in shown.drawings:
            allowed = [
                guess
                for guess in drawing.wrong_guesses
                if not (guess.guess_id and (guess.guess_id in guess_ids or self._masking.masks(guess.text)))
            ]
            del drawing.wrong_guesses[:]
            drawing.wrong_guesses.extend(allowed[: limits.GALLERY_GUESSES])
        return shown
