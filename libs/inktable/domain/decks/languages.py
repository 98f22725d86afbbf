"""What the judge knows of each language: its articles, and how it forms plurals.

Everything here is written folded: lower case, with no accents.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

# Titles keep their English article in every language: "The Beatles".
_EVERYWHERE = frozenset({"the", "to"})


@dataclass(frozen=True, eq=False)
class Language:
    articles: frozenset[str] = _EVERYWHERE
    # Articles that an apostrophe joins to the next word.
    elided_articles: frozenset[str] = frozenset()
    # What "&" is read as.
    conjunction: str = "&"
    # Maps a singular ending to its plural endings, and the reverse. An irregular noun is stored as an ending too, so
    # that its compounds follow it.
    endings: Mapping[str, list[str]] = field(default_factory=dict)

    def may_start_alike(self, word: str, text: str) -> bool:
        """A quick filter: False only if `text` cannot start with the singular or the plural of `word`.

        Both keep the word's first letter, unless the whole word is an ending.
        """
        return word[0] == text[0] or word in self.endings

    def either_number(self, word: str) -> frozenset[str]:
        """Returns the word and its possible singulars and plurals. Some are not real words, which is harmless."""
        others = [
            word[:cut] + other
            for cut in range(len(word))
            if word[cut:] in self.endings
            for other in self.endings[word[cut:]]
        ]
        return frozenset([word, *[other for other in others if len(other) > 1]])


def _endings(*, add_s_after: str = "", others: str) -> dict[str, list[str]]:
    """Builds `Language.endings` from the letters that take a plain "s", and from `others`' singular/plural pairs."""
    endings: dict[str, list[str]] = {}
    for pair in [*(f"{last}/{last}s" for last in add_s_after), *others.split()]:
        singular, plural = pair.split("/")
        endings.setdefault(singular, []).append(plural)
        endings.setdefault(plural, []).append(singular)
    return endings


_ALL_BUT_S = "abcdefghijklmnopqrtuvwxyz0123456789"

_ENGLISH = Language(
    articles=_EVERYWHERE | {"a", "an"},
    conjunction="and",
    endings=_endings(
        add_s_after=_ALL_BUT_S,
        others="""
            s/ses x/xes z/zes iz/izzes ez/ezzes ch/ches sh/shes y/ies
            ato/atoes ero/eroes cho/choes ano/anoes ino/inoes ito/itoes ado/adoes edo/edoes alo/aloes
            ngo/ngoes rgo/rgoes tto/ttoes
            lf/lves arf/arves eaf/eaves oaf/oaves ief/ieves oof/ooves ife/ives
            man/men child/children person/people foot/feet tooth/teeth goose/geese mouse/mice louse/lice
            ox/oxen die/dice penny/pence passerby/passersby
            ctus/cti gus/gi pus/pi mus/mi ius/ii leus/lei lus/li sis/ses axis/axes
            ium/ia atum/ata enon/ena rion/ria dex/dices tex/tices rix/rices dix/dices eau/eaux
            nna/nnae rva/rvae lga/lgae ula/ulae bra/brae
        """,
    ),
)

_PORTUGUESE = Language(
    articles=_EVERYWHERE | {"o", "a", "os", "as", "um", "uma", "uns", "umas"},
    conjunction="e",
    endings=_endings(
        add_s_after=_ALL_BUT_S,
        others="""
            ao/oes ao/aes m/ns r/res z/zes s/ses n/nes
            al/ais el/eis ol/ois ul/uis il/is il/eis mal/males consul/consules
            aozinho/oezinhos aozinho/aezinhos alzinho/aizinhos elzinho/eizinhos olzinho/oizinhos
        """,
    ),
)

_ITALIAN = Language(
    articles=_EVERYWHERE | {"il", "lo", "la", "i", "gli", "le", "un", "uno", "una"},
    elided_articles=frozenset({"l", "un", "gl"}),
    conjunction="e",
    endings=_endings(
        others="""
            o/i a/e e/i io/i ie/i co/chi go/ghi ca/che ga/ghe cia/ce gia/ge
            ista/isti ema/emi mma/mmi ama/ami ima/imi oma/omi sma/smi eta/eti ota/oti auta/auti irata/irati
            tra/tri cida/cidi papa/papi arca/archi duca/duchi lega/leghi
            uomo/uomini dio/dei bue/buoi ala/ali arma/armi tempio/templi mille/mila
            uovo/uova dito/dita braccio/braccia osso/ossa labbro/labbra ginocchio/ginocchia ciglio/ciglia
            lenzuolo/lenzuola paio/paia muro/mura corno/corna urlo/urla grido/grida miglio/miglia
            orecchio/orecchie centinaio/centinaia migliaio/migliaia
        """,
    ),
)

_NEUTRAL = Language()
_BY_CODE = {"en": _ENGLISH, "pt": _PORTUGUESE, "it": _ITALIAN}


def language_of(tag: str) -> Language:
    """The rules for a BCP 47 tag, whatever its region. An unknown language has no plurals or articles of its own."""
    return _BY_CODE.get(code_of(tag), _NEUTRAL)


def code_of(tag: str) -> str:
    return tag.lower().replace("_", "-").partition("-")[0]
