"""The work of `inktable season`'s commands."""

import json
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from inktable.client import Client, Refusal
from inktable.client.season import SeasonCalls
from inktable.infra.runtime.errors import StartupError
from inktable.protocol.fields import name_key
from inktable.v1.season_pb2 import Season, SeasonSettings, SeasonStanding
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse
from inktable.v1.tournament_state_pb2 import TournamentStatus
from inktable_cli.common.files import write_out
from inktable_cli.common.output import counted, print_safely, printable
from inktable_cli.common.remote import call_server

T = TypeVar("T")


def create_season(server: str, token: str, settings: dict[str, Any], tournament_id: str, as_json: bool) -> None:
    async def create(client: Client) -> dict[str, str]:
        try:
            made = await client.create_season(SeasonSettings(**settings), tournament_id)
        except Refusal as refusal:
            if tournament_id or refusal.metadata.get("field") != "tournament_id":
                raise
            raise StartupError("give --tournament ID, a tournament of which you are the organizer") from None
        shared = (await client.call(GetServerInfoRequest(), GetServerInfoResponse)).share_url
        app = (shared or (server if server.startswith("http") else "")).rstrip("/")
        return {"id": made.id, "page": f"{app}/#/season/{made.id}"}

    made = call_server(server, token, create)
    print(json.dumps(made) if as_json else f"Made season {made['id']}. Its page is {made['page']}")


class SeasonOrganizer:
    def __init__(self, server: str, token: str, season_id: str) -> None:
        self._server, self._token, self._id = server, token, season_id

    def set_settings(self, changes: dict[str, Any]) -> None:
        async def change(calls: SeasonCalls[Client]) -> None:
            now = {field.name: value for field, value in (await calls.get()).settings.ListFields()}
            await calls.manage(set_settings=now | changes)

        self._call(change)
        self.show(teams=False)

    def add(self, tournament_id: str, organizer_token: str) -> None:
        self._call(lambda calls: calls.add_tournament(tournament_id, organizer_token.strip()))
        self._print_size()

    def remove(self, tournament_id: str) -> None:
        self._call(lambda calls: calls.manage(remove_tournament_id=tournament_id))
        self._print_size()

    def delete(self) -> None:
        self._call(SeasonCalls.delete)
        print("The season is deleted. Its tournaments are as they were.")

    def show(self, teams: bool) -> None:
        async def fetch(calls: SeasonCalls[Client]) -> list[str]:
            return list(_lines(await calls.get(), await calls.standings(teams=teams), teams))

        print_safely(*self._call(fetch))

    def match(self, entrant: str, same_as: str, apart: bool) -> None:
        async def change(calls: SeasonCalls[Client]) -> None:
            lines = await calls.standings()
            to = {"same_as_player_id": _entrant(lines, same_as)} if same_as else {"apart": True} if apart else {}
            await calls.manage(match={"player_id": _entrant(lines, entrant), **to})

        self._call(change)
        self.show(teams=False)

    def export(self, format: str, teams: bool, out: Path | None) -> None:
        if format == "xlsx":
            write_out(self._call(lambda calls: calls.export_xlsx(teams=teams)), out)
        else:
            write_out(self._call(lambda calls: calls.export(format, teams=teams)), out)

    def _print_size(self) -> None:
        season = self._call(SeasonCalls.get)
        size = counted(len(season.tournaments), "tournament"), counted(season.player_count, "player")
        print(f"The season has {size[0]} and {size[1]}.")

    def _call(self, work: Callable[[SeasonCalls[Client]], Awaitable[T]]) -> T:
        return call_server(self._server, self._token, lambda client: work(client.season(self._id)))


def _entrant(lines: Sequence[SeasonStanding], text: str) -> str:
    number, _, name = text.partition(":")
    entries = (entry for line in lines for entry in line.entries)
    found = [
        each for each in entries if (str(each.tournament_index + 1), name_key(each.name)) == (number, name_key(name))
    ]
    if not found:
        raise StartupError(printable(f'"{text}" is not a tournament\'s number, a colon and the name of its entrant'))
    return max(found, key=lambda each: each.rank).player_id


def _lines(season: Season, standings: Sequence[SeasonStanding], teams: bool) -> Iterator[str]:
    yield season.settings.title
    for number, each in enumerate(season.tournaments, 1):
        status = TournamentStatus.Name(each.status).removeprefix("TOURNAMENT_STATUS_").lower()
        yield f"  {number}. {each.title} ({each.id}, {status})"
    width = max((len(line.name) for line in standings), default=4)
    yield f"\nRank  {'Name':{width}}  Points  {'' if teams else 'Rating  '}Ranks by tournament"
    for line in standings:
        rating = f"{line.rating:z.1f}" if line.games else "-"
        rating_cell = "" if teams else f"{rating:>6}  "
        results = ", ".join(
            f"{each.tournament_index + 1}: {each.rank or '-'}{f' as {each.name}' if each.name != line.name else ''}"
            for each in line.entries
        )
        doubt = "  (check: a namesake, or different clubs)" if line.doubtful else ""
        yield f"{line.rank or '-':>4}  {line.name:{width}}  {line.points:6.1f}  {rating_cell}{results}{doubt}"
