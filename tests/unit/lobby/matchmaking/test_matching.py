import itertools
import random

import pytest

from inktable.domain.engine.chance import Chance
from inktable.games.registry import game_of
from inktable.internal.v1.matching_pb2 import Entry, MatchState
from inktable.v1.game_pb2 import GameSettings
from inktable_lobby.matchmaking import queue
from inktable_lobby.matchmaking.forming import ANYONE_AFTER_MS, GATHER_MS, form_tables, reach
from inktable_lobby.matchmaking.shapes import PRESETS, fits
from tests.support.game import refused


def ticket(*names, game="pictomania", skill=25, at=0, **fields):
    fields = {"id": names[0], "language": "en", "asked_at_ms": at} | fields
    return Entry(game=game, player_ids=names, skill=skill, joined_at_ms=at, **fields)


def tables(entries, now_ms, spare_bots=0):
    formed = form_tables(PRESETS[entries[0].game], entries, now_ms, spare_bots)
    return [(sorted(player for entry in table.entries for player in entry.player_ids), table.bots) for table in formed]


def seat(state, now_ms, spare_bots=0):
    queue.seat(state, now_ms, spare_bots, Chance(bytes(32), str(now_ms)))


def test_a_full_table_forms_at_once_and_a_smaller_one_after_a_moment():
    assert tables([ticket(name) for name in "abcdefgh"], 0) == [(list("abcdef"), 0)]
    assert tables([ticket(name) for name in "abc"], GATHER_MS - 1) == []
    assert tables([ticket(name) for name in "abc"], GATHER_MS) == [(list("abc"), 0)]


def test_close_ratings_sit_together_and_waiting_widens_what_is_close():
    mixed = [ticket(name, skill=skill) for name, skill in zip("aXbYcZ", (20, 40, 21, 41, 22, 39), strict=True)]
    assert tables(mixed, GATHER_MS) == [(list("abc"), 0), (list("XYZ"), 0)]
    assert tables(mixed[:3], 33_000) == []
    assert tables(mixed[:3], 34_000) == [(list("Xab"), 0)]
    assert tables([ticket("a"), ticket("b"), ticket("X", skill=1000)], ANYONE_AFTER_MS) == [(list("Xab"), 0)]


def test_a_party_waits_for_others_unless_it_fills_the_table():
    assert tables([ticket(*"abc")], ANYONE_AFTER_MS) == []
    assert tables([ticket(*"abcdef")], 0) == [(list("abcdef"), 0)]


@pytest.mark.parametrize(
    ("game", "party", "bots"), [("pictomania", "a", 2), ("no-limite", "a", 3), ("no-limite", "abc", 2)]
)
def test_bots_fill_the_fewest_seats_that_make_a_table_while_the_server_has_them(game, party, bots):
    entries = [ticket(*party, game=game, bots_accepted=True)]
    assert tables(entries, 0, spare_bots=bots) == [(list(party), bots)]
    assert tables(entries, 0, spare_bots=bots - 1) == []


def test_people_come_before_bots_and_nobody_gets_bots_unasked():
    willing = ticket("a", bots_accepted=True)
    assert tables([willing, ticket("b"), ticket("c")], 0, 9) == [(list("abc"), 0)]
    assert tables([willing, ticket("b")], 0, 9) == [(["a"], 2)]


def random_queue(rng, now_ms):
    names, entries = map(str, itertools.count()), []
    for _ in range(rng.randint(0, 40)):
        game = rng.choice(list(PRESETS))
        size = rng.choice([1, 1, 1, 2, 3, rng.randint(1, PRESETS[game].most)])
        fields = {"language": rng.choice(["en", "it"]), "bots_accepted": rng.random() < 0.15, "asked_at_ms": now_ms}
        joined = now_ms - rng.choice([rng.randint(0, 10_000), rng.randint(0, 70_000)])
        entries.append(ticket(*itertools.islice(names, size), game=game, skill=rng.gauss(25, 8), at=joined, **fields))
    return MatchState(entries=entries)


@pytest.mark.parametrize("seed", range(4))
def test_random_queues_give_legal_close_tables_that_keep_parties_whole_and_leave_no_table_unformed(seed):
    rng, now_ms, seen = random.Random(seed), 100_000, set()
    for _ in range(100):
        state, spare_bots = random_queue(rng, now_ms), rng.randint(0, 8)
        seat(state, now_ms, spare_bots)
        seated = [player for table in state.tables for side in table.sides for player in side.player_ids]
        assert len(seated) == len(set(seated))
        assert sum(len(table.bot_player_ids) for table in state.tables) <= spare_bots
        for table in state.tables:
            seen.add((table.game, bool(table.bot_player_ids)))
            check_table(table, [entry for entry in state.entries if entry.room_id == table.room_id], now_ms)
        left = sorted((entry for entry in state.entries if not entry.room_id), key=lambda entry: entry.joined_at_ms)
        for index, first in enumerate(left):
            if now_ms - first.joined_at_ms >= GATHER_MS:
                check_no_table(first, left[index + 1 :], now_ms)
    assert len(seen) == 4


def check_table(table, entries, now_ms):
    settings = GameSettings(**{table.game.replace("-", "_"): {}})
    game_of(settings).latest.apply_defaults(settings)
    sides = [set(side.player_ids) for side in table.sides]
    game_of(settings).latest.check_sides(settings, [len(side) for side in sides])
    assert set.union(*sides) == {*table.bot_player_ids, *(player for entry in entries for player in entry.player_ids)}
    oldest = min(entries, key=lambda entry: entry.joined_at_ms)
    for entry in entries:
        assert (entry.game, entry.language) == (table.game, table.language)
        assert abs(entry.skill - oldest.skill) <= reach(now_ms - oldest.joined_at_ms)
        assert entry.bots_accepted or not table.bot_player_ids
        if table.game == "no-limite" and len(entry.player_ids) <= 4:
            assert any(side.issuperset(entry.player_ids) for side in sides)


def check_no_table(first, later, now_ms):
    alike = [entry for entry in later if (entry.game, entry.language) == (first.game, first.language)]
    near = [entry for entry in alike if abs(entry.skill - first.skill) <= reach(now_ms - first.joined_at_ms)]
    for count in range(1, len(near) + 1):
        for others in itertools.combinations(near, count):
            assert not fits(PRESETS[first.game], tuple(len(entry.player_ids) for entry in (first, *others)))


def test_teams_are_as_even_in_skill_as_they_can_be():
    skills = {"a": 27, "b": 27, "c": 24, "d": 24}
    state = MatchState(entries=[ticket(name, game="no-limite", skill=skill) for name, skill in skills.items()])
    seat(state, GATHER_MS)
    assert [sum(skills[name] for name in side.player_ids) for side in state.tables[0].sides] == [51, 51]


def test_a_ticket_that_nobody_asks_for_is_passed_over_and_then_dropped_but_not_for_an_outage():
    state, later_ms = MatchState(entries=[ticket(name) for name in "abc"]), queue.PASSED_OVER_AFTER_MS + 1
    queue.note_asking(state, {"a": later_ms, "b": later_ms})
    seat(state, later_ms)
    assert not state.tables
    queue.drop_old(state, 10**6, reachable_since_ms=10**6 - 1)
    assert len(state.entries) == 3
    queue.drop_old(state, queue.DROPPED_AFTER_MS + 1, reachable_since_ms=0)
    assert [entry.id for entry in state.entries] == ["a", "b"]


def test_a_player_has_one_ticket_and_keeps_a_seat_until_done_with_it():
    state = MatchState(entries=[ticket("a", "b"), ticket("c")])
    queue.join(state, ticket("b", game="no-limite", id="new"), "b", ())
    assert [entry.id for entry in state.entries] == ["c", "new"]
    queue.join(state, ticket("d", "e"), "d", ())
    seat(state, GATHER_MS)
    room_id = state.tables[0].room_id
    assert queue.join(state, ticket("d", id="again"), "d", ()).room_id == room_id
    with refused("GAME_IN_PROGRESS"):
        queue.join(state, ticket("f", "e"), "f", ())
    assert queue.join(state, ticket("d", id="again"), "d", {("d", room_id)}).id == "again"
    assert queue.entry_of(state, "e").room_id == room_id
    queue.drop_old(state, GATHER_MS + queue.TABLE_KEPT_MS + 1, reachable_since_ms=0)
    assert state == MatchState()


def test_a_full_queue_refuses_newcomers_and_lets_those_in_it_change_their_minds():
    state = MatchState(entries=[ticket(str(number)) for number in range(queue.PLAYERS_IN_QUEUE)])
    with refused("ROOM_FULL"):
        queue.join(state, ticket("late"), "late", ())
    assert queue.join(state, ticket("7", id="other", game="no-limite"), "7", ()).id == "other"
