"""The work of `inktable tournament`'s commands that need a server."""

import json
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from inktable.client import Client
from inktable.client.tournament import TournamentCalls
from inktable.infra.runtime.errors import StartupError
from inktable.protocol import limits
from inktable.protocol.fields import name_key
from inktable.v1.player_pb2 import CreateViewTokenRequest, CreateViewTokenResponse, Viewable
from inktable.v1.preview_pb2 import ImportChoices
from inktable.v1.server_pb2 import GetServerInfoRequest, GetServerInfoResponse
from inktable.v1.tournament_pb2 import AddUsersRequest
from inktable.v1.tournament_state_pb2 import (
    ROUND_STATUS_SEATED,
    Arbiter,
    Competitor,
    Entrant,
    Tournament,
    TournamentSettings,
)
from inktable_cli.common.files import read_sheet_file, write_out
from inktable_cli.common.importing import print_preview
from inktable_cli.common.output import print_safely, printable, warn
from inktable_cli.common.remote import call_server
from inktable_cli.tournament.text import lasting_line, round_lines, standings_lines, tournament_lines, words_line
from inktable_cli.tournament.words import OwnWords

T = TypeVar("T")
Named = TypeVar("Named", Arbiter, Competitor, Entrant)

_MOST_ROSTER_BYTES = limits.REQUEST_BYTES - 1024


def create_tournament(
    server: str, token: str, organizer: str, settings: dict[str, Any], words: OwnWords | None, as_json: bool
) -> None:
    async def create(client: Client) -> dict[str, str]:
        parsed = ParseDict(settings, TournamentSettings())
        if words is not None:
            parsed.room.deck = await words.send(client, parsed.room)
        made = await client.create_tournament(parsed, secret_deck=words is not None)
        page = await _page(server, made)
        return {"id": made.id, "token": client.token, "page": page, "organizer_link": f"{page}/{client.token}"}

    try:
        made = call_server(server, token, create, organizer)
    except ParseError:
        raise StartupError("the title or the deck is not text") from None
    if as_json:
        print(json.dumps(made))
        return
    print(f"Made tournament {made['id']}. Its public page is {made['page']}")
    print(f"Keep this token: it is the only way to run it.\n\n  export INKTABLE_TOKEN={made['token']}\n")
    print(f"Or run it in a browser, at {made['organizer_link']}")


class Organizer:
    """The commands on one tournament. Each looks up the names that it is given, calls the server and prints."""

    def __init__(self, server: str, token: str, tournament_id: str) -> None:
        self._server, self._token, self._id = server, token, tournament_id

    def add(self, roster: Path, choices: ImportChoices, *, preview: bool) -> None:
        data = read_sheet_file(roster)
        if len(data) > _MOST_ROSTER_BYTES:
            raise StartupError(f"{roster} is over {_MOST_ROSTER_BYTES // 1024} KiB; save only the roster, as CSV")
        if preview:
            print_preview(self._call(lambda calls: calls.preview_roster(data, choices)), "entrant", as_json=False)
        added = self._call(lambda calls: calls.add_entrants(data, choices))
        warn(added.warnings)
        print(f"The roster now has {len(added.tournament.entrants)} entrants.")

    def add_users(self, user_ids: list[str], team: str) -> None:
        users = [AddUsersRequest.User(user_id=each, team=team) for each in user_ids]
        added = self._call(lambda calls: calls.add_users(*users))
        print(f"The roster now has {len(added.tournament.entrants)} entrants.")

    def links(self, *, only_player_id: str = "", as_json: bool = False) -> None:
        async def fetch(calls: TournamentCalls[Client]) -> list[dict[str, Any]]:
            page = await _page(self._server, calls)
            return [
                {"name": link.name, "arbiter": link.arbiter, "token": link.token, "link": f"{page}/{link.token}"}
                | ({"full_name": link.full_name} if link.full_name else {})
                for link in await calls.links()
                if only_player_id in ("", link.player_id)
            ]

        links = self._call(fetch)
        notes = [
            " (arbiter)" if link["arbiter"] else f" [{link['full_name']}]" if "full_name" in link else ""
            for link in links
        ]
        lines = [f"{link['name']}{note}: {link['link']}" for link, note in zip(links, notes, strict=True)]
        print_safely(*([json.dumps(links)] if as_json else lines))

    def show(self, as_json: bool) -> None:
        tournament = self._call(TournamentCalls.get)
        fields = MessageToDict(tournament, always_print_fields_with_no_presence=True)
        print_safely(*([json.dumps(fields)] if as_json else tournament_lines(tournament)))

    def export(self, format: str, out: Path | None) -> None:
        if format == "xlsx":
            write_out(self._call(TournamentCalls.standings_xlsx), out)
        else:
            write_out(self._call(lambda calls: calls.export() if format == "bundle" else calls.standings(format)), out)

    def set_attendance(self, name: str, attendance: str) -> None:
        self._manage(lambda now: {"set_attendance": {"player_id": _player(now, name), "attendance": attendance}})
        print_safely(f"{name} is {attendance.removeprefix('ATTENDANCE_').lower().replace('_', ' ')}.")

    def check_in_all(self) -> None:
        self._manage(lambda now: {"check_in_all": {}})
        print("Everyone but the withdrawn can be seated.")

    def remove(self, name: str, *, is_team: bool) -> None:
        self._manage(
            lambda now: (
                {"remove_competitor": _competitor(now, name)} if is_team else {"remove_player_id": _player(now, name)}
            )
        )
        print_safely(f"{name} is removed.")

    def rename(self, name: str, new_name: str, *, is_team: bool, is_club: bool) -> None:
        def action(now: Tournament) -> dict[str, Any]:
            if is_club:
                return {"rename_club": {"club": name, "name": new_name}}
            if is_team:
                return {"rename_team": {"competitor": _competitor(now, name), "name": new_name}}
            return {"rename": {"player_id": _player(now, name), "name": new_name}}

        self._manage(action)
        print_safely(f"{name} is renamed.")

    def set_club(self, name: str, club: str) -> None:
        self._manage(lambda now: {"set_club": {"player_id": _player(now, name), "club": club}})
        print_safely(f"{name} is in {club or 'no club'}.")

    def has_moves(self) -> bool:
        rounds = self._call(TournamentCalls.get).rounds
        return any(each.has_moves and each.status == ROUND_STATUS_SEATED for each in rounds)

    def substitute(self, name: str, new_name: str) -> None:
        after = self._manage(lambda now: {"substitute": {"player_id": _player(now, name), "name": new_name}})
        self.links(only_player_id=_player(after, new_name))

    def set_team(self, name: str, team: str) -> None:
        self._manage(lambda now: {"set_team": {"player_id": _player(now, name), "competitor": _competitor(now, team)}})
        print_safely(f"{name} plays for {team}.")

    def reissue(self, name: str) -> None:
        self.links(
            only_player_id=_player(self._manage(lambda now: {"reissue_link_player_id": _player(now, name)}), name)
        )

    def add_arbiter(self, name: str) -> None:
        self.links(only_player_id=_arbiter(self._manage(lambda now: {"add_arbiter_name": name}), name))

    def revoke_arbiter(self, name: str) -> None:
        self._manage(lambda now: {"revoke_arbiter_player_id": _arbiter(now, name)})
        print_safely(f"{name} is no longer an arbiter.")

    def set_length(self, rounds: int, cut: int) -> None:
        self._manage(lambda now: {"set_length": {"rounds": rounds, "cut": cut}})
        print(f"The tournament has {rounds} rounds and {f'a cut to {cut}' if cut else 'no cut'}.")

    def broadcast(self, behind: bool | None) -> None:
        async def links(calls: TournamentCalls[Client]) -> tuple[Tournament, str, str]:
            now = await (calls.get() if behind is None else calls.manage(set_broadcast_behind=behind))
            info, view = await calls.client.call(GetServerInfoRequest(), GetServerInfoResponse), ""
            if now.settings.room.private or info.guests_off:
                request = CreateViewTokenRequest(view=Viewable(tournament_id=now.id))
                view = f"?view={(await calls.client.call(request, CreateViewTokenResponse)).token}"
            return now, (await _page(self._server, calls)).replace("/#/t/", "/#/broadcast/"), view

        now, page, view = self._call(links)
        if now.settings.room.no_spectators:
            print("The broadcast shows no play, because the tables take no spectators.")
        else:
            print(f"The broadcast is {'a round behind, with secrets' if now.settings.broadcast_behind else 'live'}.")
        print(f"Page: {page}{view}\nOBS source: {page}/bare/transparent{view}")

    def set_words(self, deck: str, words: OwnWords | None) -> None:
        async def change(calls: TournamentCalls[Client]) -> Tournament:
            name = deck if words is None else await words.send(calls.client, (await calls.get()).settings.room)
            return await calls.manage(set_deck=name)

        print_safely(words_line(self._call(change)))

    def advance(self, action: str) -> None:
        after = self._manage(lambda now: {action: now.next_round or len(now.rounds)})
        print_safely(*round_lines(after, after.rounds[-1])[1:] if after.rounds else ["No round is seated."])

    def move(self, name: str, *, table: int = 0, other_name: str = "") -> None:
        def action(now: Tournament) -> dict[str, Any]:
            to = {"table": table} if table else {"swap_with_competitor": _competitor(now, other_name)}
            return {"move": {"competitor": _competitor(now, name), **to}}

        after = self._manage(action)
        print_safely(*round_lines(after, after.rounds[-1])[1:])

    def rule(self, reason: str, **decision: Any) -> None:
        self._rule(reason, lambda now: decision)

    def lift(self, reason: str, number: int, *, play_again: bool) -> None:
        before = self._call(TournamentCalls.get)
        lasting = next((each for each in before.rulings if each.number == number and each.HasField("lasts_at")), None)
        if lasting is None and play_again:
            raise StartupError(f"ruling {number} leaves no game to play again; lift it without --replay")
        self.rule(reason, lift_ruling=number)
        if lasting is None:
            return
        at = lasting.lasts_at
        print_safely("", lasting_line(before, lasting))
        if play_again:
            print("That game is to be played again.")
            self.rule(reason, replay_game=at)
        else:
            command = f"inktable tournament rule replay {self._id} --round {at.round} --table {at.table} --reason TEXT"
            print_safely(f"To play it again: {command}")

    def disqualify(self, reason: str, name: str) -> None:
        self._rule(reason, lambda now: {"disqualify_competitor": _competitor(now, name)})

    def rule_on_side(self, reason: str, kind: str, name: str, round_number: int, **fields: int) -> None:
        def decision(now: Tournament) -> dict[str, Any]:
            competitor = _competitor(now, name)
            for played in now.rounds[round_number - 1 : round_number]:
                for number, table in enumerate(played.tables, 1):
                    if competitor in table.competitors:
                        return {
                            kind: {"game": {"round": round_number, "table": number}, "competitor": competitor, **fields}
                        }
            raise StartupError(printable(f"{name} has no table in round {round_number}"))

        self._rule(reason, decision)

    def _rule(self, reason: str, decision: Callable[[Tournament], dict[str, Any]]) -> None:
        after = self._manage(lambda now: {"rule": {"reason": reason, **decision(now)}})
        print_safely(f"Ruling {len(after.rulings)} is on record.", *standings_lines(after))

    def _manage(self, action: Callable[[Tournament], dict[str, Any]]) -> Tournament:
        async def manage(calls: TournamentCalls[Client]) -> Tournament:
            return await calls.manage(**action(await calls.get()))

        return self._call(manage)

    def _call(self, work: Callable[[TournamentCalls[Client]], Awaitable[T]]) -> T:
        return call_server(self._server, self._token, lambda client: work(client.tournament(self._id)))


async def _page(server: str, calls: TournamentCalls[Client]) -> str:
    """The URL of the tournament's public page.

    Over gRPC, the web app's address is known only if the server gives one.
    """
    shared = (await calls.client.call(GetServerInfoRequest(), GetServerInfoResponse)).share_url
    return f"{(shared or (server if server.startswith('http') else '')).rstrip('/')}/#/t/{calls.id}"


def _player(tournament: Tournament, name: str) -> str:
    known = {name_key(each.name) for each in tournament.entrants}
    if name_key(name) not in known and any(name_key(each.name) == name_key(name) for each in _competitors(tournament)):
        raise StartupError(printable(f'"{name}" is a team, not an entrant; `rename` and `remove` take --team'))
    return _named(tournament.entrants, name, "entrant").player_id


def _arbiter(tournament: Tournament, name: str) -> str:
    return _named(tournament.arbiters, name, "arbiter").player_id


def _competitor(tournament: Tournament, name: str) -> int:
    teams = {each.number: each.name for each in _competitors(tournament)}
    if name_key(name) not in map(name_key, teams.values()):
        for each in tournament.entrants:
            if name_key(each.name) == name_key(name) and each.competitor in teams:
                raise StartupError(printable(f'"{name}" plays for "{teams[each.competitor]}"; give that name'))
    return _named(_competitors(tournament), name, "competitor").number


def _competitors(tournament: Tournament) -> list[Competitor]:
    return [each for each in tournament.competitors if not each.removed]


def _named(candidates: Iterable[Named], name: str, what: str) -> Named:
    """The latest candidate with this name. A name can be used again once its bearer is replaced or revoked."""
    if found := [candidate for candidate in candidates if name_key(candidate.name) == name_key(name)]:
        return found[-1]
    raise StartupError(printable(f'no {what} is called "{name}"'))
