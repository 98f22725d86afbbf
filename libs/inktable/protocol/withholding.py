"""Finds the typed guesses in any game's messages, and hides the text of those that were taken down.

A typed guess is a message with the fields `id`, `text` and `withheld`. That convention lets the gateway and the SDK
hide one without knowing its game.
"""

from collections.abc import Callable, Container, Iterator
from functools import cache
from typing import Any

from google.protobuf.message import Message

# It has one length for every guess, so it tells nothing about the text.
WITHHELD_TEXT = "***"


def finder_of(is_wanted: Callable[[Any], bool]) -> Callable[[Message], Iterator[Any]]:
    """Returns a function that yields each part of a message whose descriptor `is_wanted`, however deep it lies.

    That function looks only into the fields that can lead to such a part.
    """

    @cache
    def route(descriptor: Any) -> tuple[bool, list[tuple[str, bool]]]:
        leading = [field for field in descriptor.fields if field.message_type and any(route(field.message_type))]
        return is_wanted(descriptor), [(field.name, field.is_repeated) for field in leading]

    def find(message: Message) -> Iterator[Any]:
        wanted, fields = route(message.DESCRIPTOR)
        if wanted:
            yield message
        for name, is_repeated in fields:
            if is_repeated:
                for item in getattr(message, name)[:]:
                    yield from find(item)
            elif message.HasField(name):
                yield from find(getattr(message, name))

    return find


guesses_in = finder_of(lambda descriptor: {"id", "text", "withheld"} <= set(descriptor.fields_by_name))


def field_finder_of(full_names: Container[str]) -> Callable[[Message], Iterator[tuple[Message, str]]]:
    """Returns a function that yields each of these fields in a message, as the part that has it and its name."""

    @cache
    def names_in(descriptor: Any) -> list[str]:
        return [field.name for field in descriptor.fields if field.full_name in full_names]

    parts_in = finder_of(lambda descriptor: bool(names_in(descriptor)))
    return lambda message: ((part, name) for part in parts_in(message) for name in names_in(part.DESCRIPTOR))


def withhold_guesses(message: Message, guess_ids: Container[int]) -> None:
    """Hides the text of these guesses wherever the message holds them, in place."""
    if guess_ids:
        for guess in guesses_in(message):
            if guess.id in guess_ids:
                guess.text, guess.withheld = WITHHELD_TEXT, True
