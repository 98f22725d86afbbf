"""Enters a platform's own users in a tournament."""

import asyncio

from google.protobuf.message import Message

from inktable.domain.decks.blocklist import Blocklist
from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.tasks import in_slices
from inktable.infra.runtime.watched_file import WatchedFile
from inktable.infra.store.people.revocations import sanction_refusal
from inktable.infra.store.store import Store
from inktable.organizing.tournaments.draft import check_arbiter
from inktable.organizing.tournaments.settings import has_teams
from inktable.protocol import limits
from inktable.protocol.fields import check_range, check_request_id, is_id, one_line
from inktable.protocol.refusal import Refusal, invalid, upgrading
from inktable.v1.player_pb2 import Actor
from inktable.v1.tournament_log_pb2 import TournamentCommand
from inktable.v1.tournament_pb2 import AddUsersRequest, AddUsersResponse
from inktable.v1.tournament_state_pb2 import Entrant
from inktable_tournament.masking import masked_name
from inktable_tournament.processor import TournamentProcessor

_READS_AT_ONCE = 64


class Users:
    def __init__(
        self,
        store: Store,
        processor: TournamentProcessor,
        user_ids: UserIds,
        id_key: bytes,
        blocklist: WatchedFile[Blocklist],
    ) -> None:
        self._store, self._processor, self._user_ids = store, processor, user_ids
        self._id_key, self._blocklist = id_key, blocklist

    def handlers(self) -> dict[type[Message], Handler]:
        return {AddUsersRequest: self.add_users}

    async def add_users(self, caller: Actor, request: AddUsersRequest) -> Message:
        """The gateway lets only a key make this call."""
        check_request_id(request.request_id)
        tournament = (await self._processor.load(request.tournament_id)).public
        check_arbiter(tournament, caller)
        check_range("users", len(request.users), 1, limits.ENTRANTS_PER_TOURNAMENT)
        player_ids = [self._id_of(user) for user in request.users]
        people: dict[str, TournamentCommand.Enter.Person] = {}
        for player_id, user in zip(player_ids, request.users, strict=True):
            check_range("seed", user.seed, 0, limits.HIGHEST_SEED)
            club = self._label(tournament.id, "club", user.club, limits.CLUB_CHARS)
            team = self._label(tournament.id, "team", user.team, limits.NAME_CHARS)
            entrant = Entrant(player_id=player_id, club=club, seed=user.seed, platform_user=True)
            person = TournamentCommand.Enter.Person(entrant=entrant, team=team if has_teams(tournament) else "")
            people.setdefault(player_id, person)
        await self._store.revocations.catch_up()
        await self._store.identities.catch_up(self._store.epoch)
        async for some in in_slices(enumerate(player_ids), _READS_AT_ONCE):
            await asyncio.gather(*(self._check_user(*each) for each in some))
        if not await self._store.shut_out_first_release():  # It would list a link for a user, and let one be reissued.
            raise upgrading()
        command = TournamentCommand(enter=TournamentCommand.Enter(people=people.values()))
        state, _ = await self._processor.submit(tournament.id, caller, request.request_id, command)
        return AddUsersResponse(tournament=await self._processor.view(state), player_ids=player_ids)

    def _id_of(self, user: AddUsersRequest.User) -> str:
        if not user.HasField("who"):
            raise invalid("users", "each have a user_id or a player_id")
        return self._user_ids.player_id_of(user.user_id) if user.HasField("user_id") else user.player_id

    def _label(self, tournament_id: str, field: str, text: str, most: int) -> str:
        text = text and one_line(field, text, most)
        return masked_name(self._blocklist.value, text, self._id_key + tournament_id.encode())

    async def _check_user(self, index: int, player_id: str) -> None:
        store = self._store
        player = await store.players.find(player_id) if is_id(player_id) else None
        # A tournament's own identity has no token that works in another.
        if player is None or not player.name or await store.identities.get(player_id) is not None:
            message = f"User {index + 1} of the list is unknown. Mint a token for them first."
            raise Refusal("PLAYER_NOT_FOUND", message, index=index)
        if (ban := store.revocations.ban_of(player_id)) is not None:
            raise sanction_refusal("PLAYER_BANNED", f"User {index + 1} of the list is banned.", ban, index=index)
