import csv
import itertools

import pytest

from inktable.internal.v1.seasons_pb2 import SeasonRecord
from inktable.organizing.seasons import changes
from inktable.organizing.seasons.table import table_of
from inktable.organizing.tournaments.views import view_of
from inktable.v1.season_pb2 import ManageSeasonRequest, Season, SeasonSettings
from inktable_tournament.seasons.files import roster_csv, table_csv
from tests.support.game import refused
from tests.support.tournament import NO_LIMITE, Event, teams

_numbers = itertools.count()


class _Names(dict):
    def __missing__(self, player_id):
        return player_id.partition("@")[0]


def week(*people, played=True, **settings):
    """A tournament of one round. An id is "name@number", or a platform's user's name. The alphabet gives the places."""
    number = next(_numbers)
    people = [{"name": each} if isinstance(each, str) else each for each in people]
    roster = [each if each.get("platform_user") else each | {"name": f"{each['name']}@{number}"} for each in people]
    event = Event(roster, rounds=1, **settings)
    if played:
        event.play()
    return event


def user(name):
    return {"name": name, "platform_user": True}


class League:
    def __init__(self, *events, **settings):
        self.events, self.names, self.banned = events, _Names(), set()
        self._rated = []
        self.record = SeasonRecord(settings=SeasonSettings(title="League", **settings))

    @property
    def table(self):
        views = [view_of(each.state, self.names) for each in self.events]
        given = views, self.record.settings, changes.matches_in(self.record), self.banned
        table = table_of(*given)
        assert table_of(*given, self._rated) == table
        self._rated = table.rated
        return table

    @property
    def points(self):
        return [(line.rank, line.name, round(line.points)) for line in self.table.players]

    def groups(self, letter):
        """The lines with entrants whose names start with the letter, each as its tournaments."""
        lines = (line for line in self.table.players if line.entries[0].name.upper().startswith(letter))
        return sorted([each.tournament_index for each in line.entries] for line in lines)

    def id(self, index, name):
        entrants = self.events[index].state.public.entrants
        return next(each.player_id for each in entrants if self.names[each.player_id] == name)

    def match(self, index, name, same_as=None, by_key=False, **to):
        to |= {"same_as_player_id": self.id(*same_as)} if same_as else {}
        asked = ManageSeasonRequest.Match(player_id=self.id(index, name), **to)
        changes.match(self.record, asked, self.table.players, by_key)


def test_points_add_up_by_name_whatever_its_case_and_accents():
    league = League(week("Ana", "Bia", "Caio", "João"), week("Bia", "CAIO", "Duda", "Joao"), week("Eva", played=False))
    assert league.points == [
        *[(1, "Bia", 175), (2, "CAIO", 125), (3, "Ana", 100), (4, "Duda", 50), (4, "Joao", 50), (0, "Eva", 0)]
    ]


def test_only_the_best_results_count_by_the_listed_points():
    league = League(week(*"ABC"), week(*"BCD"), rank_points=[10, 4], best_results=1)
    assert sorted(league.points) == [(1, "A", 10), (1, "B", 10), (3, "C", 4), (4, "D", 0)]
    assert [[each.dropped for each in line.entries] for line in league.table.players if line.name == "B"] == [
        [True, False]
    ]


def test_a_rating_carries_over_and_follows_a_later_ruling():
    first, second = week(*"ABC"), week(*"ABC")
    league = League(first, second)
    once, twice = League(first).table.players[0], league.table.players[0]
    assert (twice.name, twice.games, twice.wins) == ("A", 2, 2)
    assert twice.rating > once.rating
    first.rule(void_game={"round": 1, "table": 1})
    assert league.table.players[0].rating == once.rating
    second.rule(disqualify_competitor=1)
    assert league.points == [(1, "B", 100), (2, "C", 50), (0, "A", 0)]


def test_a_no_show_earns_nothing_and_a_substitute_takes_the_place():
    event = week(*"ABCD", played=False)
    ids = [each.player_id for each in event.state.public.entrants]
    event.start(absent=ids[3:])
    event.finish()
    event.manage(substitute={"player_id": ids[0]}, new="E@0")
    league = League(event)
    assert league.points == [(1, "E", 100), (2, "B", 67), (3, "C", 33), (0, "A", 0), (0, "D", 0)]
    assert {line.name: line.games for line in league.table.players} == {"A": 1, "B": 1, "C": 1, "D": 0, "E": 0}


def test_namesakes_are_told_apart_by_club_and_marked():
    rio, lima = {"name": "Ana (Rio)", "club": "Rio"}, {"name": "Ana (Lima)", "club": "Lima"}
    league = League(week(rio, lima, "Bia"), week({"name": "Ana", "club": "Lima"}, "Bia", "Caio"))
    found = {line.club: (len(line.entries), line.doubtful) for line in league.table.players if line.club}
    assert found == {"Rio": (1, True), "Lima": (2, True)}
    assert not any(line.doubtful for line in league.table.players if not line.club)


def test_a_change_of_club_is_marked_until_the_organizer_confirms_it():
    league = League(*(week({"name": "Ana", "club": club}, "B", "C") for club in ("Rio", "Lima")))
    assert league.table.players[0].doubtful
    league.match(1, "Ana", same_as=(0, "Ana"))
    assert (league.groups("A"), league.table.players[0].doubtful) == ([[0, 1]], False)


def test_the_organizer_joins_and_parts_entrants():
    league = League(week("John", "B", "C"), week("Jhon", "B", "C"), week("John", "B", "C"))
    assert league.groups("J") == [[0, 2], [1]]
    league.match(1, "Jhon", same_as=(2, "John"))
    assert league.groups("J") == [[0, 1, 2]]
    league.match(0, "John", apart=True)
    assert league.groups("J") == [[0], [1, 2]]
    league.match(0, "John")
    league.match(1, "Jhon")
    assert league.groups("J") == [[0, 2], [1]]
    with refused("SEASON_MISMATCH"):
        league.match(1, "Jhon", same_as=(0, "B"))


def test_a_rename_never_gives_one_player_two_places_in_a_tournament():
    league = League(week("Al", "B", "C"), week("Alf", "Az", "C"))
    league.match(1, "Alf", same_as=(0, "Al"))
    league.names[league.id(1, "Az")] = "Al"
    assert league.groups("A") == [[0, 1], [1]]


def test_a_user_is_matched_by_id_and_only_a_key_gives_them_results():
    league = League(week(user("Ana"), "B", "C"), week("Ana", "B", "C"), week(user("Ana"), "B", "C"))
    assert league.groups("A") == [[0, 2], [1]]
    with refused("SEASON_MISMATCH"):
        league.match(1, "Ana", same_as=(0, "Ana"))
    with refused("SEASON_MISMATCH"):
        league.match(0, "Ana", apart=True, by_key=True)
    league.match(1, "Ana", same_as=(0, "Ana"), by_key=True)
    assert league.groups("A") == [[0, 1, 2]]
    with refused("SEASON_MISMATCH"):
        league.match(1, "Ana", apart=True)


def test_the_banned_are_left_out_and_the_erased_are_not_one_person():
    league = League(week(*"ABC"), week(*"ABC"))
    league.banned.add(league.id(0, "A"))
    league.names |= {league.id(0, "C"): "", league.id(1, "C"): ""}
    assert league.points == [(1, "B", 133), (2, "", 33), (2, "", 33)]


def test_named_teams_have_a_table_and_their_players_share_its_points():
    league = League(*(week(*teams(*names), room=NO_LIMITE) for names in ("AB", "BC")), week(*"WXYZ", room=NO_LIMITE))
    assert [(line.name, line.points) for line in league.table.teams] == [("B", 150), ("A", 100), ("C", 50)]
    assert league.points[:2] == [(1, "B0", 150), (1, "B1", 150)]
    assert ["C0", "", "C"] in [
        [*row[:2], row[3]] for row in csv.reader(roster_csv(Season(), league.table, False).split())
    ]


def test_a_name_stays_text_in_the_csv():
    season = Season(tournaments=[{"title": "=Cup"}])
    header, first, *_ = csv.reader(table_csv(season, League(week("=1+1", "B", "C")).table, False).splitlines())
    assert (header[-1], first[1], first[-1]) == ("'=Cup", "'=1+1", "100.0")
    assert len(League(week("=1+1", "B", "C"), week("'=1+1", "B", "C")).table.players) == 3


@pytest.mark.parametrize(
    "bad", [{"title": " "}, {"rank_points": [1, 2]}, {"rank_points": [1001]}, {"best_results": 65}]
)
def test_bad_settings_are_refused(bad):
    with refused("INVALID_FIELD"):
        changes.set_settings(SeasonRecord(), SeasonSettings(**{"title": "League"} | bad))


def test_a_season_has_a_limited_number_of_tournaments():
    record = SeasonRecord(members=[{"tournament_id": str(number)} for number in range(64)])
    changes.add(record, record.members[0])
    with refused("TOO_LARGE"):
        changes.add(record, SeasonRecord.Member(tournament_id="more"))
