"""What a round's cards are worth: spaces on the board, the next turn, and perhaps the game."""

from collections import Counter

from inktable.games.no_limite.piles import shown_category
from inktable.games.no_limite.setup import SMALLEST_TEAM
from inktable.v1.game_log_pb2 import GameState
from inktable.v1.no_limite_pb2 import NoLimiteCard, NoLimitePublic, NoLimiteResult


def won_cards(public: NoLimitePublic) -> list[NoLimiteCard]:
    """Returns the cards that were won, in the order in which they were won."""
    won = [card for card in public.cards if card.HasField("won_by")]
    return sorted(won, key=lambda card: (card.won_at_ms, card.claim_id))


def score_items(state: GameState, team: int) -> dict[str, int]:
    public = state.public.no_limite
    items: dict[str, int] = {}
    for card in won_cards(public):
        if card.won_by == team:
            label = shown_category(card) or "word"
            items[label] = items.get(label, 0) + card.points
    past = state.public.table.sides[team].score + sum(items.values()) - public.settings.last_space
    return items | {"past_last_space": -past} if past > 0 else items


def result(state: GameState) -> NoLimiteResult:
    """Finds the winner of an ALL PLAY round, and whether they win the game. Call it before the pawns move."""
    public = state.public.no_limite
    cards = won_cards(public)
    if not public.all_play or not cards:
        return NoLimiteResult()
    points: Counter[int] = Counter()
    for card in cards:
        points[card.won_by] += card.points
    winner = next(card.won_by for card in cards if points[card.won_by] == max(points.values()))
    return NoLimiteResult(winner=winner, wins_game=state.public.table.sides[winner].score == public.settings.last_space)


def next_turn(public: NoLimitePublic) -> int:
    last = public.last_result
    if last.HasField("winner") and not (public.settings.always_pass and last.winner == public.turn):
        return last.winner
    return (public.turn + 1) % public.settings.teams


def rank(state: GameState, team: int) -> tuple[int, ...]:
    public = state.public.no_limite
    won_game = public.last_result.wins_game and public.last_result.winner == team
    return won_game, state.public.table.sides[team].score, public.cards_won[team]


def rank_with_forfeits(state: GameState, team: int) -> tuple[int, ...]:
    """In a tournament, a team that is left with too few players forfeits, and so comes last as in the standings."""
    table = state.public.table
    left = sum(not table.seats[seat].removed for seat in table.sides[team].seats)
    return not table.tournament_id or left >= SMALLEST_TEAM, *rank(state, team)
