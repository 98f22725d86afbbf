"""The standings as a file, and the whole event as a bundle."""

import asyncio

from cachetools import TTLCache
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.message import Message

from inktable.domain.decks.names import still_secret
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.table import governs
from inktable.formats.archives.bundle import finished_games, write_opening
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.internal import Upstream
from inktable.infra.rpc.paging import number_in
from inktable.infra.store.store import Store
from inktable.organizing.tournaments.draft import check_may_read
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.views import people_in
from inktable.protocol import limits
from inktable.protocol.refusal import invalid
from inktable.v1 import tournament_pb2 as api
from inktable.v1.game_pb2 import ExportGameRequest, ExportGameResponse
from inktable.v1.player_pb2 import Actor, Player
from inktable_tournament.processor import TournamentProcessor
from inktable_tournament.reports import standings_cells, standings_csv, standings_json
from inktable_tournament.workbooks import workbook

_WRITERS = {"csv": standings_csv, "json": standings_json}
_Bundle = tuple[str, list[str], list[Player]]


class Exports:
    def __init__(self, store: Store, processor: TournamentProcessor, rules: Upstream, key: Ed25519PrivateKey) -> None:
        self._store, self._processor, self._rules, self._key = store, processor, rules, key
        # By tournament and version: the bundle's opening, the games whose archives follow it, and the people in it.
        self._bundles: TTLCache[tuple[str, int], _Bundle] = TTLCache(maxsize=4, ttl=60)
        store.players.on_change.append(self._forget_if_erased)

    def _forget_if_erased(self, player: Player) -> None:
        if not player.name:
            self._bundles.clear()

    def handlers(self) -> dict[type[Message], Handler]:
        return {api.ExportStandingsRequest: self.export_standings, api.ExportTournamentRequest: self.export_tournament}

    async def export_standings(self, caller: Actor, request: api.ExportStandingsRequest) -> Message:
        if request.format not in (*_WRITERS, "xlsx"):
            raise invalid("format", 'be "csv", "json" or "xlsx"')
        state = await self._processor.load(request.tournament_id)
        check_may_read(state.public, caller)
        view = await self._processor.view(state)
        if request.format == "xlsx":
            return api.ExportStandingsResponse(data=await asyncio.to_thread(workbook, *standings_cells(view)))
        return api.ExportStandingsResponse(text=_WRITERS[request.format](view))

    async def export_tournament(self, caller: Actor, request: api.ExportTournamentRequest) -> Message:
        """Returns a page of the bundle.

        A page token holds the version being exported, the part (0 is the opening, then one for each game) and the
        offset in that part.
        """
        state = await self._processor.load(request.tournament_id)
        check_may_read(state.public, caller)
        is_over = state.closed or state.HasField("announced")
        if state.had_own_deck and not is_over and not governs(caller, state.public.id):
            raise still_secret()
        numbers = [number_in(each) for each in (request.page_token or f"{state.version}.0.0").split(".", 3)]
        if len(numbers) != 3 or not 1 <= numbers[0] <= state.version:
            raise invalid("page_token", "be the one that the previous page gave")
        version, part, start = numbers
        opening, game_ids, _ = await self._bundle(request.tournament_id, version, is_new=not request.page_token)
        if part > len(game_ids):
            raise invalid("page_token", "be the one that the previous page gave")
        if part:
            asked = ExportGameRequest(game_id=game_ids[part - 1], page_token=str(start))
            page = await self._rules.call(SERVER, asked, ExportGameResponse)
            text, rest = page.text, page.next_page_token
        else:
            end = start + limits.EXPORT_PAGE_CHARS
            text, rest = opening[start:end], str(end) if end < len(opening) else ""
        token = f"{version}.{part}.{rest}" if rest else f"{version}.{part + 1}.0" if part < len(game_ids) else ""
        return api.ExportTournamentResponse(text=text, next_page_token=token)

    async def _bundle(self, tournament_id: str, version: int, *, is_new: bool) -> _Bundle:
        """A new export has the latest names. A later page keeps to the text that is cached."""
        bundle = self._bundles.get((tournament_id, version))
        if bundle is None or (is_new and bundle[2] != await self._store.players.get_all(each.id for each in bundle[2])):
            commits = [commit async for commit in self._processor.commits(tournament_id)][:version]
            tournament = (await asyncio.to_thread(TOURNAMENTS.fold, commits)).public
            players = await self._store.players.get_all(people_in(tournament))
            opening = await asyncio.to_thread(write_opening, commits, players, self._key)
            bundle = opening, [game.game_id for game in finished_games(tournament)], players
            self._bundles[tournament_id, version] = bundle
        return bundle
