"""The calls that read a game. The gateway has already checked that the caller may."""

import asyncio
from contextlib import aclosing

from cachetools import TTLCache
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from inktable.domain.decks.names import reserved_for, still_secret
from inktable.domain.engine.table import game_name, governs, holders_of, is_over, seat_of
from inktable.domain.engine.views import events_for
from inktable.formats.archives.archive import FORMAT_VERSION, Archive, write_archive
from inktable.formats.archives.frames import TimeSlice
from inktable.formats.archives.withheld import withhold
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable.protocol.ink.key_set import KeySet
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1.archive_pb2 import ArchiveLine
from inktable.v1.content_pb2 import Withheld
from inktable.v1.game_pb2 import ExportGameRequest, ExportGameResponse, ListEventsRequest, ListEventsResponse
from inktable.v1.ink_pb2 import InkBatch
from inktable.v1.player_pb2 import AUTHORITY_SERVER, Actor, Player
from inktable_rules.masking import Masking
from inktable_rules.processor import GameProcessor
from inktable_rules.team_names import TeamNames

# An export's page token is an offset plus this for each thing that is withheld, so pages of two texts are never joined.
_TOKEN_STEP = 10**10


class GameReads:
    def __init__(
        self, processor: GameProcessor, store: Store, masking: Masking, team_names: TeamNames, key: Ed25519PrivateKey
    ) -> None:
        self._processor = processor
        self._store = store
        self._masking = masking
        self._team_names = team_names
        self._key = key
        # Recent archives by game id and first token, so that an archive is not written again for each of its pages.
        self._archives: TTLCache[tuple[str, int], str] = TTLCache(maxsize=4, ttl=30)
        store.players.on_change.append(self._forget_if_erased)

    async def list_events(self, caller: Actor, request: ListEventsRequest) -> ListEventsResponse:
        after = number_in(request.page_token, request.after_version)
        state = await self._processor.load(request.game_id)
        seat, until = seat_of(state.public.table, caller.player_id), after + page_size(request.page_size)
        response = ListEventsResponse(next_page_token=str(until) if until < state.version else "")
        async with aclosing(self._processor.commits(request.game_id, after)) as commits:
            async for commit in commits:
                response.events.extend(events_for(commit.events, seat))
                if commit.version >= until:
                    break
        await self._masking.apply_in_slices(response, await self._store.takedowns.get(request.game_id), TimeSlice())
        return response

    async def export_game(self, caller: Actor, request: ExportGameRequest) -> ExportGameResponse:
        await self._check_may_read_deck(caller, request.game_id)
        game_id, withheld = request.game_id, await self._store.takedowns.get(request.game_id)
        first = _TOKEN_STEP * (len(withheld.canvas_ids) + len(withheld.guess_ids)) if withheld else 0
        start = (number_in(request.page_token) or first) - first
        if start < 0:
            raise invalid("page_token", "be empty again, because something was taken down during the export")
        end = start + limits.EXPORT_PAGE_CHARS
        text = self._archives.get((game_id, first)) if start else None
        if text is None:
            text = await asyncio.to_thread(self._write, await self._archive(game_id), withheld)
            if await self._store.takedowns.get(game_id) != withheld:  # The ink may lack more than the header says.
                raise Refusal("UNAVAILABLE", "Something was taken down just now. Send the same request again.")
        if end < len(text):
            self._archives[game_id, first] = text
        return ExportGameResponse(text=text[start:end], next_page_token=str(first + end) if end < len(text) else "")

    async def _check_may_read_deck(self, caller: Actor, game_id: str) -> None:
        """An archive holds the whole deck, and a tournament's later rounds are still to be played with its own."""
        table = (await self._processor.load(game_id)).public.table
        if not table.tournament_id or caller.authority == AUTHORITY_SERVER or governs(caller, table.tournament_id):
            return
        if (
            reserved_for(await self._store.decks.pinned(table.deck_sha256))
            and not await self._store.results.has_standings(table.tournament_id)
            and await self._store.tournaments.is_live(table.tournament_id)
        ):
            raise still_secret()

    def _write(self, archive: Archive, withheld: Withheld | None) -> str:
        if withheld is not None:
            withhold(archive, withheld)
        return write_archive(archive, self._key)

    def _forget_if_erased(self, player: Player) -> None:
        if not player.name:
            for key in [key for key, text in self._archives.items() if player.id in text]:
                self._archives.pop(key, None)

    async def _archive(self, game_id: str) -> Archive:
        state = await self._processor.load(game_id)
        table = state.public.table
        if not is_over(table):
            raise Refusal("GAME_IN_PROGRESS", "A game can be exported once it has ended.")
        deck = await self._store.decks.pinned(table.deck_sha256, table.lexicon_sha256)
        header = ArchiveLine.Header(
            format_version=FORMAT_VERSION,
            game_id=game_id,
            game=game_name(state.public),
            ruleset_version=table.ruleset_version,
            deck=deck.message,
            lexicon=deck.lexicon if deck.lexicon_sha256 else None,
            practice=table.practice,
        )
        players = await self._store.players.get_all(holders_of(table.seats))
        archive = Archive(header, players, [commit async for commit in self._processor.commits(game_id)])
        archive.team_names = await self._team_names.of(game_id, table)
        seen = KeySet()
        async for _, batch in self._store.ink.read(game_id, None):
            if chunks := [chunk for chunk in batch.chunks if seen.add(chunk)]:
                archive.ink.append(InkBatch(round=batch.round, at_ms=batch.at_ms, chunks=chunks))
        await self._processor.load(game_id)  # Refuses if the game expired while it was being read.
        return archive
