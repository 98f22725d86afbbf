"""What the steps that make a set share: the server, its users, and the facts so far."""

from inktable.bots.party import Party
from inktable.client import Client
from inktable.formats.archives.archive import parse_archive
from inktable.v1.table_pb2 import OUTCOME_COMPLETED
from tests.compatibility import answers
from tests.compatibility.stored import facts_of
from tests.support.process import run

PATIENT = {"away_after_ms": 600_000, "unary_away_after_ms": 600_000}
STROKE = [(100, 200, 0), (900, 1400, 40), (2000, 300, 90)]


class Scene:
    # The platform's client, and those of its four users. The first step signs them in.
    key: Client
    users: list[Client]
    # The latest room, in which the next step may go on.
    party: Party

    def __init__(self, server, held, scratch, out, previous):
        self.server, self.held, self.scratch, self.out, self.previous = server, held, scratch, out, previous
        self.inherited = facts_of(previous)
        self.facts = {name: self.inherited[name] for name in ("users", "banned", "archive_key")} | {"games": {}}
        self._questions = []

    async def run(self, *arguments):
        done = await run(*arguments, command=self.server.command, fork=False)
        assert done.returncode == 0, done.stderr

    async def client(self, token):
        return await self.held(Client(self.server.url, token))

    async def party_in(self, room_id, clients):
        return Party(clients, [await self.held(client.live(room_id)) for client in clients], 0)

    async def gather(self, clients, settings):
        room = await clients[0].create_room(settings)
        for client in clients[1:]:
            await client.join_room(room.code)
        return await self.party_in(room.id, clients)

    async def keep_game(self, name, game_id):
        """Exports a finished game as `name`, and notes how it ended. Only a scored round counts."""
        text, table = await self.key.export(game_id), (await self.key.view(game_id)).public.table
        (self.out / f"{name}.ndjson").write_bytes(text.encode())
        names, seats = [player.name for player in parse_archive(text).players], len(table.seats)
        self.facts["games"][name] = {
            "id": game_id,
            "players": names[:seats],
            "former_players": names[seats:],
            "totals": [side.score for side in table.sides],
            "rounds": table.round if table.ending.outcome == OUTCOME_COMPLETED else table.round - 1,
        }

    def ask_at_end(self, client, method, **request):
        """Has this call and its answer recorded once all the steps are done."""
        self._questions.append((client, method, request))

    async def record_answers(self):
        self.facts["answers"] = [await answers.record(who, method, **fields) for who, method, fields in self._questions]
