"""The standings, which follow from the rounds and the rulings and are never stored."""

from dataclasses import dataclass, field
from fractions import Fraction

from inktable.organizing.tournaments.lineups import lineups
from inktable.organizing.tournaments.results import UNIT, ActiveRulings
from inktable.protocol import limits
from inktable.v1.tournament_state_pb2 import (
    ROUND_STATUS_DONE,
    ROUND_STATUS_PLAYING,
    TOURNAMENT_FORMAT_KNOCKOUT,
    Tournament,
    TournamentRound,
    TournamentStanding,
)


@dataclass
class _Record:
    seed: int
    points: int = 0
    margin: int = 0
    games: int = 0
    byes: int = 0
    opponents: list[int] = field(default_factory=list)
    strength: Fraction = Fraction(0)
    # The number of the competitor's last knockout round, and their share in it, or -1 if they forfeited.
    knockout: tuple[int, int] = (0, 0)


def is_final(played: TournamentRound) -> bool:
    return played.knockout and len(played.tables) <= 1 and not played.byes


class Standings:
    def __init__(self, tournament: Tournament) -> None:
        self.active_rulings = ActiveRulings(tournament)
        self.by_seed = _by_seed(tournament)
        self._records = {competitor: _Record(seed) for seed, competitor in enumerate(self.by_seed, 1)}
        begun = [each for each in tournament.rounds if each.status in (ROUND_STATUS_PLAYING, ROUND_STATUS_DONE)]
        for played in begun:
            if not played.knockout or tournament.settings.format == TOURNAMENT_FORMAT_KNOCKOUT:
                self._count(played)
            if played.knockout:
                self._note_knockout(played)
        for record in self._records.values():
            total = sum(self._records[opponent].points for opponent in record.opponents)
            record.strength = Fraction(total, len(record.opponents) or 1)
        # The competitors, best first by points and tie-breaks, without regard to who advanced in a knockout.
        self.by_points = sorted(self._records, key=self._sort_key, reverse=True)
        # The competitors who advance from the latest round and can still play, if it is a finished knockout round.
        self.advancing: set[int] = set()
        if begun and begun[-1].knockout and begun[-1].status == ROUND_STATUS_DONE and not is_final(begun[-1]):
            self.advancing = self._advancing_from(begun[-1]) & lineups(tournament).keys()

    def lines(self) -> list[TournamentStanding]:
        """Returns the rows of the standings, best first, without names."""
        out = self.active_rulings.disqualified

        def progress(competitor: int) -> tuple[bool, bool, tuple[int, int]]:
            return competitor not in out, competitor in self.advancing, self._records[competitor].knockout

        lines = []
        for rank, competitor in enumerate(sorted(self.by_points, key=progress, reverse=True), 1):
            record = self._records[competitor]
            line = TournamentStanding(
                rank=0 if competitor in out else rank,
                competitor=competitor,
                points=record.points / UNIT,
                margin=record.margin / UNIT,
                opponents_strength=float(record.strength / UNIT),
                seed=record.seed,
                games=record.games,
                byes=record.byes,
                knockout_round=record.knockout[0],
            )
            lines.append(line)
        return lines

    def _sort_key(self, competitor: int) -> tuple[int, int, Fraction, int]:
        """Returns the competitor's sort key: points, then each tie-break."""
        record = self._records[competitor]
        return record.points, record.margin, record.strength, -record.seed

    def _count(self, played: TournamentRound) -> None:
        missed, worst_margin = set(self._records).difference(played.byes), 0
        for table in played.tables:
            missed.difference_update(table.competitors)
            for result in self.active_rulings.results(table):
                worst_margin = min(worst_margin, result.margin)
                record = self._records[result.competitor]
                record.points += result.points
                record.margin += result.margin
                record.games += 1
                record.opponents += [other for other in table.competitors if other != result.competitor]
        if not played.knockout:
            # Missing a round must be no better than coming last in it.
            for competitor in missed:
                self._records[competitor].margin += worst_margin
        for competitor in set(played.byes) - self.active_rulings.disqualified:
            self._records[competitor].points += self.active_rulings.points_for_a_win
            self._records[competitor].byes += 1

    def _note_knockout(self, played: TournamentRound) -> None:
        shares = dict.fromkeys(played.no_shows, -1) | dict.fromkeys(played.byes, UNIT)
        for table in played.tables:
            ruled_out = self.active_rulings.ruled_to_forfeit(table)
            shares |= {competitor: -1 if competitor in ruled_out else 0 for competitor in table.competitors}
            shares |= {
                each.competitor: -1 if each.forfeited else each.share for each in self.active_rulings.results(table)
            }
        for competitor, share in shares.items():
            self._records[competitor].knockout = played.number, share

    def _advancing_from(self, played: TournamentRound) -> set[int]:
        """Returns who advances: the byes, and the better half of each table, rounded up, less any who forfeited."""
        advancing = set(played.byes)
        for table in played.tables:
            unbeaten = [c for c in table.competitors if self._records[c].knockout[1] >= 0]
            unbeaten.sort(key=lambda each: (self._records[each].knockout, self._sort_key(each)), reverse=True)
            advancing.update(unbeaten[: (len(table.competitors) + 1) // 2])
        return advancing


def _by_seed(tournament: Tournament) -> list[int]:
    """Returns the competitors by seed. A team has its best player's seed, and the unseeded follow in roster order."""
    seeds = {
        competitor.number: limits.HIGHEST_SEED + 1 for competitor in tournament.competitors if not competitor.removed
    }
    for entrant in tournament.entrants:
        if entrant.competitor and entrant.seed:
            seeds[entrant.competitor] = min(entrant.seed, seeds[entrant.competitor])
    return sorted(seeds, key=seeds.__getitem__)
