"""Works out what a ban ends in tournaments, from their logs.

An identity is banned if the banned player made it, or if one that is banned for that reason did. A token is ended if
any of those could have listed it, or could have made it with another token that is ended.
"""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from inktable.infra.store.people.identities import identities_made_by
from inktable.infra.store.store import Store
from inktable.internal.v1.revocations_pb2 import DerivedBan
from inktable.v1.player_pb2 import Revocation
from inktable.v1.tournament_log_pb2 import TournamentCommit

# An arbiter's link is never reissued, so no generation frees one.
_NEVER = 2**32 - 1


@dataclass
class _Walk:
    source_id: str
    since_ms: int
    # The banned player, and the identities found so far that came from them.
    banned: set[str]
    # Those whose tokens the banned player could hold, and whose own tournaments are still to be read.
    exposed: list[str] = field(default_factory=list)


async def derived_bans(store: Store, player_id: str, since_ms: int) -> AsyncIterator[tuple[str, DerivedBan]]:
    """Yields each tournament that the player's ban reaches, with what it ends there, parents before children."""
    await store.identities.catch_up(store.epoch)
    walk = _Walk(player_id, since_ms, {player_id}, [player_id])
    if (origin := await store.identities.get(player_id)) is not None and origin.arbiter:
        yield origin.tournament_id, await _read(store, origin.tournament_id, walk, created=False)
    elif not await store.organizers.made_from(player_id):
        return
    organizers = await store.organizers.by_creator()
    while walk.exposed:
        for organizer_id in organizers.pop(walk.exposed.pop(), ()):
            # An organizer whose tournament was refused has no origin, and never had a token.
            if (origin := await store.identities.get(organizer_id)) is not None:
                yield origin.tournament_id, await _read(store, origin.tournament_id, walk, created=True)


async def _read(store: Store, tournament_id: str, walk: _Walk, *, created: bool) -> DerivedBan:
    """Reads one tournament, which was `created` with an exposed token or else has the banned player as an arbiter."""
    arbiters, entrants = list[str](), list[str]()
    # The generation that frees each banned identity. Another arbiter gives it by reissuing the link after the ban.
    generations: dict[str, int] = {}
    async for _, data in store.tournaments.read(tournament_id):
        commit = TournamentCommit.FromString(data)
        is_by_banned = commit.actor.player_id in walk.banned
        for player_id, is_arbiter in identities_made_by(commit):
            (arbiters if is_arbiter else entrants).append(player_id)
            if is_by_banned:
                walk.banned.add(player_id)
                generations[player_id] = _NEVER if is_arbiter else 1
        if is_by_banned or commit.at_ms <= walk.since_ms:
            for revoke in (event.errand_added.revoke for event in commit.events):
                if revoke.player_id in generations:
                    generations[revoke.player_id] = max(generations[revoke.player_id], revoke.generation + 1)
    # Only the organizer is shown the other arbiters' tokens.
    ends_arbiters = created or arbiters[:1] == [walk.source_id]
    walk.exposed += [*arbiters, *entrants] if ends_arbiters else entrants
    return DerivedBan(
        source_player_id=walk.source_id,
        since_ms=walk.since_ms,
        ends_arbiters=ends_arbiters,
        identities=[Revocation(player_id=key, generation=value) for key, value in generations.items()],
    )
