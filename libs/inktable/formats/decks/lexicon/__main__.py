"""Reads an encoded deck from standard input, and writes its encoded lexicon to standard output."""

import gc
import os
import sys

from inktable.formats.decks.lexicon.building import build_lexicon
from inktable.v1.deck_pb2 import Deck

if __name__ == "__main__":
    # The process is short-lived and makes no cycles, so collecting would only slow it.
    gc.disable()
    sys.stdout.buffer.write(build_lexicon(Deck.FromString(sys.stdin.buffer.read())).SerializeToString())
    sys.stdout.flush()
    # Freeing a million words one by one would keep the caller waiting.
    os._exit(0)
