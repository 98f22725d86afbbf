from itertools import combinations

from inktable.organizing.tournaments.seating import Field, Seating


def field(players, most, *, fewest=None, clubs=(), history=()):
    """`players` is a count or a list, `clubs` lists each club's members, a round of `history` may be bare tables."""
    return Field(
        range(1, players + 1) if isinstance(players, int) else players,
        fewest or min(3, most),
        most,
        {member: f"club {number}" for number, club in enumerate(clubs) for member in club},
        [each if isinstance(each, Seating) else Seating(each, []) for each in history],
    )


def clubmates(entered, *rounds):
    pairs = [pair for seating in rounds for table in seating.tables for pair in combinations(table, 2)]
    return sum(entered.clubs.get(one, one) == entered.clubs.get(other) for one, other in pairs)


def assert_legal(seating, entered):
    assert sorted(each for table in [*seating.tables, seating.byes] for each in table) == sorted(entered.competitors)
    sizes = [len(table) for table in seating.tables]
    assert entered.fewest <= min(sizes) <= max(sizes) <= min(entered.most, min(sizes) + 1)


def assert_tight(seating, entered):
    """Legal, with the fewest byes and tables."""
    assert_legal(seating, entered)
    count = len(entered.competitors)
    seated = max(min(count, tables * entered.most) for tables in range(1, count // entered.fewest + 1))
    assert len(seating.byes) == count - seated
    assert (len(seating.tables) - 1) * entered.most < seated
