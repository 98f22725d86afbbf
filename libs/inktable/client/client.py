"""The SDK's entry point: one player's client for a server."""

import asyncio
import copy
import math
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit
from weakref import WeakSet

from google.protobuf.message import Message

from inktable.client.backoff import Backoff
from inktable.client.feed import Feed
from inktable.client.live import Live, OnEvent
from inktable.client.live_tournament import LiveTournament
from inktable.client.over_grpc import GrpcTransport
from inktable.client.over_http import HttpTransport
from inktable.client.season import SeasonCalls
from inktable.client.silence import SILENCE_S
from inktable.client.tournament import TournamentCalls
from inktable.client.tracing import InjectTrace
from inktable.client.transport import Transport
from inktable.client.upload import call_with_file
from inktable.protocol.refusal import Refusal
from inktable.v1 import game_pb2, match_pb2, room_pb2, score_pb2
from inktable.v1.player_pb2 import (
    ChangeNameRequest,
    ChangeNameResponse,
    CreateGuestRequest,
    CreateGuestResponse,
    ExchangeIdTokenRequest,
    ExchangeIdTokenResponse,
    Player,
    RefreshTokenRequest,
    RefreshTokenResponse,
)
from inktable.v1.preview_pb2 import ImportChoices
from inktable.v1.season_pb2 import CreateSeasonRequest, CreateSeasonResponse, SeasonSettings
from inktable.v1.table_pb2 import TableSettings
from inktable.v1.tournament_pb2 import CreateTournamentRequest, CreateTournamentResponse
from inktable.v1.tournament_state_pb2 import TournamentSettings

M = TypeVar("M", bound=Message)

_PATIENCE_S = 60.0
_ASK_FOR_TICKET_EVERY_S = 0.5
# Other players wait on these calls, and the server answers them quickly. If one is slow, its connection probably leads
# to a frozen gateway, so it is retried on a new connection.
_URGENT = (room_pb2.StartGameRequest, game_pb2.PlayRequest, game_pb2.GetGameRequest, game_pb2.ListEventsRequest)


def check_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https", "grpc", "grpcs") or not parts.hostname or parts.port == 0:
        raise ValueError("a server's URL starts with http://, https://, grpc:// or grpcs://, then names a host")


def _by_defaults(game: str) -> game_pb2.GameSettings:
    field: dict[str, Any] = {game.replace("-", "_"): {}}
    return game_pb2.GameSettings(**field)


class Client:
    """One player's client. Use it in `async with`.

    An `http(s)://` URL uses Connect and the WebSocket, and `grpc(s)://` uses gRPC. Any call may raise `Refusal`. While
    the server is unavailable a call is retried, for up to `patience_s`, and a live channel reconnects for as long. By
    default a call is retried for 60 s, and a channel that has once been open reconnects for ever.

    `inject_trace` is called for each call, move and chat message, to write its `traceparent` into a dict.
    `renew_token` returns a fresh token for the same player. It is called when `token` has expired, or is about to on a
    live channel, and the call or the channel then goes on.
    """

    def __init__(
        self,
        url: str,
        token: str = "",
        *,
        patience_s: float | None = None,
        inject_trace: InjectTrace | None = None,
        renew_token: Callable[[], Awaitable[str]] | None = None,
    ) -> None:
        check_url(url)
        parts = urlsplit(url)
        over_grpc, secure = parts.scheme.startswith("grpc"), parts.scheme.endswith("s")
        self.transport: Transport = (
            GrpcTransport(parts.netloc, secure=secure, inject_trace=inject_trace)
            if over_grpc
            else HttpTransport(url, inject_trace=inject_trace)
        )
        self._inject_trace = inject_trace
        self.patience_s = _PATIENCE_S if patience_s is None else patience_s
        self._reconnect_for_s = math.inf if patience_s is None else patience_s
        self._token = token
        self._renew_token, self._renewing = renew_token, asyncio.Lock()
        self._live_channels: WeakSet[Live | LiveTournament] = WeakSet()

    @property
    def token(self) -> str:
        """The player's token. A new one applies from the next call, and to each live channel when that needs one."""
        return self._token

    @token.setter
    def token(self, token: str) -> None:
        self._token = token
        for live in self._live_channels:
            live.use_token(token)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.transport.close()

    async def call(self, request: Message, response_type: type[M]) -> M:
        """Makes any unary call. An empty `request_id` is filled in, and stays the same through every retry."""
        asked: Any = copy.deepcopy(request)
        if getattr(asked, "request_id", None) == "":
            asked.request_id = uuid.uuid4().hex
        backoff, limit_s = Backoff(self.patience_s), SILENCE_S if isinstance(request, _URGENT) else None
        move_at = time.monotonic() + SILENCE_S
        may_renew = not isinstance(request, ExchangeIdTokenRequest)  # `renew_token` itself may be making that call.
        while True:
            token = self.token
            try:
                async with asyncio.timeout(limit_s):
                    response = await self.transport.call(asked, token)
            except TimeoutError:
                self.transport.forget_connections()
                limit_s = None
            except Refusal as refusal:
                if refusal.reason == "TOKEN_EXPIRED" and may_renew and await self._replace_token(token):
                    may_renew = False
                    continue
                # This gateway may be cut off from its cluster, and a new connection can reach another. It is tried only
                # once, because it interrupts the client's other calls.
                if refusal.reason in ("UNAVAILABLE", "OVERLOADED") and time.monotonic() > move_at:
                    self.transport.forget_connections()
                    move_at = float("inf")
                await backoff.wait_or_raise(refusal)
            else:
                if not isinstance(response, response_type):
                    raise TypeError(f"this call gives a {type(response).__name__}")
                return response

    async def _replace_token(self, old: str) -> bool:
        """Asks for a fresh token unless `old` has been replaced already, and returns whether it now is."""
        async with self._renewing:
            if self.token == old and self._renew_token is not None:
                self.token = await self._renew_token()
        return self.token != old

    async def pages(self, request: Message, response_type: type[M]) -> AsyncIterator[M]:
        """Makes a paginated call, and yields each page."""
        asked: Any = copy.deepcopy(request)
        while True:
            page: Any = await self.call(asked, response_type)
            yield page
            if not page.next_page_token:
                return
            asked.page_token = page.next_page_token

    async def sign_in(self, name: str, *, bot: bool = False) -> Player:
        """Signs in as a new guest. Keep `token` to be the same player later. A `bot` is marked, and cannot host."""
        response = await self.call(CreateGuestRequest(name=name, bot=bot), CreateGuestResponse)
        self.token = response.token
        return response.player

    async def sign_in_with_id_token(self, id_token: str) -> Player:
        """Signs in as a platform's user, with an ID token from the server's OpenID Connect issuer."""
        response = await self.call(ExchangeIdTokenRequest(id_token=id_token), ExchangeIdTokenResponse)
        self.token = response.token
        return response.player

    async def change_name(self, name: str) -> Player:
        """Renames the guest, who stays the same player with the same token."""
        return (await self.call(ChangeNameRequest(name=name), ChangeNameResponse)).player

    async def refresh_token(self) -> Player:
        """Replaces `token` with one that has the same rights and a full lifetime, unless its expiry is fixed."""
        old = self.token
        response = await self.call(RefreshTokenRequest(), RefreshTokenResponse)
        if self.token == old:
            self.token = response.token
        return response.player

    async def create_room(self, settings: room_pb2.RoomSettings | str, *, spectator: bool = False) -> room_pb2.Room:
        if isinstance(settings, str):
            settings = room_pb2.RoomSettings(game=_by_defaults(settings))
        request = room_pb2.CreateRoomRequest(settings=settings, spectator=spectator)
        return (await self.call(request, room_pb2.CreateRoomResponse)).room

    async def practice(
        self,
        game: game_pb2.GameSettings | str,
        seed: int,
        *,
        opponents: int | None = None,
        seat: int = 0,
        language: str = "en",
        table: TableSettings | None = None,
    ) -> room_pb2.Room:
        """Opens a practice room, whose game begins at once. The same arguments give the same deal and opponents."""
        game = _by_defaults(game) if isinstance(game, str) else game
        request = room_pb2.CreatePracticeRoomRequest(
            game=game, seed=seed, opponents=opponents, seat=seat, language=language, table=table
        )
        return (await self.call(request, room_pb2.CreatePracticeRoomResponse)).room

    async def join_room(self, code: str, *, spectator: bool = False) -> room_pb2.Room:
        return (
            await self.call(room_pb2.JoinRoomRequest(code=code, spectator=spectator), room_pb2.JoinRoomResponse)
        ).room

    async def add_bot(self, room_id: str) -> room_pb2.AddBotResponse:
        return await self.call(room_pb2.AddBotRequest(room_id=room_id), room_pb2.AddBotResponse)

    async def join_queue(self, game: str, language: str = "en", *, room_id: str = "") -> match_pb2.Ticket:
        """Queues for a quick match, alone or with the players of a room that you host."""
        request = match_pb2.JoinQueueRequest(game=game, language=language, room_id=room_id)
        return (await self.call(request, match_pb2.JoinQueueResponse)).ticket

    async def ticket(self) -> match_pb2.Ticket:
        return (await self.call(match_pb2.GetTicketRequest(), match_pb2.GetTicketResponse)).ticket

    async def accept_bots(self) -> match_pb2.Ticket:
        return (await self.call(match_pb2.AcceptBotsRequest(), match_pb2.AcceptBotsResponse)).ticket

    async def leave_queue(self) -> match_pb2.Ticket | None:
        """Leaves the quick match queue. Returns your ticket if it was too late because you already have a seat."""
        response = await self.call(match_pb2.LeaveQueueRequest(), match_pb2.LeaveQueueResponse)
        return response.ticket if response.HasField("ticket") else None

    async def wait_for_table(self, *, accept_bots: bool = False) -> match_pb2.Ticket:
        """Polls your ticket, which keeps your place in the queue, and returns it once it names a room.

        With `accept_bots`, it accepts bots when they are offered.
        """
        while not (ticket := await self.ticket()).room_id:
            if accept_bots and ticket.bots_offered and not ticket.bots_accepted:
                await self.accept_bots()
            await asyncio.sleep(_ASK_FOR_TICKET_EVERY_S)
        return ticket

    async def my_rooms(self) -> list[room_pb2.Room]:
        pages = self.pages(room_pb2.ListMyRoomsRequest(), room_pb2.ListMyRoomsResponse)
        return [room async for page in pages for room in page.rooms]

    async def leave_room(self, room_id: str) -> None:
        await self.call(room_pb2.LeaveRoomRequest(room_id=room_id), room_pb2.LeaveRoomResponse)

    async def remove_player(self, room_id: str, player_id: str) -> room_pb2.Room:
        request = room_pb2.RemovePlayerRequest(room_id=room_id, player_id=player_id)
        return (await self.call(request, room_pb2.RemovePlayerResponse)).room

    async def free_seat(self, room_id: str, player_id: str) -> room_pb2.Room:
        """Takes someone out of the room. Unlike after `remove_player`, they may join again."""
        request = room_pb2.FreeSeatRequest(room_id=room_id, player_id=player_id)
        return (await self.call(request, room_pb2.FreeSeatResponse)).room

    async def update_access(self, room_id: str, *, locked: bool | None = None, new_code: bool = False) -> room_pb2.Room:
        """Locks or unlocks the room, or gives it a new code."""
        request = room_pb2.UpdateAccessRequest(room_id=room_id, locked=locked, new_code=new_code)
        return (await self.call(request, room_pb2.UpdateAccessResponse)).room

    async def update_settings(self, room_id: str, settings: room_pb2.RoomSettings) -> room_pb2.Room:
        request = room_pb2.UpdateSettingsRequest(room_id=room_id, settings=settings)
        return (await self.call(request, room_pb2.UpdateSettingsResponse)).room

    async def import_deck(
        self,
        room_id: str | None,
        data: bytes | str,
        *,
        language: str = "",
        game: str = "",
        choices: ImportChoices | None = None,
    ) -> room_pb2.ImportDeckResponse:
        """Uploads a word list's file, in parts if it is large. To play the deck, put its name in the settings.

        A host names the room. Anyone else passes None for that, and names the `game`. In place of the file's bytes,
        `data` may be the `file_id` of a preview.
        """
        request = room_pb2.ImportDeckRequest(room_id=room_id or "", language=language, game=game, choices=choices)
        return await call_with_file(self, request, data, room_pb2.ImportDeckResponse)

    async def preview_deck(
        self,
        room_id: str | None,
        data: bytes | str,
        *,
        game: str = "",
        choices: ImportChoices | None = None,
        first_row: int = 1,
    ) -> room_pb2.PreviewDeckResponse:
        """Shows how `import_deck` would read a file. Pass the answer's `file_id` as `data` to try other choices."""
        request = room_pb2.PreviewDeckRequest(room_id=room_id or "", game=game, choices=choices)
        request.rows.first = first_row
        return await call_with_file(self, request, data, room_pb2.PreviewDeckResponse)

    async def start_game(self, room_id: str, *, without_away: bool = False, even_teams: bool = False) -> str:
        """Starts the room's game, and returns the game's id."""
        request = room_pb2.StartGameRequest(room_id=room_id, without_away=without_away, even_teams=even_teams)
        return (await self.call(request, room_pb2.StartGameResponse)).room.game_id

    async def take_seat(self, room_id: str, game_id: str, seat: int) -> None:
        """Takes the seat of a player who is away or has left, or takes your own back."""
        await self.call(
            room_pb2.TakeSeatRequest(room_id=room_id, game_id=game_id, seat=seat), room_pb2.TakeSeatResponse
        )

    async def view(self, game_id: str) -> game_pb2.View:
        return (await self.call(game_pb2.GetGameRequest(game_id=game_id), game_pb2.GetGameResponse)).view

    async def events(self, game_id: str, after_version: int = 0) -> list[game_pb2.Event]:
        request = game_pb2.ListEventsRequest(game_id=game_id, after_version=after_version)
        return [event async for page in self.pages(request, game_pb2.ListEventsResponse) for event in page.events]

    async def scoreboard(self, game_id: str) -> score_pb2.Scoreboard:
        request = score_pb2.GetScoreboardRequest(game_id=game_id)
        return (await self.call(request, score_pb2.GetScoreboardResponse)).scoreboard

    async def history(self) -> list[score_pb2.HistoryEntry]:
        pages = self.pages(score_pb2.ListHistoryRequest(), score_pb2.ListHistoryResponse)
        return [entry async for page in pages for entry in page.entries]

    async def leaderboard(
        self, game: str, *, page_size: int = 0, page_token: str = ""
    ) -> score_pb2.ListLeaderboardResponse:
        """Returns one page of the named game's ratings, best first, together with your own rating."""
        request = score_pb2.ListLeaderboardRequest(game=game, page_size=page_size, page_token=page_token)
        return await self.call(request, score_pb2.ListLeaderboardResponse)

    async def gallery(self, game_id: str) -> list[game_pb2.GalleryDrawing]:
        """Returns a finished game's drawings, with their words and the funniest wrong guesses."""
        pages = self.pages(game_pb2.ListGalleryRequest(game_id=game_id), game_pb2.ListGalleryResponse)
        return [drawing async for page in pages for drawing in page.drawings]

    async def export(self, game_id: str) -> str:
        """Returns a finished game's archive."""
        pages = self.pages(game_pb2.ExportGameRequest(game_id=game_id), game_pb2.ExportGameResponse)
        return "".join([page.text async for page in pages])

    async def create_tournament(
        self, settings: TournamentSettings, *, secret_deck: bool = False
    ) -> TournamentCalls[Self]:
        """Creates a tournament, and makes this client its organizer. That replaces `token`, so keep the new one.

        `secret_deck` keeps entrants from reading an imported deck before the end.
        """
        request = CreateTournamentRequest(settings=settings, secret_deck=secret_deck)
        response = await self.call(request, CreateTournamentResponse)
        self.token = response.organizer_token
        return self.tournament(response.tournament.id)

    def tournament(self, tournament_id: str) -> TournamentCalls[Self]:
        return TournamentCalls(self, tournament_id)

    async def create_season(self, settings: SeasonSettings, tournament_id: str = "") -> SeasonCalls[Self]:
        """Creates a season that starts with a tournament which this client organizes. A key needs no tournament."""
        request = CreateSeasonRequest(settings=settings, tournament_id=tournament_id)
        return self.season((await self.call(request, CreateSeasonResponse)).season.id)

    def season(self, season_id: str) -> SeasonCalls[Self]:
        return SeasonCalls(self, season_id)

    def feed(self, cursor: str = "", *, from_now: bool = False, types: Iterable[str] = (), follow: bool = True) -> Feed:
        """The server's events, for an API key: those after `cursor`, or else from now or from the oldest.

        Without `follow`, it ends when it has caught up.
        """
        return Feed(self, cursor, types, self._reconnect_for_s, from_now=from_now, follow=follow)

    def live(self, room_id: str, *, on_event: OnEvent | None = None) -> Live:
        """Follows a room. Use it in `async with`. `on_event` gets each event that you may see, once and in order."""
        live = Live(self, room_id, on_event, self._reconnect_for_s, self._inject_trace, self._replace_token)
        self._live_channels.add(live)
        return live

    def live_tournament(self, tournament_id: str) -> LiveTournament:
        """Follows a tournament, and your table in it if you are an entrant. Use it in `async with`."""
        live = LiveTournament(self, tournament_id, self._reconnect_for_s, self._replace_token)
        self._live_channels.add(live)
        return live
