"""Prepares the commands that rename and remove: it checks and masks their names, and stores an entrant's."""

from collections.abc import Callable
from functools import partial

from inktable.infra.store.store import Store
from inktable.organizing.tournaments.corrections.names import check_name_is_free
from inktable.organizing.tournaments.draft import not_entrant
from inktable.organizing.tournaments.events import entrant_of
from inktable.organizing.tournaments.people import check_not_user
from inktable.protocol import limits
from inktable.protocol.fields import one_line
from inktable.protocol.names import checked_name
from inktable.protocol.refusal import Refusal, upgrading
from inktable.v1.player_pb2 import Player
from inktable.v1.tournament_log_pb2 import TournamentState
from inktable.v1.tournament_pb2 import TournamentAction

# A replica of release 0.1.0 would fold the log without these actions' events.
_NEW_EVENTS = ("rename_team", "remove_player_id", "remove_competitor")


async def prepare_correction(
    store: Store, state: TournamentState, action: TournamentAction, masked: Callable[[str], str], *, is_repeat: bool
) -> None:
    """Makes the action fit for the log. An entrant is renamed first, so that the new version has the new name."""
    kind = action.WhichOneof("kind")
    if kind in _NEW_EVENTS and not await store.shut_out_first_release():
        raise upgrading()
    match kind:
        case "rename":
            name, action.rename.name = masked(checked_name("name", action.rename.name)), ""
            # A late repeat must not undo a later change, and the machine refuses a closed tournament.
            if not is_repeat and not state.closed:
                await _rename(store, state, Player(id=action.rename.player_id, name=name))
        case "rename_team":
            action.rename_team.name = masked(checked_name("name", action.rename_team.name))
        case "rename_club":
            action.rename_club.club = one_line("club", action.rename_club.club, limits.CLUB_CHARS)
            action.rename_club.name = masked(one_line("name", action.rename_club.name, limits.CLUB_CHARS))
        case "set_club":
            club = action.set_club.club.strip()
            action.set_club.club = club and masked(one_line("club", club, limits.CLUB_CHARS))


async def _rename(store: Store, state: TournamentState, renamed: Player) -> None:
    if (entrant := entrant_of(state.public, renamed.id)) is None:
        raise not_entrant()
    check_not_user(entrant)
    players = await store.players.get_all(each.player_id for each in state.public.entrants)
    check_name_is_free(state.public, {each.id: each.name for each in players}, renamed.id, renamed.name)
    await store.players.replace(renamed, partial(_check_may_rename, store, renamed.id))
    await store.players.wipe_full_name(renamed.id)


async def _check_may_rename(store: Store, player_id: str) -> None:
    """A moderator's rename and an erasure each leave their record before they touch the name."""
    if await store.erasures.get(player_id) is not None:
        message = "This entrant is erased, and cannot be given a name."
        raise Refusal("NOT_PERMITTED", message, permission="change_name", why="entrant_erased")
    if await store.replaced_names.get(f"{player_id}.*") is not None:
        message = "A moderator chose this entrant's name, so only a moderator can change it."
        raise Refusal("NOT_PERMITTED", message, permission="change_name", why="named_by_moderator")
