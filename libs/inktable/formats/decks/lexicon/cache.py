"""Keeps the shipped decks' lexicons in the user's cache, if that can be written, for the machine's next server."""

import gzip
import secrets
import zlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from inktable.domain.decks.deck import Deck
from inktable.formats.decks.catalog import is_shipped
from inktable.formats.decks.lexicon.recipe import recipe
from inktable.v1.deck_pb2 import Lexicon


def read(deck: Deck) -> Lexicon | None:
    try:
        # gzip's checksum finds a file that a crash has cut or spoiled.
        encoded = gzip.decompress(_file(deck).read_bytes())
    except (OSError, EOFError, zlib.error, RuntimeError):  # The last means that the user has no home folder.
        return None
    return Lexicon.FromString(encoded) if encoded else None


def write(deck: Deck, lexicon: Lexicon) -> None:
    # An imported list is its host's, and stays in the store alone.
    if is_shipped(deck):
        with suppress(OSError, RuntimeError):
            (file := _file(deck)).parent.mkdir(parents=True, exist_ok=True)
            (partial := file.with_suffix(f".{secrets.token_hex(4)}")).write_bytes(
                gzip.compress(lexicon.SerializeToString())
            )
            partial.replace(file)


def _file(deck: Deck) -> Path:
    return user_cache_path("inktable") / "lexicons" / f"{deck.sha256[:32]}-{recipe()}.gz"
