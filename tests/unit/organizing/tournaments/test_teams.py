import pytest

from inktable.organizing.tournaments.teams import form_teams
from inktable.protocol import limits


def test_people_are_dealt_there_and_back():
    assert form_teams("abcdefghi", 3) == [list("afg"), list("beh"), list("cdi")]


@pytest.mark.parametrize(
    ("people", "size", "sizes"),
    [(2, 4, [2]), (3, 2, [3]), (4, 4, [2, 2]), (7, 2, [2, 2, 3]), (11, 4, [3, 4, 4]), (33, 16, [11, 11, 11])],
)
def test_teams_are_about_the_size_asked_for(people, size, sizes):
    assert sorted(map(len, form_teams(range(people), size))) == sizes


@pytest.mark.parametrize("size", range(2, limits.TEAM_SIZE + 1))
def test_everyone_is_in_one_legal_team(size):
    for people in range(2, 70):
        teams = form_teams(range(people), size)
        sizes = [len(team) for team in teams]
        assert sorted(each for team in teams for each in team) == list(range(people))
        assert 2 <= min(sizes) <= max(sizes) <= min(limits.TEAM_SIZE, min(sizes) + 1)
