"""The calls on one tournament, for its arbiters, entrants and spectators."""

import asyncio
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from inktable.client.caller import Caller
from inktable.v1 import tournament_pb2 as api
from inktable.v1.preview_pb2 import ImportChoices, ImportPreview
from inktable.v1.tournament_state_pb2 import Tournament

C = TypeVar("C", bound=Caller)


class TournamentCalls(Generic[C]):
    def __init__(self, client: C, tournament_id: str) -> None:
        self.client, self.id = client, tournament_id

    async def get(self) -> Tournament:
        return await self.wait_for(lambda tournament: True)

    async def wait_for(self, condition: Callable[[Tournament], object], every_s: float = 0.2) -> Tournament:
        """Polls every `every_s` seconds until the tournament meets the condition, and returns it."""
        request = api.GetTournamentRequest(tournament_id=self.id)
        while True:
            response = await self.client.call(request, api.GetTournamentResponse)
            if response.HasField("tournament"):
                if condition(response.tournament):
                    return response.tournament
                request.known_version = response.tournament.version
            await asyncio.sleep(every_s)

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
