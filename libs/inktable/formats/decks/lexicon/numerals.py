"""Pairs the numbers in a deck's answers with their other spellings, in digits and in words."""

from collections.abc import Collection, Iterator
from functools import cache

from unicode_rbnf import FormatPurpose, RbnfEngine

from inktable.domain.decks.folding import fold

# Words cannot be read back into a number, so these are spelled out and looked for. Digits can be any number.
_KNOWN_IN_WORDS = (*range(102), *range(200, 2001, 100), 180, 360, 365, 1001, *range(3000, 100_001, 1000), 10**6)
_MOST_ORDINAL = 100
_MOST_DIGITS = 7
_MOST_NUMBERS = 2000


def numerals(code: str, runs: Collection[str]) -> Iterator[list[str]]:
    """Yields the spellings of each number that is among `runs`, which are an answer's words, alone and joined."""
    in_digits = sorted({int(run) for run in runs if run.isascii() and run.isdigit() and len(run) <= _MOST_DIGITS})
    for number in sorted({*_KNOWN_IN_WORDS, *in_digits[:_MOST_NUMBERS]}):
        for spellings in _spellings(code, number):
            if any(each in runs for each in spellings):
                yield sorted(spellings)


def _spellings(code: str, number: int) -> Iterator[set[str]]:
    cardinals = _in_words(code, number, FormatPurpose.CARDINAL)
    if code == "en" and number >= 100:
        if rest := number % 100:
            hundreds, ones = (_in_words(code, part, FormatPurpose.CARDINAL) for part in (number - rest, rest))
            cardinals |= {f"{first}and{last}" for first in hundreds for last in ones}
        cardinals |= _in_words(code, number, FormatPurpose.YEAR) if 1000 < number < 2100 else set()
        cardinals |= {each.removeprefix("one") for each in cardinals if each.startswith(("oneh", "onet", "onem"))}
    if code == "it" and number == 1001:
        cardinals |= {"milleeuno", "milleeuna"}
    yield {str(number), *cardinals}
    if 0 < number <= _MOST_ORDINAL:
        ordinals = _in_words(code, number, FormatPurpose.ORDINAL)
        # "First" gives "1st", and "primeiro" "1º", which folds to "1o".
        marked = {f"{number}{each[-2:] if code == 'en' else each[-1]}" for each in ordinals}
        yield ordinals | marked


def _in_words(code: str, number: int, purpose: FormatPurpose) -> set[str]:
    spelled = _engine(code).format_number(number, purpose).text_by_ruleset.values()
    return {"".join(filter(str.isalpha, fold(text))) for text in spelled} - {""}


@cache
def _engine(code: str) -> RbnfEngine:
    return RbnfEngine.for_language(code)
