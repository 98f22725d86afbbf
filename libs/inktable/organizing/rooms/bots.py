"""Bots in a room. While any of them plays, the room uses the sketchbook's deck, and nobody mimes or speaks guesses."""

from collections.abc import Sequence

from inktable.games.registry import game_of
from inktable.organizing.rooms import members
from inktable.organizing.rooms.draft import RoomDraft
from inktable.organizing.rooms.seats import player_counts
from inktable.protocol.refusal import Refusal
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.room_pb2 import Member, RoomSettings

BOTS_PER_ROOM = 8
LANGUAGES = ("en", "pt-BR", "it", "es")


def known_language(tag: str) -> str | None:
    """Returns the entry of `LANGUAGES` with the same primary language as a BCP 47 tag, or None."""
    wanted = tag.lower().replace("_", "-").partition("-")[0]
    return next((language for language in LANGUAGES if language.partition("-")[0] == wanted), None)


def sketchbook_deck(game: str, language: str) -> str:
    return f"{game}-sketchbook-{language}"


def deck_for_bots(game: GameSettings, languages: Sequence[str]) -> str:
    """Names the deck that bots play in place of one in these languages, or refuses if they have none."""
    known = {known_language(language) or "" for language in languages} - {""}
    if not known:
        message = "Bots play in English, Portuguese, Italian and Spanish, and the room's deck is in another language."
        raise Refusal("BOTS_CANNOT_PLAY", message, why="language")
    name = game_of(game).name
    return sketchbook_deck(name, known.pop()) if len(known) == 1 else f"{name}-multilingual-sketchbook"


def add(draft: RoomDraft, player_id: str) -> None:
    draft.check_between_games()
    seats = player_counts(draft.room.settings.game)[-1]
    if len(draft.players) >= seats:
        raise Refusal("ROOM_FULL", f"The game has {seats} seats, and all are taken.", max=seats)
    if sum(member.bot for member in draft.room.members) >= BOTS_PER_ROOM:
        raise Refusal("ROOM_FULL", f"The room has {BOTS_PER_ROOM} bots, and no more can be added.", max=BOTS_PER_ROOM)
    members.join(draft, Member(player_id=player_id, bot=True))


def adapt_room(draft: RoomDraft, deck_before: str, languages: Sequence[str]) -> None:
    """Switches to the sketchbook's deck while bots play, and back to the room's own when the last one goes.

    It runs after every player's command, and refuses one that would leave the bots unable to play. `languages` are
    those of the deck that the settings now name.
    """
    room = draft.room
    if not any(member.bot for member in draft.players):
        if room.own_deck:
            _set_decks(draft, room.own_deck, "")
        return
    game_of(room.settings.game).check_bots(room.settings.game)
    if not room.own_deck or room.settings.deck != deck_before:
        _set_decks(draft, deck_for_bots(room.settings.game, languages), room.settings.deck)


def check_no_mime(draft: RoomDraft) -> None:
    """Refuses a join or a vote that would have bots mime. If a departure leaves all agreeing, the game uses drawing."""
    if not any(member.bot for member in draft.players):
        return
    people = [member for member in draft.players if not member.bot]
    all_would_mime = draft.room.teams and people and all(member.agrees_to_mime for member in people)
    for member in (event.member_set for event in draft.events if event.HasField("member_set")):
        if not member.spectator and (all_would_mime or (member.bot and member.agrees_to_mime)):
            raise Refusal("BOTS_CANNOT_PLAY", "Bots cannot mime or watch a mime.", why="mime")


def _set_decks(draft: RoomDraft, played: str, own: str) -> None:
    settings = RoomSettings()
    settings.CopyFrom(draft.room.settings)
    settings.deck = played
    draft.add(settings_set=settings)
    draft.add(own_deck=own)
