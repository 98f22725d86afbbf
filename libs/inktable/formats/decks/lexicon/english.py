"""English verb forms, pet names, and British and American spellings."""

import re
from collections.abc import Iterator

from inktable.formats.decks.lexicon.morphology import Morphology, Use, words_in

# Each pair holds in both directions. A pattern needs enough letters around it to leave out "four" and "for".
_SPELLINGS = [
    (r"(?<=\w{3})", "our", "or", r"(?!r)"),
    (r"(?<=\w{2}[tb])", "re", "er", r"s?$"),
    (r"(?<=\w{3}[iy])", "s", "z", r"(?=e|ing|ation)"),
    (r"(?<=\w{3}en)", "c", "s", r"(?=es?$)"),
    (r"(?<=\w{3}[ei])", "ll", "l", r"(?=ed|ing|er|or|ful)"),
    (r"(?<=\w{3}og)", "ue", "", r"(?=s?$)"),
    (r"(?<=\w)", "ae", "e", r"(?=\w{3})"),
    (r"^m", "ou", "u", "(?=stach)"),
    (r"^m", "ou", "o", "(?=l[dt])"),
    (r"^gr", "e", "a", "(?=y)"),
    (r"^p", "y", "a", "(?=jama)"),
    (r"^t", "y", "i", "(?=res?$)"),
    (r"^yog", "h", "", "(?=urt)"),
    (r"^omelet", "te", "", "(?=s?$)"),
    (r"^whisk", "e", "", "(?=y$)"),
    (r"^dis", "c", "k", "(?=s?$)"),
]
_RESPELLINGS = [
    (old, re.compile(f"({before}){old}(?={after})"), rf"\g<1>{new}")
    for before, one, other, after in _SPELLINGS
    for old, new in ((one, other), (other, one))
]
# The dictionary lists these past forms only as words of their own.
_HIDDEN_PAST = {
    "bite": "bit", "break": "broke broken", "drink": "drunk", "fall": "fell", "feel": "felt", "find": "found",
    "grind": "ground", "leave": "left", "lie": "lay", "rise": "rose", "shoot": "shot", "speak": "spoke",
    "steal": "stole", "think": "thought",
}  # fmt: skip


class English(Morphology):
    code = "en"
    gerund = "ing"
    false_diminutives = words_in(
        "batty bookie booklet bossy brownie bullet chalky darling dumpling earthling fannie fanny footy hamlet "
        "handling harpy hippie hippy inkling jammie jammy junkie leaflet mossy movie nosey outlet penny pinkie pinky "
        "platelet poppy rocky rookie rosy sapling scarlet smokey smoky soapy starlet starling tablet toasty toilet "
        "townie wallet wheelie"
    )

    def bases(self, word: str) -> Iterator[str]:
        yield from super().bases(word)
        if word.endswith("ed"):
            yield from self.dictionary.lemmas(word)

    def inflections(self, base: str, use: Use) -> Iterator[str]:
        known, is_verb = self.dictionary, self.is_verb(base)
        for form in known.forms(base):
            if (is_verb or form[0] == base[0]) and not form.endswith(("er", "est")):
                yield form
        if use & (Use.ACTION | Use.UNKNOWN):
            yield from _HIDDEN_PAST.get(base, "").split()
            # "Fishing" is a headword. "Caring" is a form of "care", so it is none of "car".
            stem = base if base.endswith("ee") else base.removesuffix("e")
            stems = [stem, base + base[-1]] if re.search("[^aeiou][aeiou][^aeiouwxy]$", base) else [stem]
            ing, ed = (max((each + end for each in stems), key=known.zipf) for end in ("ing", "ed"))
            if is_verb or Use.ACTION in use or base in known.lemmas(ed):
                yield from (form for form in (ing, ed) if known.is_headword(form) or not known.lemmas(form))

    def diminutives(self, noun: str, use: Use) -> Iterator[str]:
        if not use & (Use.MIX | Use.UNKNOWN):
            return
        known = self.dictionary
        for stem in (noun.removesuffix("e"), noun + noun[-1]):
            # "-y" also makes adjectives. Only a pet name is often spelled with "-ie" as well.
            if (ie := known.zipf(f"{stem}ie")) and known.is_rarer(f"{stem}ie", noun, 1):
                yield from (stem + end for end in ("ie", "y", "ey") if 0 < known.zipf(stem + end) < ie + 1.5)
        yield from (noun + end for end in ("let", "ling") if known.is_headword(noun + end))

    def is_main_form(self, form: str, verb: str) -> bool:
        return verb in self.dictionary.lemmas(form) or form.endswith(("ing", "ed"))

    def is_diminutive(self, small: str, noun: str) -> bool:
        return self.dictionary.is_rarer(small, noun, self.diminutive_rarer_by_zipf)

    def variants(self, word: str) -> Iterator[str]:
        for old, pattern, replacement in _RESPELLINGS:
            if old in word and (other := pattern.sub(replacement, word)) != word and self.dictionary.lemmas(other):
                yield from (other, *self.dictionary.forms(other))
