import hashlib

from inktable.domain.decks.deck import Deck
from inktable.domain.decks.judge import Judge, Verdict
from inktable.v1 import deck_pb2
from inktable.v1.deck_pb2 import Precision, Word


def test_a_deck_is_pinned_by_the_hash_of_its_encoding():
    deck = Deck(deck_pb2.Deck(name="a", words=[Word(text="b", points=1)]))
    assert deck.encoded == b"\x0a\x01a\x22\x05\x0a\x01b\x18\x01"
    assert deck.sha256 == hashlib.sha256(deck.encoded).hexdigest()


def test_changing_the_message_afterwards_leaves_the_deck_as_it_was():
    message = deck_pb2.Deck(words=[Word(text="cat")])
    deck = Deck(message)
    message.words[0].text = "dog"
    assert deck.message.words[0].text == "cat"


def test_a_decks_judge_knows_its_language_and_its_words():
    deck = Deck(deck_pb2.Deck(language="pt-BR", words=[Word(text="prato"), Word(text="prata")]))
    verdicts = [
        deck.judged_by(Judge).judge.verdict(Word(text="prato"), guess, Precision()) for guess in ("um prato", "prata")
    ]
    assert verdicts == [Verdict.RIGHT, Verdict.CLOSE]
    assert deck.judged_by(Judge).judge is deck.judged_by(Judge).judge
