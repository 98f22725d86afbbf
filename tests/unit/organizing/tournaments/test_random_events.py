"""Whatever arbiters and entrants do, in any order, a command is taken or refused and the tables stay legal."""

import itertools
import random
from contextlib import suppress

import pytest

from inktable.domain.engine.machine import SERVER
from inktable.organizing.tournaments.lineups import lineups
from inktable.organizing.tournaments.machine import TOURNAMENTS
from inktable.organizing.tournaments.seating import rotating
from inktable.organizing.tournaments.seats import everyone_in
from inktable.organizing.tournaments.settings import game_played
from inktable.protocol.refusal import Refusal
from inktable.v1 import tournament_state_pb2 as api
from tests.support.tournament import KNOCKOUT, NO_LIMITE, ROTATION, WAIT_MS, Event


def advance(event, action, number):
    """A team of one would hold up the first round for good, so it is removed."""
    try:
        event.manage(**{action: number})
    except Refusal as refusal:
        if refusal.metadata.get("why") == "team_of_one":
            event.manage(remove_competitor=event.number(refusal.metadata["name"]))


def take_back(event, number):
    opened = [{"game_id": game_id, "room_code": "ABCD"} for game_id in event.outbox_entries("open_game_id")]
    event.command(SERVER, errands_done={"number": event.state.errand_count, "opened": opened})
    event.rule(replay_round=number)


def check_roster(view):
    """The removed are nowhere, the ranks have no gap, and a call leaves out nobody who could play."""
    present = {each.number for each in view.competitors if not each.removed}
    assert {line.competitor for line in view.standings} == present
    ranks = [line.rank for line in view.standings if line.rank]
    assert ranks == list(range(1, len(ranks) + 1))
    assert {each.competitor for each in view.entrants} - {0} <= present
    for played in view.rounds:
        assert everyone_in(played).union(played.no_shows) <= present
        if played.status == api.ROUND_STATUS_CALLED and not played.knockout:
            assert everyone_in(played) >= lineups(view).keys()
        sides = [side.player_ids for table in played.tables for game in table.games for side in game.lineups]
        assert set(itertools.chain(*sides)) <= {each.player_id for each in view.entrants}


def do_anything(event, chance, new_name):
    view = event.view
    person, number = (
        chance.choice([each.player_id for each in view.entrants] or [""]),
        chance.randint(1, len(view.competitors) + 1),
    )
    game = {"round": chance.randint(1, len(view.rounds) + 1), "table": chance.randint(1, 2)}
    awaited = list(view.rounds[-1].awaited_player_ids) if view.rounds else []
    has_spare = len(lineups(view)) > 3
    some = [
        lambda: event.enter([new_name]),
        lambda: event.set_attendance(person, chance.choice(["CHECKED_IN", "WITHDRAWN", "ABSENT"])),
        lambda: event.manage(substitute={"player_id": person}, new=new_name),
        lambda: event.manage(set_team={"player_id": person, "competitor": number}),
        lambda: event.manage(move={"competitor": number, "table": game["table"]}),
        lambda: event.manage(move={"competitor": number, "swap_with_competitor": chance.randint(1, 5)}),
        lambda: event.manage(set_length={"rounds": chance.randint(0, 4), "cut": chance.choice([0, 4, 6])}),
        lambda: event.rule(**{chance.choice(["void_game", "replay_game"]): game}),
        lambda: event.rule(forfeit={"game": game, "competitor": number}),
        lambda: event.rule(adjust={"game": game, "competitor": number, "points": chance.randint(-3, 3)}),
        lambda: event.rule(disqualify_competitor=number),
        lambda: event.rule(replay_round=game["round"]),
        lambda: event.rule(lift_ruling=chance.randint(1, 3)),
        lambda: has_spare and event.manage(remove_player_id=person),
        lambda: has_spare and event.manage(remove_competitor=number),
        lambda: event.manage(rename={"player_id": person}),
        lambda: event.manage(rename_team={"competitor": number, "name": new_name}),
        lambda: event.manage(set_club={"player_id": person, "club": chance.choice(["Rio", "Sé"])}),
        lambda: event.manage(rename_club={"club": "Rio", "name": "Sé"}),
        lambda: event.manage(cancel_call_round=len(view.rounds)),
        lambda: event.manage(check_in_all={}),
        lambda: event.attend([person]),
        lambda: take_back(event, len(view.rounds)),
        lambda: event.finish(outcome="OUTCOME_ABANDONED", places=[]),
    ]
    often = [
        lambda: advance(event, chance.choice(["seat_round", "start_round", "start_round"]), view.next_round),
        lambda: event.attend([name for name in awaited or [person] if chance.random() < 0.9]),
        lambda: event.wait(WAIT_MS // 2),
        lambda: event.finish(lambda name: chance.randint(-3, 3)),
    ]
    with suppress(Refusal):
        chance.choice(some + often * 7)()


@pytest.mark.parametrize("seed", range(12))
def test_tables_stay_legal_and_started_rounds_stay_as_they_were(seed, monkeypatch):
    # A seating must be legal however briefly it was searched for, and a full search is most of this test's time.
    for limit in ("_STEPS", "_FINISHING_STEPS", "_RENAMING_STEPS"):
        monkeypatch.setattr(rotating, limit, 200)
    chance = random.Random(seed)
    settings = [{"format": KNOCKOUT}, {"format": ROTATION, "rounds": 2}, {"cut": 4}][seed % 3]
    if seed % 2:
        settings |= {"room": NO_LIMITE, "team_size": 2, "table_size": chance.randint(2, 4)}
    else:
        settings |= {"table_size": chance.randint(3, 6)}
    event, begun = Event([f"p{number}" for number in range(chance.randint(8, 16))], **settings), {}
    for step in range(150):
        rulings = len(event.state.public.rulings)
        do_anything(event, chance, f"late{step}")
        view = event.view
        shape = game_played(view).tables
        check_roster(view)
        if len(view.rulings) > rulings and (taken_back := view.rulings[-1].decision.replay_round):
            begun.pop(taken_back, None)
        for played in view.rounds:
            tables = [list(table.competitors) for table in played.tables]
            sizes, everyone = (
                [len(table) for table in tables],
                [*itertools.chain(*tables), *played.byes, *played.no_shows],
            )
            assert all(shape.side_counts[0] <= size <= view.settings.table_size for size in sizes)
            assert max(sizes, default=0) - min(sizes, default=0) <= 1
            assert len(everyone) == len(set(everyone))
            if played.status >= api.ROUND_STATUS_PLAYING and tables:
                assert begun.setdefault(played.number, tables) == tables
        games = [table.games[-1] for played in view.rounds for table in played.tables if table.games]
        sides = [side.player_ids for game in games if not game.outcome for side in game.lineups]
        assert all(len(side) in shape.side_sizes for side in sides)
        assert len({player for side in sides for player in side}) == sum(map(len, sides))
    assert any(each.HasField("game_added") for commit in event.commits for each in commit.events)
    assert TOURNAMENTS.fold(event.commits) == event.state
