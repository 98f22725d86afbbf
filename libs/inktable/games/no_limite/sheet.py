"""No Limite's part of the score sheet."""

from collections.abc import Sequence
from typing import Any

from inktable.domain.engine.rules import Prompt
from inktable.domain.engine.table_events import evolve_table
from inktable.games.no_limite.piles import shown_category
from inktable.games.no_limite.play.events import evolve
from inktable.v1.game_log_pb2 import GameCommit, GameState
from inktable.v1.no_limite_pb2 import NoLimiteCard, NoLimiteRuling


def sheet(commits: Sequence[GameCommit]) -> dict[str, Any]:
    """Builds this game's part of the score sheet. A round that was never scored is left out."""
    state, rounds = GameState(), []
    for commit in commits:
        state.at_ms = commit.at_ms
        for event in (logged.event for logged in commit.events):
            if event.HasField("table"):
                evolve_table(state, event.table)
            else:
                evolve(state, event)
            if event.table.HasField("round_scored"):
                rounds.append(_round(state))
    return {
        "teams": [list(side.seats) for side in state.public.table.sides],
        "all_play_spaces": list(state.public.no_limite.all_play_spaces),
        "rounds": rounds,
    }


def _round(state: GameState) -> dict[str, Any]:
    table, public = state.public.table, state.public.no_limite
    drawers = {table.seats[seat].side: seat for seat in public.drawer_seats}
    return {
        "turn": public.turn,
        "all_play": public.all_play,
        "drawers": [drawers.get(team) for team in range(len(table.sides))],
        "falls_ms": list(public.settings.falls_ms),
        "spaces": [side.score for side in table.sides],
        "cards": [_card(card) for card in public.cards],
        "timer_stopped": public.timer_stopped,
        "winner": public.last_result.winner if public.last_result.HasField("winner") else None,
        "guesses": [
            {"id": guess.id, "by": guess.seat, "text": guess.text, "at_ms": guess.at_ms}
            for guess in state.hidden.no_limite.guesses
        ],
        "challenger": public.challenger_seat if public.HasField("challenger_seat") else None,
        "rulings": [_ruling(state, ruling) for ruling in public.rulings],
    }


def _card(card: NoLimiteCard) -> dict[str, Any]:
    won = card.HasField("won_by")
    return {
        "category": shown_category(card),
        "word": card.word,
        "points": card.points,
        "won_by": card.won_by if won else None,
        "at_ms": card.won_at_ms if won else None,
        "claim_id": card.claim_id if won else None,
    }


def _ruling(state: GameState, ruling: NoLimiteRuling) -> dict[str, Any]:
    players = [seat.player_id for seat in state.public.table.seats]
    return {
        "author": ruling.author_player_id,
        "author_seat": players.index(ruling.author_player_id) if ruling.author_player_id in players else None,
        "reason": ruling.reason,
        "slot": ruling.slot,
        "awarded_to": ruling.team if ruling.HasField("team") else None,
    }


def prompts(state: GameState, seat: int) -> list[Prompt]:
    team = state.public.table.seats[seat].side
    return [
        Prompt(word, card.HasField("won_by") and card.won_by == team, closed=card.fallen or card.HasField("won_by"))
        for word, card in zip(state.private[seat].no_limite.words, state.public.no_limite.cards, strict=False)
    ]


def describe_round(sheet: dict[str, Any], played: dict[str, Any]) -> list[str]:
    """Describes one round as lines of text, in which slots and unnamed teams count from 1."""
    names = sheet["players"]
    numbers = range(1, len(played["spaces"]) + 1)
    teams = sheet.get("team_names") or [f"team {number}" for number in numbers]
    subjects = sheet.get("team_names") or [f"Team {number}" for number in numbers]
    drawers = [f"{names[seat]} for {teams[team]}" for team, seat in enumerate(played["drawers"]) if seat is not None]
    kind = "ALL PLAY" if played["all_play"] else "ordinary"
    lines = [f"{subjects[played['turn']]}'s turn, {kind}; drawn by {', '.join(drawers)}"]
    lines += [_describe_card(names, teams, played, slot) for slot in range(len(played["cards"]))]
    if played["timer_stopped"]:
        lines.append("The timer stopped early: no team had a drawer and a guesser left")
    if played["challenger"] is not None:
        lines.append(f"Challenged by {names[played['challenger']]}")
    lines += [_describe_ruling(names, teams, ruling) for ruling in played["rulings"]]
    if played["winner"] is not None:
        lines.append(f"{subjects[played['winner']]} won the round")
    spaces = ", ".join(f"{teams[team]} on {space}" for team, space in enumerate(played["spaces"]))
    return [*lines, f"Pawns: {spaces}"]


def _describe_card(names: list[str], teams: list[str], played: dict[str, Any], slot: int) -> str:
    card = played["cards"][slot]
    line = f"Slot {slot + 1} (until {_seconds(played['falls_ms'][slot])}): {card['word']}"
    line += f", {card['category'] or 'worth'} {card['points']}"
    if card["won_by"] is None:
        voided = any(ruling["slot"] == slot for ruling in played["rulings"])
        return f"{line}; {'voided' if voided else 'not won'}"
    line += f"; {teams[card['won_by']]} at {_seconds(card['at_ms'])}"
    guess = next((guess for guess in played["guesses"] if guess["id"] == card["claim_id"]), None)
    return line if guess is None else f'{line} ({names[guess["by"]]}: "{guess["text"]}")'


def _describe_ruling(names: list[str], teams: list[str], ruling: dict[str, Any]) -> str:
    author = (ruling["author"] or "an organizer") if ruling["author_seat"] is None else names[ruling["author_seat"]]
    decision = "voided" if ruling["awarded_to"] is None else f"awarded to {teams[ruling['awarded_to']]}"
    return f"Ruling by {author}: slot {ruling['slot'] + 1} {decision} ({ruling['reason']})"


def _seconds(ms: int) -> str:
    return f"{ms / 1000:g} s"
