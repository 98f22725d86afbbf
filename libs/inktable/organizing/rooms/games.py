"""A room's settings, and the start and end of its games."""

import hmac
from collections.abc import Iterable, Sequence

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.seen import recall
from inktable.domain.engine.chance import Chance
from inktable.domain.engine.machine import SERVER
from inktable.domain.engine.settings import apply_table_defaults
from inktable.games.registry import game_of
from inktable.internal.v1.rooms_pb2 import RoomState
from inktable.organizing.rooms import evening, watchers
from inktable.organizing.rooms.draft import RoomContext, RoomDraft
from inktable.organizing.rooms.seats import dealt_in, has_uneven_teams
from inktable.organizing.rooms.teams import arrange_teams, even_out_teams
from inktable.protocol.refusal import unavailable
from inktable.v1.deck_pb2 import SeenBefore
from inktable.v1.game_log_pb2 import CreateGame, GameCommand
from inktable.v1.room_pb2 import (
    ROOM_STATUS_CLOSED,
    ROOM_STATUS_OPEN,
    ROOM_STATUS_PLAYING,
    ROOM_STATUS_STARTING,
    RoomSettings,
)
from inktable.v1.table_pb2 import Side


def with_room_defaults(settings: RoomSettings) -> RoomSettings:
    """The settings with every default filled in. Refuses what is out of range."""
    full = RoomSettings()
    full.CopyFrom(settings)
    game = game_of(full.game)
    game.latest.apply_defaults(full.game)
    apply_table_defaults(full.table)
    full.deck = full.deck or game.default_deck
    return full


def set_settings(draft: RoomDraft, settings: RoomSettings) -> None:
    draft.check_between_games()
    draft.add(settings_set=with_room_defaults(settings))
    arrange_teams(draft)


def seen_before(state: RoomState, deck: Deck) -> SeenBefore:
    """Returns what the room has seen of a deck, for its next game. The first call for a large deck is slow."""
    rules = game_of(state.public.settings.game).latest
    return recall(deck, state.dealt, rules.piles(deck.judged_by(rules.judge)))


def start(
    draft: RoomDraft,
    context: RoomContext,
    game_id: str = "",
    *,
    hosted_bot_ids: Iterable[str] = (),
    practice_seed: int | None = None,
    without_away: bool = False,
    even_teams: bool = False,
) -> None:
    """Starts a game. The outbox entry holds the whole create command, so every replica would make the same game."""
    draft.check_between_games()
    room, players = draft.room, dealt_in(draft, without_away)
    if even_teams and has_uneven_teams(room, players):
        even_out_teams(draft, players)
    seat_of = {member.player_id: seat for seat, member in enumerate(players)}
    teams = [
        Side(seats=[seat_of[each] for each in team.player_ids if each in seat_of], pawn=team.pawn)
        for team in room.teams
    ]
    sides = teams or [Side(seats=[seat]) for seat in range(len(players))]
    # The room's settings may be older than the latest ruleset, and lack the defaults that it has added.
    rules, settings = game_of(room.settings.game).latest, with_room_defaults(room.settings)
    rules.check_sides(settings.game, [len(side.seats) for side in sides])
    # The time is included because a room that was restored, or reopened after it expired, repeats its versions.
    moment = f"{draft.state.version}/{draft.state.at_ms}"
    create = CreateGame(
        room_id=room.id,
        settings=settings.game,
        table_settings=settings.table,
        entrants=[
            CreateGame.Entrant(player_id=m.player_id, agrees_to_mime=m.agrees_to_mime, bot=m.bot, scripted=m.scripted)
            for m in players
        ],
        sides=sides,
        host_player_id=room.host_player_id,
        seed=b"" if room.practice else hmac.digest(draft.state.seed, f"seed/{moment}".encode(), "sha256"),
        practice_seed=practice_seed,
        deck_sha256=context.deck_sha256,
        lexicon_sha256=context.lexicon_sha256,
        ruleset_version=rules.version,
        # A practice game waits for no arrival, which would put commits in its log at no fixed moment.
        fixed_seats=room.fixed_seats and not room.practice,
        tournament_id=room.tournament_id,
        private=room.settings.private,
        unrated=context.unrated,
        quick_match=room.quick_match,
        seen_before=context.seen_before,
    )
    game_id = game_id or Chance(draft.state.seed, f"game/{moment}").new_id()
    draft.add_to_outbox(game_id, SERVER, GameCommand(create=create), hosted_bot_ids)
    draft.add(status=ROOM_STATUS_STARTING)
    watchers.begin_wait(draft)


def finish_outbox_entries(draft: RoomDraft, number: int) -> None:
    """Marks the outbox entries up to `number` as delivered. Members learn a game's id only now, once it exists."""
    done = [entry for entry in draft.state.errands if entry.number <= number]
    if done:
        created = [entry.game_id for entry in done if entry.command.HasField("create")]
        draft.add(errands_done=number)
        if created and draft.room.status == ROOM_STATUS_STARTING:
            draft.add(game_id=created[0])
            draft.add(status=ROOM_STATUS_PLAYING)


def end_game(draft: RoomDraft, game_id: str, dealt: Sequence[int], context: RoomContext) -> None:
    if draft.room.status == ROOM_STATUS_STARTING and draft.state.errands[-1].game_id == game_id:
        raise unavailable("The room, which has yet to log the game's start,")
    if draft.room.status == ROOM_STATUS_PLAYING and draft.room.game_id == game_id:
        draft.add(status=ROOM_STATUS_OPEN)
        if dealt and not draft.room.fixed_seats:
            draft.add(dealt={"fingerprints": dealt})
        if context.result is not None:
            evening.count_game(draft, context.result)


def forget_lost_game(draft: RoomDraft, game_id: str) -> None:
    """Leaves the room as it was before any game, since there is none to show. A room for that one game closes."""
    if draft.room.game_id != game_id or draft.room.status == ROOM_STATUS_CLOSED:
        return
    draft.add(game_id="")
    if draft.room.status == ROOM_STATUS_PLAYING:
        draft.add(status=ROOM_STATUS_CLOSED if draft.room.fixed_seats else ROOM_STATUS_OPEN)
