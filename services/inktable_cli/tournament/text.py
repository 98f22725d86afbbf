"""A tournament as lines of text."""

from functools import partial

from inktable.organizing.tournaments.standings import is_final
from inktable.v1.tournament_state_pb2 import (
    TOURNAMENT_STATUS_FINISHED,
    Attendance,
    Decision,
    RoundStatus,
    Tournament,
    TournamentRound,
    TournamentRuling,
    TournamentStatus,
    TournamentTable,
)


def tournament_lines(tournament: Tournament) -> list[str]:
    status = _plain(TournamentStatus.Name(tournament.status), "TOURNAMENT_STATUS_")
    lines = [f"{tournament.settings.title} ({tournament.id}): {status}", words_line(tournament), "", "Entrants"]
    for entrant in tournament.entrants:
        team = tournament.competitors[entrant.competitor - 1].name if entrant.competitor else ""
        notes = [team if team != entrant.name else "", entrant.club]
        notes.append(_plain(Attendance.Name(entrant.attendance), "ATTENDANCE_"))
        lines.append(f"  {entrant.name}: {', '.join(filter(None, notes))}")
    for played in tournament.rounds:
        lines += round_lines(tournament, played)
    if tournament.rulings:
        lines += ["", "Rulings"]
    authors = {arbiter.player_id: arbiter.name for arbiter in tournament.arbiters}
    for ruling in tournament.rulings:
        by, lifted = authors.get(ruling.author_player_id, "the platform"), " (lifted)" if ruling.lifted else ""
        lines.append(
            f"  {ruling.number}. {_ruled(tournament, ruling.decision)}{lifted}, by {by}: {ruling.decision.reason}"
        )
        if ruling.lifted and ruling.HasField("lasts_at"):
            lines.append(f"     {lasting_line(tournament, ruling)}")
    return lines + standings_lines(tournament)


def lasting_line(tournament: Tournament, ruling: TournamentRuling) -> str:
    """Says what lifting the ruling does not undo."""
    game = f"the game at {_at(tournament, ruling.lasts_at)}"
    if competitor := ruling.decision.forfeit.competitor or ruling.decision.disqualify_competitor:
        return f"{_name(tournament, competitor)} is out of {game}, and so still comes last in it, with no points."
    return f"It ended {game}, which therefore still counts for nobody."


def words_line(tournament: Tournament) -> str:
    if not tournament.settings.HasField("own_deck"):
        return f"Words: {tournament.settings.room.deck}"
    return f"Words: its own {tournament.settings.own_deck.word_count}, in {tournament.settings.own_deck.language}"


def round_lines(tournament: Tournament, played: TournamentRound) -> list[str]:
    status = _plain(RoundStatus.Name(played.status), "ROUND_STATUS_")
    kind = ", the final" if is_final(played) else ", knockout" if played.knockout else ""
    lines = ["", f"Round {played.number}{kind}: {status}"]
    lines += [f"  Table {number}: {_table(tournament, table)}" for number, table in enumerate(played.tables, 1)]
    others = {
        "Bye": [_name(tournament, competitor) for competitor in played.byes],
        "No-show": [_name(tournament, competitor) for competitor in played.no_shows],
        "Came, but too few of their team did": [
            each.name for each in tournament.entrants if each.player_id in played.stranded_player_ids
        ],
        "Too few so far, and would forfeit": [_name(tournament, competitor) for competitor in played.short_teams],
        "Waiting for": [each.name for each in tournament.entrants if each.player_id in played.awaited_player_ids],
    }
    return lines + [f"  {what}: {', '.join(names)}" for what, names in others.items() if names]


def standings_lines(tournament: Tournament) -> list[str]:
    width = max([len("Standings"), *(len(line.name) for line in tournament.standings)])
    lines = ["", f"{'Standings':<{width + 6}}  Points  Margin  Opponents  Seed"]
    for line in tournament.standings:
        figures = f"{line.points:6.2f}  {line.margin:+z6.1f}  {line.opponents_strength:9.2f}  {line.seed:4}"
        note = (
            "  disqualified"
            if not line.rank
            else f"  reached {_round(tournament, line.knockout_round)}"
            if line.knockout_round > 1
            else ""
        )
        note += "  withdrawn" * tournament.competitors[line.competitor - 1].withdrawn
        lines.append(f"{line.rank or '-':>4}  {line.name:<{width}}  {figures}{note}")
    if tournament.status == TOURNAMENT_STATUS_FINISHED:
        lines += [text for line in tournament.standings if line.rank == 1 for text in ("", f"Winner: {line.name}")]
    return lines


def _table(tournament: Tournament, table: TournamentTable) -> str:
    names = [_name(tournament, competitor) for competitor in table.competitors]
    if table.results:
        placed = sorted(zip(names, table.results, strict=True), key=lambda each: each[1].place)
        names = [f"{name} {'forfeits' if result.forfeited else result.score}" for name, result in placed]
    if not table.games:
        return ", ".join(names)
    game = table.games[-1]
    note = "" if table.results or not game.outcome else ", void" if game.places else ", abandoned"
    return f"{', '.join(names)}  (game {game.game_id}{note})"


def _ruled(tournament: Tournament, decision: Decision) -> str:
    at = partial(_at, tournament)
    match decision.WhichOneof("kind"):
        case "adjust":
            adjust = decision.adjust
            return f"{adjust.points:+} for {_name(tournament, adjust.competitor)} at {at(adjust.game)}"
        case "void_game":
            return f"The game at {at(decision.void_game)} is void"
        case "replay_game":
            return f"The game at {at(decision.replay_game)} is played again"
        case "replay_round":
            return f"Round {decision.replay_round} is played again"
        case "forfeit":
            return f"{_name(tournament, decision.forfeit.competitor)} forfeits at {at(decision.forfeit.game)}"
        case "disqualify_competitor":
            return f"{_name(tournament, decision.disqualify_competitor)} is disqualified"
    return f"Ruling {decision.lift_ruling} is lifted"


def _round(tournament: Tournament, number: int) -> str:
    # A ruling may be about a round that has since been taken back.
    return "the final" if any(map(is_final, tournament.rounds[number - 1 : number])) else f"round {number}"


def _at(tournament: Tournament, game: Decision.Game) -> str:
    return f"{_round(tournament, game.round)}, table {game.table}"


def _name(tournament: Tournament, competitor: int) -> str:
    return tournament.competitors[competitor - 1].name or "Someone"


def _plain(name: str, prefix: str) -> str:
    return name.removeprefix(prefix).lower().replace("_", " ")
