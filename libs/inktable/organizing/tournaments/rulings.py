"""Arbiters' rulings. Each is a new event: the games' results never change, and the standings apply the rulings."""

from inktable.games.registry import GAMES
from inktable.organizing.tournaments.draft import TournamentDraft, wrong_stage
from inktable.organizing.tournaments.events import all_games, find_game
from inktable.organizing.tournaments.lineups import lineups
from inktable.organizing.tournaments.results import ActiveRulings
from inktable.organizing.tournaments.rounds import add_game
from inktable.organizing.tournaments.seats import everyone_in
from inktable.organizing.tournaments.stages import round_in_play, started_rounds
from inktable.protocol import limits
from inktable.protocol.fields import check_range, one_line
from inktable.protocol.refusal import Refusal, invalid
from inktable.v1 import tournament_state_pb2 as api
from inktable.v1.game_log_pb2 import GameCommand
from inktable.v1.game_pb2 import Move
from inktable.v1.score_pb2 import Amendment, Scoreboard
from inktable.v1.table_pb2 import TableMove
from inktable.v1.tournament_state_pb2 import Decision, TableGame, TournamentRuling, TournamentTable

_ABANDON = GameCommand(move=Move(table=TableMove(abandon=TableMove.Abandon())))


def rule(draft: TournamentDraft, decision: Decision) -> None:
    rulings = draft.tournament.rulings
    ruling = TournamentRuling(
        number=len(rulings) + 1, author_player_id=draft.actor.player_id, at_ms=draft.state.at_ms, decision=decision
    )
    ruling.decision.reason = one_line("reason", decision.reason, limits.RULING_REASON_CHARS)
    if len(rulings) >= limits.RULINGS_PER_TOURNAMENT:
        most = limits.RULINGS_PER_TOURNAMENT
        raise _invalid_ruling("too_many_rulings", f"A tournament takes at most {most} rulings.", max=most)
    if (kind := decision.WhichOneof("kind")) is None:
        raise invalid("rule", "adjust, void, replay, forfeit, disqualify or lift")
    if kind == "disqualify_competitor":
        _disqualify(draft, decision.disqualify_competitor)
    elif kind == "replay_round":
        _undo_round(draft, decision.replay_round)
    elif kind == "lift_ruling":
        ruling.game_id = _check_liftable(draft, decision.lift_ruling).game_id
    else:
        ruling.game_id = _rule_on_game(draft, decision)
    draft.add(ruled=ruling)
    _amend_ratings(draft, ruling.game_id)


def ending_of(result: Scoreboard) -> TableGame:
    """Returns what a tournament keeps of a game's result.

    A side left with too few players is marked as gone, so that a team that is ahead cannot win by breaking the game
    off.
    """
    smallest = GAMES[result.game].tables.side_sizes[0]
    stayed = [sum(not result.seats[seat].removed for seat in side.seats) for side in result.sides]
    places = {standing.side: standing.place for standing in result.ending.standings}
    return TableGame(
        game_id=result.game_id,
        outcome=result.ending.outcome,
        scores=[side.score for side in result.sides],
        places=[places[side] for side in sorted(places)],
        gone_sides=[side for side, count in enumerate(stayed) if count < smallest],
    )


def end_game(draft: TournamentDraft, ending: TableGame) -> None:
    if (found := find_game(draft.tournament, ending.game_id)) is not None and not found[2].outcome:
        draft.add(game_ended=ending)
        _amend_ratings(draft, ending.game_id)


def _rule_on_game(draft: TournamentDraft, decision: Decision) -> str:
    about = getattr(decision, str(decision.WhichOneof("kind")))
    at: Decision.Game = about if isinstance(about, Decision.Game) else about.game
    check_range("round", at.round, 1, len(draft.tournament.rounds))
    check_range("table", at.table, 1, len(draft.tournament.rounds[at.round - 1].tables))
    table = draft.tournament.rounds[at.round - 1].tables[at.table - 1]
    if not table.games:
        raise wrong_stage("not_started", f"Round {at.round} has not started.", round=at.round)
    game = table.games[-1]
    if at is not about and about.competitor not in table.competitors:
        raise _invalid_ruling("not_at_table", "That competitor was not at that table.")
    if decision.HasField("adjust"):
        check_range("points", about.points, -limits.SCORE_ADJUSTMENT, limits.SCORE_ADJUSTMENT)
        if not game.places:
            raise _invalid_ruling("no_result", "A score can be adjusted once its game has ended with a result.")
    elif decision.HasField("forfeit"):
        _remove_from_game(draft, table, about.competitor)
    else:
        _send_to_game(draft, game, _ABANDON)
        if decision.HasField("replay_game"):
            _replay(draft, at, table)
    return game.game_id


def _replay(draft: TournamentDraft, at: Decision.Game, table: TournamentTable) -> None:
    if (in_play := round_in_play(draft.tournament)) is not None and in_play.number != at.round:
        message = f"Round {in_play.number} must end before an earlier game is played again."
        raise wrong_stage("round_in_play", message, round=in_play.number)
    if len(table.games) >= limits.GAMES_PER_TABLE:
        most = limits.GAMES_PER_TABLE
        raise _invalid_ruling("too_many_games", f"A table plays at most {most} games in a round.", max=most)
    players = lineups(draft.tournament)
    if any(competitor not in players for competitor in table.competitors):
        raise _invalid_ruling(
            "lineup_gone",
            "Someone at that table is withdrawn, absent or disqualified. Bring them back, or void the game.",
        )
    add_game(draft, at, [[player.player_id for player in players[competitor]] for competitor in table.competitors])


def _undo_round(draft: TournamentDraft, number: int) -> None:
    """Undoes the latest round, in which no result counts, and brings back those who missed its call."""
    tournament, started = draft.tournament, started_rounds(draft.tournament)
    check_range("replay_round", number, 1, len(started))
    played, has_result = started[-1], ActiveRulings(tournament).results
    if number < len(started) or played.status == api.ROUND_STATUS_CALLED or any(map(has_result, played.tables)):
        raise _invalid_ruling(
            "round_has_results",
            "Only the latest round can be taken back, after its call and while no result of it counts.",
        )
    games = [game for table in played.tables for game in table.games]
    if not all(game.room_code or game.outcome for game in games):
        raise Refusal("UNAVAILABLE", "The round's tables are still opening. Send the same request again.")
    running = [game for game in games if not game.outcome]
    for game in running:
        _send_to_game(draft, game, _ABANDON)
    for game in running:  # It may end with a result before it hears that it is abandoned.
        draft.add_to_outbox(amend=Amendment(game_id=game.game_id, revision=1))
    if games:
        draft.add_to_outbox(
            retire={"game_ids": [each.game_id for each in games], "room_ids": [each.room_id for each in games]}
        )
    called = everyone_in(played).union(played.no_shows)
    present = api.ATTENDANCE_CHECKED_IN if tournament.settings.check_in else api.ATTENDANCE_REGISTERED
    for _ in range(len(tournament.rounds) - number + 1):
        draft.add(unseated={})
    for entrant in tournament.entrants:
        if entrant.attendance == api.ATTENDANCE_ABSENT and entrant.competitor in called:
            draft.change_entrant(entrant, attendance=present)


def _disqualify(draft: TournamentDraft, competitor: int) -> None:
    draft.competitor("disqualify_competitor", competitor)
    if competitor in ActiveRulings(draft.tournament).disqualified:
        raise _invalid_ruling("already_disqualified", "That competitor is disqualified already.")
    if (in_play := round_in_play(draft.tournament)) is not None:
        for table in in_play.tables:
            if table.games and competitor in table.competitors:
                _remove_from_game(draft, table, competitor)


def _check_liftable(draft: TournamentDraft, number: int) -> TournamentRuling:
    check_range("lift_ruling", number, 1, len(draft.tournament.rulings))
    ruling = draft.tournament.rulings[number - 1]
    if ruling.lifted or ruling.decision.WhichOneof("kind") in ("replay_game", "replay_round", "lift_ruling"):
        raise _invalid_ruling("not_liftable", "That ruling cannot be lifted, or has been.")
    return ruling


def _remove_from_game(draft: TournamentDraft, table: TournamentTable, competitor: int) -> None:
    game = table.games[-1]
    for player_id in game.lineups[list(table.competitors).index(competitor)].player_ids:
        _send_to_game(draft, game, GameCommand(remove=GameCommand.Remove(player_id=player_id)))


def _send_to_game(draft: TournamentDraft, game: TableGame, command: GameCommand) -> None:
    """Adds an outbox entry that sends the command to the game, unless the game has ended."""
    if not game.outcome:
        draft.add_to_outbox(
            tell={"game_id": game.game_id, "arbiter_player_id": draft.actor.player_id, "command": command}
        )


def _amend_ratings(draft: TournamentDraft, game_id: str) -> None:
    """Adds an outbox entry to amend the ratings if the game's places have changed. An empty id checks every game."""
    active_rulings, latest = ActiveRulings(draft.tournament), {each.game_id: each for each in draft.state.amendments}
    for _, table, game in all_games(draft.tournament):
        if game.outcome and game_id in ("", game.game_id):
            known = latest.get(game.game_id) or Amendment(places=game.places)
            counts = game.game_id == table.games[-1].game_id
            places = [result.place for result in active_rulings.results(table)] if counts else []
            if places != list(known.places):
                draft.add_to_outbox(amend=Amendment(game_id=game.game_id, revision=known.revision + 1, places=places))


def _invalid_ruling(why: str, message: str, **values: object) -> Refusal:
    return Refusal("INVALID_RULING", message, why=why, **values)
