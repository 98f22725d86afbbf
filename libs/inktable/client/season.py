"""The calls on one season."""

from typing import Any, Generic, TypeVar

from inktable.client.caller import Caller
from inktable.v1 import season_pb2 as api

C = TypeVar("C", bound=Caller)


class SeasonCalls(Generic[C]):
    def __init__(self, client: C, season_id: str) -> None:
        self.client, self.id = client, season_id

    async def get(self) -> api.Season:
        request = api.GetSeasonRequest(season_id=self.id, page_size=1)
        return (await self.client.call(request, api.GetSeasonResponse)).season

    async def standings(self, *, teams: bool = False) -> list[api.SeasonStanding]:
        pages = self.client.pages(api.GetSeasonRequest(season_id=self.id, teams=teams), api.GetSeasonResponse)
        return [line async for page in pages for line in page.standings]

    async def add_tournament(self, tournament_id: str, organizer_token: str = "") -> None:
        """`organizer_token` is that tournament's. A key needs none."""
        await self.manage(add_tournament={"tournament_id": tournament_id, "organizer_token": organizer_token})

    async def delete(self) -> None:
        """Its tournaments stay as they are."""
        await self.manage(delete={})

    async def manage(self, **action: Any) -> None:
        """Takes an action, given as one field of `ManageSeasonRequest`, such as `remove_tournament_id=…`."""
        await self.client.call(api.ManageSeasonRequest(season_id=self.id, **action), api.ManageSeasonResponse)

    async def export(self, format: str, *, teams: bool = False) -> str:
        """Returns the table as "csv" or "json", or the players as a "roster"."""
        request = api.ExportSeasonRequest(season_id=self.id, format=format, teams=teams)
        return "".join([page.text async for page in self.client.pages(request, api.ExportSeasonResponse)])

    async def export_xlsx(self, *, teams: bool = False) -> bytes:
        """Returns the table as a workbook."""
        request = api.ExportSeasonRequest(season_id=self.id, format="xlsx", teams=teams)
        return b"".join([page.data async for page in self.client.pages(request, api.ExportSeasonResponse)])
