"""Drives a tournament the way its host does. A player's id is their name."""

import itertools

from inktable.domain.engine.machine import SERVER
from inktable.organizing.tournaments.draft import Context
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.views import MyTables, outline_of, view_of
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor
from inktable.v1.tournament_log_pb2 import TournamentCommand, TournamentState

NO_LIMITE = {"game": {"no_limite": {}}}
ROTATION, KNOCKOUT = "TOURNAMENT_FORMAT_ROTATION", "TOURNAMENT_FORMAT_KNOCKOUT"
WAIT_MS = 300_000


class _OwnNames(dict):
    def __missing__(self, player_id):
        return player_id


def arbiter(name="olga", tournament_id="cup"):
    return Actor(player_id=name, authority=AUTHORITY_ORGANIZER, tournament_id=tournament_id)


def teams(*names, size=2):
    return [{"name": f"{team}{number}", "team": team} for team in names for number in range(size)]


class Event:
    def __init__(self, roster, **settings):
        """The roster is letters, one a person, or dicts with a name and any of team, seed and club."""
        self.state, self.commits, self.now_ms = TournamentState(), [], 1_000
        self._request_ids = itertools.count()
        settings = {"title": "Cup", "room": {"game": {"pictomania": {}}}} | settings
        self.command(arbiter(), create={"tournament_id": "cup", "settings": settings, "organizer_player_id": "olga"})
        self.enter(roster)

    @property
    def view(self):
        return view_of(self.state, _OwnNames())

    @property
    def order(self):
        return "".join(line.name for line in self.view.standings)

    @property
    def points(self):
        return {line.name: round(line.points, 3) for line in self.view.standings}

    def names(self, competitors):
        view = self.view
        return "".join(view.competitors[number - 1].name for number in competitors)

    def number(self, name):
        return next(
            competitor.number
            for competitor in self.view.competitors
            if competitor.name == name and not competitor.removed
        )

    def tables(self):
        """The latest round's, each as its sorted names."""
        return ["".join(sorted(self.names(table.competitors))) for table in self.view.rounds[-1].tables]

    def table_of(self, name):
        return MyTables(outline_of(self.state, _OwnNames())).of(name)

    def outbox_entries(self, kind):
        return [getattr(entry, kind) for entry in self.state.errands if entry.HasField(kind)]

    def command(self, actor, **command):
        request_id = str(next(self._request_ids)) if actor.authority == AUTHORITY_ORGANIZER else ""
        self.state, commit = TOURNAMENTS.commit(
            self.state, actor, request_id, TournamentCommand(**command), self.now_ms, Context(_OwnNames())
        )
        self.commits += [] if commit is None else [commit]

    def wait(self, ms, lost_ms=0):
        self.now_ms += ms
        self.state, commits = TOURNAMENTS.catch_up(self.state, self.now_ms, lost_ms, Context())
        self.commits += commits

    def enter(self, roster):
        people = [{"name": person} if isinstance(person, str) else dict(person) for person in roster]
        people = [{"team": p.pop("team", ""), "entrant": {"player_id": p.pop("name"), **p}} for p in people]
        self.command(arbiter(), enter={"people": people})

    def manage(self, by="olga", new="", **action):
        self.command(arbiter(by), manage={"action": action, "new_player_id": new})

    def set_attendance(self, name, attendance):
        self.manage(set_attendance={"player_id": name, "attendance": f"ATTENDANCE_{attendance}"})

    def rule(self, **decision):
        self.manage(rule={"reason": "Seen in the replay", **decision})

    def at(self, name, round_number=1):
        """A ruling's game and competitor."""
        tables = self.view.rounds[round_number - 1].tables
        table = next(n for n, table in enumerate(tables, 1) if self.number(name) in table.competitors)
        return {"game": {"round": round_number, "table": table}, "competitor": self.number(name)}

    def attend(self, names):
        for name in names:
            self.command(Actor(player_id=name, tournament_id="cup"), attend={})

    def start(self, absent=()):
        self.manage(start_round=self.view.next_round)
        self.attend([name for name in self.view.rounds[-1].awaited_player_ids if name not in absent])
        if absent:
            self.wait(WAIT_MS)

    def finish(self, score=lambda name: -ord(name[0]), **ending):
        """Ends every running game. By default the earlier in the alphabet, the better."""
        for table in (table for played in self.view.rounds for table in played.tables):
            if all(game.outcome for game in table.games):
                continue
            scores = [score(self.names([competitor])) for competitor in table.competitors]
            places = [1 + sum(other > own for other in scores) for own in scores]
            for game in table.games:
                result = {"game_id": game.game_id, "outcome": "OUTCOME_COMPLETED", "scores": scores, "places": places}
                self.command(SERVER, game_ended=result | ending)
        assert TOURNAMENTS.fold(self.commits) == self.state

    def play(self, **scores):
        self.start()
        self.finish(*[scores.__getitem__] if scores else [])
