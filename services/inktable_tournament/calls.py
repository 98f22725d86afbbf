"""The calls that make, change and read a tournament."""

import asyncio
import hmac
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.domain.engine.chance import Chance
from inktable.domain.engine.machine import version_made_by
from inktable.domain.engine.table import is_api_key
from inktable.formats.rosters.naming import Person, tell_apart
from inktable.formats.rosters.reading import read_people
from inktable.formats.sheets.grid import Grid
from inktable.formats.sheets.report import WHOLE_FILE
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.internal import Upstream
from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.rpc.tokens import Tokens
from inktable.infra.runtime.clock import now_ms
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.store import Store
from inktable.internal.v1.tournaments_pb2 import NoteAttendanceRequest, NoteAttendanceResponse, ReadSnapshotRequest
from inktable.organizing.tournaments.draft import Context, check_arbiter, check_may_read, is_co_arbiter
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.settings import has_teams, with_defaults
from inktable.organizing.tournaments.stages import latest_round
from inktable.organizing.tournaments.views import MyTables, people_in
from inktable.protocol import limits
from inktable.protocol.fields import check_request_id
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal
from inktable.v1 import tournament_pb2 as api
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor, Player
from inktable.v1.room_pb2 import RoomSettings
from inktable.v1.tournament_log_pb2 import TournamentCommand, TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import ATTENDANCE_REPLACED, ROUND_STATUS_CALLED, Arbiter, Entrant, Tournament
from inktable_tournament.corrections import prepare_correction
from inktable_tournament.masking import masked_name
from inktable_tournament.own_decks import OwnDecks
from inktable_tournament.processor import TournamentProcessor
from inktable_tournament.snapshots import Snapshots

_NAMES_AT_ONCE = 64
_OUTBOX_AWAITED_S = 6.0


class Calls:
    def __init__(
        self,
        store: Store,
        processor: TournamentProcessor,
        lobby: Upstream,
        tokens: Tokens,
        id_key: bytes,
        blocklist: WatchedFile[Blocklist],
    ) -> None:
        self._blocklist = blocklist
        self._store, self._processor, self._tokens, self._id_key = store, processor, tokens, id_key
        self._own_decks = OwnDecks(store.decks, lobby)

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            api.CreateTournamentRequest: self.create_tournament,
            api.IssueOrganizerTokenRequest: self.issue_organizer_token,
            api.GetTournamentRequest: self.get_tournament,
            api.AddEntrantsRequest: self.add_entrants,
            api.PreviewRosterRequest: self.preview_roster,
            api.ManageTournamentRequest: self.manage_tournament,
            api.ListLinksRequest: self.list_links,
            api.GetMyTableRequest: self.get_my_table,
            api.AttendRequest: self.attend,
            NoteAttendanceRequest: self.note_attendance,
            ReadSnapshotRequest: Snapshots(self._processor, self._view_for).read_snapshot,
        }

    async def create_tournament(self, caller: Actor, request: api.CreateTournamentRequest) -> Message:
        """Creates a tournament.

        Its organizer is a new player, so that the organizer's token can be handed over without handing over the
        creator's own identity.
        """
        check_request_id(request.request_id)
        if caller.tournament_id:
            await self._check_no_ban_on_its_way(caller)
        tournament_id = self._new_id(caller, request.request_id, "tournament")
        room = with_defaults(request.settings).room
        own_deck = await self._own_decks.check(tournament_id, room, secret=request.secret_deck)
        name = self._blocklist.value.mask((await self._store.players.get(caller.player_id)).name)
        organizer = Player(id=self._new_id(caller, request.request_id, "organizer"), name=name)
        await self._store.organizers.add(caller.player_id, organizer.id)
        await self._store.players.add(organizer)
        create = TournamentCommand.Create(
            tournament_id=tournament_id, settings=request.settings, organizer_player_id=organizer.id
        )
        create.settings.title = self._blocklist.value.mask(create.settings.title)
        create.settings.ClearField("own_deck")
        if own_deck is not None:
            create.settings.room.deck = own_deck.name
            create.settings.own_deck.CopyFrom(own_deck)
        state, _ = await self._processor.submit(
            tournament_id, caller, request.request_id, TournamentCommand(create=create)
        )
        return api.CreateTournamentResponse(
            tournament=await self._view_for(Actor(authority=AUTHORITY_ORGANIZER), state),
            organizer_token=self._arbiters_token(tournament_id, organizer.id, 0),
        )

    async def issue_organizer_token(self, caller: Actor, request: api.IssueOrganizerTokenRequest) -> Message:
        tournament = (await self._processor.load(request.tournament_id)).public
        first = await self._store.tournaments.first(tournament.id)
        creator_id = first and TournamentCommit.FromString(first.commits[0]).actor.player_id
        if caller.player_id != creator_id and not is_api_key(caller):
            raise Refusal("NOT_ARBITER", "This needs a token of the player who created the tournament.")
        if caller.tournament_id:
            await self._check_no_ban_on_its_way(caller)
        generation = (await self._store.revocations.get(tournament.id)).generation
        token = self._arbiters_token(tournament.id, tournament.arbiters[0].player_id, generation)
        return api.IssueOrganizerTokenResponse(organizer_token=token)

    async def get_tournament(self, caller: Actor, request: api.GetTournamentRequest) -> Message:
        state = await self._processor.load(request.tournament_id)
        check_may_read(state.public, caller)
        return api.GetTournamentResponse(
            tournament=None if state.version == request.known_version else await self._view_for(caller, state),
            player_id=caller.player_id,
            wait_left_ms=_wait_left_ms(state),
        )

    async def preview_roster(self, caller: Actor, request: api.PreviewRosterRequest) -> Message:
        state, grid = await self._as_arbiter(caller, request.tournament_id), Grid(request.choices)
        await self._new_people(state, grid, await asyncio.to_thread(read_people, request.roster, grid))
        return api.PreviewRosterResponse(preview=grid.preview(request.rows))

    async def add_entrants(self, caller: Actor, request: api.AddEntrantsRequest) -> Message:
        check_request_id(request.request_id)
        state, grid = await self._as_arbiter(caller, request.tournament_id), Grid(request.choices)
        listed = await asyncio.to_thread(read_people, request.roster, grid)
        ids, bearers = {}, Counter[str]()
        for person in listed:
            namesakes_above = "\n" * bearers[person.name]
            ids[person.place] = self._new_id(
                caller, request.request_id, f"{state.public.id} {person.name}{namesakes_above}"
            )
            bearers[person.name] += 1
        # Those whom this very request has added are not known to it, so that a repeat is the same command.
        people = await self._new_people(state, grid, listed, set(ids.values()))
        for error in grid.warnings.blocking[:1]:
            if error.too_large:
                raise Refusal("TOO_LARGE", f"The roster is too large: {error}.", **error.metadata())
            raise Refusal("ROSTER_UNREADABLE", f"The roster cannot be read: {error}.", **error.metadata())
        masked, enter = partial(self._masked, state.public.id), TournamentCommand.Enter()
        for person in people:
            entrant = Entrant(player_id=ids[person.place], club=masked(person.club), seed=person.seed)
            enter.people.add(entrant=entrant, team=masked(person.team) if has_teams(state.public) else "")
        newcomers = [Player(id=ids[person.place], name=masked(checked_name("name", person.name))) for person in people]
        full_names = {ids[each.place]: masked(each.full_name) for each in people if each.name != each.full_name}
        if people:
            command = TournamentCommand(enter=enter)
            view = await self._change(state, caller, request.request_id, command, newcomers, full_names)
        else:
            view = await self._processor.view(state)
        return api.AddEntrantsResponse(
            tournament=view, warnings=grid.warnings.lines(), coded_warnings=grid.warnings.coded()
        )

    async def _new_people(
        self, state: TournamentState, grid: Grid, listed: Sequence[Person], own_ids: Collection[str] = ()
    ) -> list[Person]:
        """Returns those of a file's people who are not on the roster yet, under the names that they would get."""
        entrants = [each for each in (await self._processor.view(state)).entrants if each.player_id not in own_ids]
        current = [each for each in entrants if each.attendance != ATTENDANCE_REPLACED]
        known = [
            Person(each.name, "", 0, each.club, full_name=full_name or each.name)
            for each, full_name in zip(current, await self._full_names(current), strict=True)
        ]
        people = await asyncio.to_thread(tell_apart, listed, grid, known, partial(self._masked, state.public.id))
        if not has_teams(state.public) and any(person.team for person in people):
            grid.warnings.add("TEAMS_IGNORED", WHOLE_FILE)
        if len(entrants) + len(people) > (most := limits.ENTRANTS_PER_TOURNAMENT):
            grid.warnings.add("TOO_MANY_ENTRIES", WHOLE_FILE, blocks=True, max=most, file="roster", what="names")
        return people

    async def _full_names(self, people: Sequence[Entrant | Arbiter]) -> list[str]:
        names: list[str] = []
        for start in range(0, len(people), _NAMES_AT_ONCE):
            batch = people[start : start + _NAMES_AT_ONCE]
            names += await asyncio.gather(*(self._store.players.full_name(each.player_id) for each in batch))
        # A replica of release 0.1.0 erases a player without their full name.
        return [name if person.name else "" for person, name in zip(people, names, strict=True)]

    async def manage_tournament(self, caller: Actor, request: api.ManageTournamentRequest) -> Message:
        state = await self._as_arbiter(caller, request.tournament_id)
        command, newcomers = TournamentCommand(manage=TournamentCommand.Manage(action=request.action)), []
        action = command.manage.action
        if action.HasField("substitute"):
            newcomers, action.substitute.name = [self._newcomer(caller, request, action.substitute.name)], ""
        elif action.HasField("add_arbiter_name"):
            newcomers, action.add_arbiter_name = [self._newcomer(caller, request, action.add_arbiter_name)], ""
        elif action.HasField("set_deck"):
            room = RoomSettings(game=state.public.settings.room.game, deck=action.set_deck)
            if (own_deck := await self._own_decks.check(state.public.id, room, secret=True)) is not None:
                action.set_deck = own_deck.name
                command.manage.own_deck.CopyFrom(own_deck)
        else:
            check_request_id(request.request_id)
            is_repeat = version_made_by(state, caller, request.request_id) is not None
            masked = partial(self._masked, state.public.id)
            await prepare_correction(self._store, state, action, masked, is_repeat=is_repeat)
        command.manage.new_player_id = newcomers[0].id if newcomers else ""
        view = await self._change(state, caller, request.request_id, command, newcomers)
        return api.ManageTournamentResponse(tournament=view)

    async def list_links(self, caller: Actor, request: api.ListLinksRequest) -> Message:
        view = await self._processor.view(await self._as_arbiter(caller, request.tournament_id))
        revocations = self._store.revocations
        await revocations.catch_up()
        # A gateway of release 0.1.0 lets through an arbiter who came from a banned player.
        revocations.check_not_banned(caller.player_id)
        generation = revocations.known(view.id).generation
        co_arbiters = [] if is_co_arbiter(view, caller.player_id) else [a for a in view.arbiters[1:] if not a.revoked]
        people: list[Entrant | Arbiter] = [*(each for each in view.entrants if not each.platform_user), *co_arbiters]
        start = number_in(request.page_token)
        end = start + page_size(request.page_size)
        response = api.ListLinksResponse(next_page_token=str(end) if end < len(people) else "")
        for person, full_name in zip(people[start:end], await self._full_names(people[start:end]), strict=True):
            link = response.links.add(player_id=person.player_id, name=person.name, full_name=full_name)
            if isinstance(person, Entrant):
                entrant = Actor(player_id=link.player_id, tournament_id=view.id)
                link.token = self._tokens.issue(entrant, person.reissues, tournament_generation=generation)
            else:
                link.arbiter, link.token = True, self._arbiters_token(view.id, link.player_id, generation)
        return response

    async def get_my_table(self, caller: Actor, request: api.GetMyTableRequest) -> Message:
        return api.GetMyTableResponse(
            table=await self._table_of(caller, await self._processor.load(request.tournament_id))
        )

    async def attend(self, caller: Actor, request: api.AttendRequest) -> Message:
        """Only a gateway of release 0.1.0 passes this call on."""
        check_request_id(request.request_id)
        return api.AttendResponse(table=await self._table_of(caller, await self._attend(caller, request.tournament_id)))

    async def note_attendance(self, caller: Actor, request: NoteAttendanceRequest) -> Message:
        await self._attend(caller, request.tournament_id)
        return NoteAttendanceResponse()

    async def _attend(self, caller: Actor, tournament_id: str) -> TournamentState:
        """Attending twice changes nothing, so it is logged without its request id, and only if it changes something."""
        command = TournamentCommand(attend=TournamentCommand.Attend())
        state, _ = await self._processor.submit(tournament_id, caller, "", command)
        return state

    async def _check_no_ban_on_its_way(self, caller: Actor) -> None:
        """Refuses for now if the caller's token descends from a player whose ban or revocation is under way.

        Otherwise a program could outrun the ban for ever, by making each tournament with a token from the last.
        """
        await (revocations := self._store.revocations).catch_up()
        unsettled, actor = {*revocations.unsettled(), *revocations.being_revoked()}, caller
        while unsettled:
            holders = [actor.player_id]
            if actor.tournament_id:
                # An entrant's token can be listed by any arbiter, and an arbiter's by the organizer.
                arbiters = (await self._processor.load(actor.tournament_id)).public.arbiters
                holders += [each.player_id for each in (arbiters[:1] if actor.authority else arbiters)]
            if not unsettled.isdisjoint(holders):
                raise Refusal("UNAVAILABLE", "A ban is being applied to this tournament. Send the same request again.")
            if not actor.tournament_id or (first := await self._store.tournaments.first(actor.tournament_id)) is None:
                return
            actor = TournamentCommit.FromString(first.commits[0]).actor

    async def _view_for(self, caller: Actor, state: TournamentState) -> Tournament:
        return await self._own_decks.shown_to(caller, await self._processor.view(state))

    async def _as_arbiter(self, caller: Actor, tournament_id: str) -> TournamentState:
        state = await self._processor.load(tournament_id)
        check_arbiter(state.public, caller)
        return state

    async def _change(
        self,
        state: TournamentState,
        caller: Actor,
        request_id: str,
        command: TournamentCommand,
        newcomers: Sequence[Player],
        full_names: Mapping[str, str] | None = None,
    ) -> Tournament:
        check_request_id(request_id)
        if newcomers and version_made_by(state, caller, request_id) is None:
            # The command is tried on a copy first, so that a refused roster leaves no names behind.
            names = await self._processor.names(people_in(state.public)) | {
                player.id: player.name for player in newcomers
            }
            await asyncio.to_thread(TOURNAMENTS.commit, state, caller, request_id, command, state.at_ms, Context(names))
            for start in range(0, len(newcomers), _NAMES_AT_ONCE):
                batch = newcomers[start : start + _NAMES_AT_ONCE]
                await asyncio.gather(*(self._store_newcomer(each, (full_names or {}).get(each.id)) for each in batch))
        state, _ = await self._processor.submit(state.public.id, caller, request_id, command)
        # The change is logged, so the call has succeeded. The timer sees to outbox entries that cannot be done now.
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(_OUTBOX_AWAITED_S):
                state = await self._processor.finish(state.public.id, state)
        return await self._view_for(caller, state)

    async def _store_newcomer(self, player: Player, full_name: str | None) -> None:
        await self._store.players.add(player)
        if full_name:
            await self._store.players.add_full_name(player.id, full_name)

    async def _table_of(self, caller: Actor, state: TournamentState) -> api.MyTable:
        table = MyTables(await self._processor.view(state, outline=True)).of(caller.player_id)
        table.wait_left_ms = _wait_left_ms(state)
        return table

    def _newcomer(self, caller: Actor, request: api.ManageTournamentRequest, name: str) -> Player:
        name = checked_name("name", name)
        return Player(
            id=self._new_id(caller, request.request_id, f"{request.tournament_id} {name}"),
            name=self._masked(request.tournament_id, name),
        )

    def _masked(self, tournament_id: str, name: str) -> str:
        return masked_name(self._blocklist.value, name, self._id_key + tournament_id.encode())

    def _new_id(self, caller: Actor, request_id: str, what: str) -> str:
        """Derives an id from the request. A repeat gets the same ids, and so is the same command."""
        origin = f"{caller.player_id} {request_id}"
        return Chance(hmac.digest(self._id_key, origin.encode(), "sha256"), what).new_id()

    def _arbiters_token(self, tournament_id: str, player_id: str, generation: int) -> str:
        arbiter = Actor(player_id=player_id, authority=AUTHORITY_ORGANIZER, tournament_id=tournament_id)
        return self._tokens.issue(arbiter, tournament_generation=generation)


def _wait_left_ms(state: TournamentState) -> int:
    return max(0, state.called_until_ms - now_ms()) if latest_round(state.public, ROUND_STATUS_CALLED) else 0
