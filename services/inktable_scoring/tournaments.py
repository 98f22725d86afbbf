"""Reads what a tournament was like at an earlier commit."""

from collections.abc import Callable, Iterable
from contextlib import aclosing

from inktable.infra.store.store import Store
from inktable.organizing.tournaments.events import RosterIndex, evolve
from inktable.v1.score_pb2 import Amendment
from inktable.v1.tournament_log_pb2 import TournamentCommit, TournamentState
from inktable.v1.tournament_state_pb2 import Tournament, TournamentResult, TournamentStanding


async def state_after(store: Store, log_id: str, is_last: Callable[[TournamentCommit], bool]) -> TournamentState:
    """Folds the log up to the first commit for which `is_last` holds."""
    state, roster = TournamentState(), RosterIndex()
    async with aclosing(store.tournaments.read(log_id)) as commits:
        async for _, data in commits:
            commit = TournamentCommit.FromString(data)
            for event in commit.events:
                evolve(state, event, roster)
            if is_last(commit):
                state.version, state.at_ms = commit.version, commit.at_ms
                return state
    raise LookupError(f"the log of tournament {log_id} lacks one of its commits")


async def state_behind(store: Store, log_id: str, result: Amendment | TournamentResult) -> TournamentState:
    """The tournament as of the commit that brought this result about."""
    return await state_after(
        store,
        log_id,
        lambda commit: any(result in (each.errand_added.amend, each.errand_added.announce) for each in commit.events),
    )


async def add_names(store: Store, tournament: Tournament, standings: Iterable[TournamentStanding]) -> None:
    """Gives the entrants, the competitors and these standings the names that they have now."""
    players = await store.players.get_all(entrant.player_id for entrant in tournament.entrants)
    for entrant, player in zip(tournament.entrants, players, strict=True):
        entrant.name = player.name
    latest = {each.competitor: each.name for each in tournament.entrants}  # A substitute comes later, and so wins.
    for competitor in tournament.competitors:
        competitor.name = competitor.name or latest.get(competitor.number, "")
    for line in standings:
        line.name = tournament.competitors[line.competitor - 1].name


async def creator_reference(store: Store, log_id: str) -> str:
    if (first := await store.tournaments.first(log_id)) is None:
        return ""
    return await store.references.get(TournamentCommit.FromString(first.commits[0]).actor.player_id)
