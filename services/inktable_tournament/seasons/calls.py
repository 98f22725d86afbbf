"""The calls that make, change and read a season."""

import asyncio
import hmac
import zlib

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.chance import Chance
from inktable.domain.engine.table import is_api_key
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import Store
from inktable.internal.v1.seasons_pb2 import SeasonRecord
from inktable.organizing.seasons import changes
from inktable.organizing.tournaments.settings import game_played
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import season_pb2 as api
from inktable.v1.player_pb2 import Actor
from inktable.v1.tournament_log_pb2 import TournamentCommit
from inktable.v1.tournament_state_pb2 import Tournament
from inktable_tournament.processor import TournamentProcessor
from inktable_tournament.seasons.files import WRITERS
from inktable_tournament.seasons.tables import Computed, Tables


class SeasonCalls:
    def __init__(
        self,
        store: Store,
        processor: TournamentProcessor,
        tables: Tables,
        tokens: Tokens,
        id_key: bytes,
        blocklist: WatchedFile[Blocklist],
    ) -> None:
        self._store, self._seasons, self._processor, self._tables = store, store.seasons, processor, tables
        self._tokens, self._id_key, self._blocklist = tokens, id_key, blocklist

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.CreateSeasonRequest: self.create_season,
            api.GetSeasonRequest: self.get_season,
            api.ManageSeasonRequest: self.manage_season,
            api.ExportSeasonRequest: self.export_season,
        }

    async def create_season(self, caller: Actor, request: api.CreateSeasonRequest) -> Message:
        check_request_id(request.request_id)
        origin = hmac.digest(self._id_key, f"{caller.player_id} {request.request_id}".encode(), "sha256")
        record = SeasonRecord(id=Chance(origin, "season").new_id())
        self._set_settings(record, request.settings)
        if not is_api_key(caller):
            if not request.tournament_id:
                raise invalid("tournament_id", "name a tournament of which you are the organizer")
            record.organizer_player_id, record.organizer_tournament_id = caller.player_id, request.tournament_id
        if request.tournament_id:
            tournament = await self._organized_by(caller, request.tournament_id)
            changes.add(record, await self._as_member(tournament, record.id))
        await self._seasons.create(record)
        if request.tournament_id:
            await self._confirm(record.id, request.tournament_id)
        return api.CreateSeasonResponse(season=(await self._tables.get(await self._seasons.get(record.id))).season)

    async def get_season(self, caller: Actor, request: api.GetSeasonRequest) -> Message:
        start = number_in(request.page_token)
        if (computed := await self._read(caller, request)) is None:
            return api.GetSeasonResponse()
        lines = computed.table.teams if request.teams else computed.table.players
        end = start + page_size(request.page_size)
        return api.GetSeasonResponse(
            season=computed.season, standings=lines[start:end], next_page_token=str(end) if end < len(lines) else ""
        )

    async def export_season(self, caller: Actor, request: api.ExportSeasonRequest) -> Message:
        """A page token holds the file's checksum and an offset, so that no file is joined from two tables."""
        if request.format not in WRITERS:
            raise invalid("format", 'be "csv", "xlsx", "json" or "roster"')
        if (computed := await self._read(caller, request)) is None:
            raise Refusal("SEASON_NOT_FOUND", "This tournament is in no season.")
        if (key := (request.format, request.teams)) not in computed.files:
            write = WRITERS[request.format]
            computed.files[key] = await asyncio.to_thread(write, computed.season, computed.table, request.teams)
        file = computed.files[key]
        checksum = str(zlib.crc32(file.encode() if isinstance(file, str) else file))
        asked, _, offset = request.page_token.partition(".")
        if request.page_token and asked != checksum:
            raise invalid("page_token", "be of the table as it now is. Start again from the first page")
        end = (start := number_in(offset)) + limits.EXPORT_PAGE_CHARS
        token = f"{checksum}.{end}" if end < len(file) else ""
        if isinstance(file, str):
            return api.ExportSeasonResponse(text=file[start:end], next_page_token=token)
        return api.ExportSeasonResponse(data=file[start:end], next_page_token=token)

    async def manage_season(self, caller: Actor, request: api.ManageSeasonRequest) -> Message:
        record = await self._seasons.get(request.season_id, or_deleted=request.HasField("delete"))
        if not (is_api_key(caller) or caller.player_id == record.organizer_player_id != ""):
            if not (request.remove_tournament_id and caller.tournament_id == request.remove_tournament_id):
                raise Refusal("NOT_ARBITER", "This needs the token of the season's organizer.", why="season_organizer")
            await self._organized_by(caller, request.remove_tournament_id)
        match request.WhichOneof("action"):
            case "set_settings":
                await self._seasons.change(record.id, lambda now: self._set_settings(now, request.set_settings))
            case "add_tournament":
                await self._add(caller, record, request.add_tournament)
            case "remove_tournament_id":
                await self._seasons.change(record.id, lambda now: changes.remove(now, request.remove_tournament_id))
            case "match":
                lines, by_key = (await self._tables.get(record, fresh=True)).table.players, is_api_key(caller)
                await self._seasons.change(record.id, lambda now: changes.match(now, request.match, lines, by_key))
            case "delete":
                await self._seasons.delete(record)
            case _:
                raise invalid("action", "name one thing to do")
        return api.ManageSeasonResponse()

    async def _read(self, caller: Actor, request: api.GetSeasonRequest | api.ExportSeasonRequest) -> Computed | None:
        if request.HasField("tournament_id"):
            if (record := await self._seasons.of(request.tournament_id)) is None:
                return None
        else:
            record = await self._seasons.get(request.season_id)
        computed = await self._tables.get(record)
        if computed.season.settings.private and not is_api_key(caller):
            # A token that names a tournament and no player is a view-only one, which shows that tournament alone.
            is_inside = caller.player_id in computed.people or caller.player_id == record.organizer_player_id
            is_inside |= any(each.id == caller.tournament_id for each in computed.season.tournaments)
            if not (caller.player_id and is_inside):
                raise Refusal("PRIVATE", "This season is only for the arbiters and entrants of its tournaments.")
        return computed

    async def _add(self, caller: Actor, record: SeasonRecord, asked: api.ManageSeasonRequest.AddTournament) -> None:
        consenting = await self._holder_of(asked.organizer_token) if asked.organizer_token else caller
        tournament = await self._organized_by(consenting, asked.tournament_id)
        member = await self._as_member(tournament, record.id)
        entrants = len(tournament.entrants)
        for other in record.members:
            if other != member:
                entrants += len((await self._processor.load(other.tournament_id)).public.entrants)
        if entrants > limits.ENTRANTS_PER_SEASON and member not in record.members:
            raise changes.too_many(limits.ENTRANTS_PER_SEASON, "entrants")
        await self._seasons.change(record.id, lambda now: changes.add(now, member))
        await self._confirm(record.id, tournament.id)

    async def _confirm(self, season_id: str, tournament_id: str) -> None:
        """The record is written again either way, so that no replica keeps a table from between the two writes."""
        is_ours = await self._seasons.point(tournament_id, season_id)
        await self._seasons.change(season_id, lambda now: None if is_ours else changes.remove(now, tournament_id))
        if not is_ours:
            raise _in_another_season()

    async def _as_member(self, tournament: Tournament, season_id: str) -> SeasonRecord.Member:
        if (current := await self._seasons.of(tournament.id)) is not None and current.id != season_id:
            raise _in_another_season()
        first = await self._store.tournaments.first(tournament.id)
        assert first is not None
        return SeasonRecord.Member(
            tournament_id=tournament.id,
            created_at_ms=TournamentCommit.FromString(first.commits[0]).at_ms,
            game=game_played(tournament).name,
            private=tournament.settings.room.private,
        )

    async def _organized_by(self, actor: Actor, tournament_id: str) -> Tournament:
        tournament = (await self._processor.load(tournament_id)).public
        if not is_api_key(actor) and actor.player_id != tournament.arbiters[0].player_id:
            raise _not_its_organizer()
        return tournament

    async def _holder_of(self, token: str) -> Actor:
        """Its faults are not reported as a token's, or the caller would take its own for the bad one."""
        await self._store.revocations.catch_up()
        try:
            claims = self._tokens.read(token)
            self._store.revocations.check_token(claims.owner, claims.generation, claims.tournament_generation)
        except Refusal:
            raise _not_its_organizer() from None
        return claims.actor

    def _set_settings(self, record: SeasonRecord, settings: api.SeasonSettings) -> None:
        changes.set_settings(record, settings)
        record.settings.title = self._blocklist.value.mask(record.settings.title)


def _not_its_organizer() -> Refusal:
    return Refusal("NOT_ARBITER", "This needs a valid token of that tournament's organizer.", why="not_its_organizer")


def _in_another_season() -> Refusal:
    return changes.mismatch("other_season", "The tournament is in another season. Take it out of that one first.")
