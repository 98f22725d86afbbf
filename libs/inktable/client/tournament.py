"""The calls on one tournament, for its arbiters, entrants and spectators."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from inktable.client.caller import Caller
from inktable.client.live_tournament import LiveTournament
from inktable.client.tournament_changes import TournamentChanges
from inktable.v1 import tournament_pb2 as api
from inktable.v1.preview_pb2 import ImportChoices, ImportPreview
from inktable.v1.tournament_state_pb2 import Tournament


class _TournamentCaller(Caller, Protocol):
    def live_tournament(self, tournament_id: str) -> LiveTournament: ...


C = TypeVar("C", bound=_TournamentCaller)


class TournamentCalls(Generic[C]):
    def __init__(self, client: C, tournament_id: str) -> None:
        self.client, self.id = client, tournament_id

    async def get(self) -> Tournament:
        request = api.GetTournamentRequest(tournament_id=self.id)
        return (await self.client.call(request, api.GetTournamentResponse)).tournament

    async def wait_for(self, condition: Callable[[Tournament], object], every_s: float = 0.2) -> Tournament:
        """Waits until the tournament meets the condition, and returns it.

        Changes come over a live channel. While there is none, as for an API key, on a server of release 0.1.0 or beyond
        a client's first few waits at once, it polls every `every_s` seconds.
        """
        if condition(tournament := await self.get()):
            return tournament
        live = self.client.live_tournament(self.id)
        async with TournamentChanges(self.client, live, tournament, every_s) as changes:
            while not condition(tournament := await changes.next()):
                pass
        return tournament

    async def add_entrants(self, roster: bytes, choices: ImportChoices | None = None) -> api.AddEntrantsResponse:
        request = api.AddEntrantsRequest(tournament_id=self.id, roster=roster, choices=choices)
        return await self.client.call(request, api.AddEntrantsResponse)

    async def preview_roster(
        self, roster: bytes, choices: ImportChoices | None = None, *, first_row: int = 1
    ) -> ImportPreview:
        """Shows how `add_entrants` would read a roster, and adds nobody."""
        request = api.PreviewRosterRequest(tournament_id=self.id, roster=roster, choices=choices)
        request.rows.first = first_row
        return (await self.client.call(request, api.PreviewRosterResponse)).preview

    async def add_users(self, *users: str | api.AddUsersRequest.User) -> api.AddUsersResponse:
        """For a key: enters the platform's users. A string is a user's id, as given to `MintToken`."""
        listed = [api.AddUsersRequest.User(user_id=each) if isinstance(each, str) else each for each in users]
        return await self.client.call(api.AddUsersRequest(tournament_id=self.id, users=listed), api.AddUsersResponse)

    async def manage(self, **action: Any) -> Tournament:
        """Takes an arbiter's action, given as one field of `TournamentAction`, such as `start_round=1`."""
        request = api.ManageTournamentRequest(tournament_id=self.id, action=api.TournamentAction(**action))
        return (await self.client.call(request, api.ManageTournamentResponse)).tournament

    async def links(self) -> list[api.PersonalLink]:
        pages = self.client.pages(api.ListLinksRequest(tournament_id=self.id), api.ListLinksResponse)
        return [link async for page in pages for link in page.links]

    async def my_table(self) -> api.MyTable:
        return (await self.client.call(api.GetMyTableRequest(tournament_id=self.id), api.GetMyTableResponse)).table

    async def attend(self) -> api.MyTable:
        return (await self.client.call(api.AttendRequest(tournament_id=self.id), api.AttendResponse)).table

    async def standings(self, format: str) -> str:
        """Returns the standings as text. `format` is "csv" or "json"."""
        request = api.ExportStandingsRequest(tournament_id=self.id, format=format)
        return (await self.client.call(request, api.ExportStandingsResponse)).text

    async def standings_xlsx(self) -> bytes:
        """Returns the standings as an Excel workbook."""
        request = api.ExportStandingsRequest(tournament_id=self.id, format="xlsx")
        return (await self.client.call(request, api.ExportStandingsResponse)).data

    async def export(self) -> str:
        """Returns the tournament's bundle: its signed log and standings, and the archives of its finished games."""
        pages = self.client.pages(api.ExportTournamentRequest(tournament_id=self.id), api.ExportTournamentResponse)
        return "".join([page.text async for page in pages])
