"""Stand-ins for a tournament's entrants."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AsyncExitStack

from inktable.bots.party import Party
from inktable.client import Client
from inktable.client.tournament import TournamentCalls
from inktable.v1.tournament_pb2 import MyTable
from inktable.v1.tournament_state_pb2 import ROUND_STATUS_CALLED


async def play_round(entrants: Iterable[TournamentCalls[Client]], think_s: float = 0.0) -> None:
    """Has each entrant attend the round, find their table and play there. The tables must seat nobody else."""
    entrants = list(entrants)
    await play_tables(entrants, await asyncio.gather(*map(find_table, entrants)), think_s)


async def play_tables(
    entrants: Sequence[TournamentCalls[Client]], found: Sequence[MyTable], think_s: float = 0.0
) -> None:
    tables: defaultdict[tuple[str, str], list[Client]] = defaultdict(list)
    for entrant, mine in zip(entrants, found, strict=True):
        if mine.game_id:
            tables[mine.room_id, mine.game_id].append(entrant.client)
    await asyncio.gather(*(_play(*where, clients, think_s) for where, clients in tables.items()))


async def find_table(entrant: TournamentCalls[Client]) -> MyTable:
    """Returns once the entrant's game exists, or it is clear that they have none."""
    await entrant.attend()
    async with entrant.client.live_tournament(entrant.id) as live:
        await live.wait_for(lambda: live.my_table.round_status != ROUND_STATUS_CALLED and not live.my_table.opening)
        return live.my_table


async def _play(room_id: str, game_id: str, clients: list[Client], think_s: float) -> None:
    async with AsyncExitStack() as stack:
        seated = [(client, await stack.enter_async_context(client.live(room_id))) for client in clients]
        seated.sort(key=lambda each: each[1].view.seat)
        await Party([client for client, _ in seated], [live for _, live in seated], think_s).play(game_id)
