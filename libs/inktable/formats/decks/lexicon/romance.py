"""Verb forms, feminines and diminutives in Portuguese, Spanish and Italian."""

from collections.abc import Iterator

from inktable.formats.decks.lexicon.morphology import Morphology, Use, rewritten, with_suffixes, words_in

# A shorter infinitive is irregular, and a shorter noun has no stem to speak of.
_REGULAR_FROM_LETTERS = 5
_NOUN_FROM_LETTERS = 3
# A verb has some sixty forms. Nobody guesses with the rarest, and they would double a lexicon.
_USED_FROM_ZIPF = 2.3
# No noun has this many. It shows a verb whose gerund is listed as a word of its own, as "dividendo" is.
_VERB_FROM_FORMS = 12


class Romance(Morphology):
    infinitives: tuple[str, ...]
    # Rules for the forms that a guess is most likely to have, which are often nouns as well.
    principal_parts: str
    # Rules for the irregular participles that the dictionary lists only as adjectives or nouns.
    hidden_participles = ""
    # Rules for a feminine that can only be a person's, and for one that may be another word: "bolo" and "bola".
    agent_feminines: str
    feminines = "o>a"

    def is_verb(self, word: str) -> bool:
        has_many_forms = len(self.dictionary.forms(word)) >= _VERB_FROM_FORMS
        return word.endswith(self.infinitives) and (has_many_forms or super().is_verb(word))

    def is_main_form(self, form: str, verb: str) -> bool:
        return form in rewritten(verb, self.principal_parts)

    def inflections(self, base: str, use: Use) -> Iterator[str]:
        if self.is_verb(base) or (Use.ACTION in use and base.endswith(self.infinitives)):
            yield from (form for form in self.dictionary.forms(base) if self.dictionary.zipf(form) >= _USED_FROM_ZIPF)
            if len(base) >= _REGULAR_FROM_LETTERS:
                yield from rewritten(base, self.principal_parts)
            yield from filter(self.dictionary.zipf, rewritten(base, self.hidden_participles))
            return
        yield from (form for form in self.dictionary.forms(base) if self.is_form_of_noun(form, base))
        if use & (Use.MIX | Use.UNKNOWN):
            yield from filter(self.dictionary.zipf, rewritten(base, self.agent_feminines))
            yield from (each for each in rewritten(base, self.feminines) if self.is_feminine(each, base, use))

    def diminutives(self, noun: str, use: Use) -> Iterator[str]:
        if len(noun) >= _NOUN_FROM_LETTERS and not self.is_verb(noun) and not noun.endswith(self.gerund):
            yield from self.suffixed(noun)

    def suffixed(self, noun: str) -> Iterator[str]:
        """Yields what the diminutive suffixes make of a noun. They keep its gender: "farinha" is none of "faro"."""
        raise NotImplementedError

    def is_form_of_noun(self, form: str, noun: str) -> bool:
        """Whether a form that the dictionary lists is a plural or a feminine, and no augmentative such as "cartão"."""
        is_feminine = form.endswith(("a", "as")) and not noun.endswith("a") and len(form) <= len(noun) + 2
        return form[:2] == noun[:2] and (is_feminine or form in (f"{noun}s", f"{noun}es", f"{noun[:-1]}ces"))

    def is_feminine(self, feminine: str, noun: str, use: Use) -> bool:
        known = self.dictionary
        if known.is_headword(feminine) or not known.zipf(feminine):
            return False
        # Without a pile to go by, a creature shows itself by having a diminutive in each gender.
        return Use.MIX in use or all(next(self.suffixed(each)) in known.common for each in (noun, feminine))


class Portuguese(Romance):
    code = "pt"
    infinitives = ("ar", "er", "ir", "or")
    principal_parts = (
        "ar>a ar>am ar>ando ar>ado ar>ava ar>ou ar>aram er>e er>em er>endo er>ido er>ia er>eu er>eram "
        "ir>e ir>em ir>indo ir>ido ir>ia ir>iu ir>iram"
    )
    hidden_participles = "screver>scrito abrir>aberto cobrir>coberto morrer>morto fazer>feito pagar>pago"
    agent_feminines = "or>ora"
    false_diminutives = words_in(
        "andorinha bainha caipirinha calcinha caminho camisinha campainha carinho coxinha espinha espinho focinho "
        "galinha golfinho joaninha madrinha marinha marinho padrinho pegadinha quadrinho sardinha sobrinha sombrinha"
    )

    def is_diminutive(self, small: str, noun: str) -> bool:
        return noun in self.dictionary.lemmas(small) or super().is_diminutive(small, noun)

    def suffixed(self, noun: str) -> Iterator[str]:
        genders = noun[-1] if noun[-1] in "ao" and not noun.endswith("ao") else "oa"
        for gender in genders:
            if noun[-1] in "aeo" and not noun.endswith("ao"):
                yield from with_suffixes(noun, {"c": "qu", "g": "gu"}, f"inh{gender}")
                if noun[-2] == "c":  # Folding has made a "c" of any "ç".
                    yield f"{noun[:-1]}inh{gender}"
            if noun[-1] in "sz":
                yield f"{noun}inh{gender}"
            else:
                yield f"{noun[:-1] + 'n' if noun[-1] == 'm' else noun}zinh{gender}"


class Spanish(Romance):
    code = "es"
    infinitives = ("ar", "er", "ir")
    principal_parts = "ar>a ar>ando ar>ado er>e er>iendo er>ido ir>e ir>iendo ir>ido"
    agent_feminines = "or>ora"

    def bases(self, word: str) -> Iterator[str]:
        yield from super().bases(word)
        yield from filter(self.is_verb, rewritten(word, "rse>r"))

    def inflections(self, base: str, use: Use) -> Iterator[str]:
        yield from super().inflections(base, use)
        if self.is_verb(base):
            yield from rewritten(base, "r>rse ar>andose er>iendose ir>iendose")

    def suffixed(self, noun: str) -> Iterator[str]:
        if noun[-1] in "ao":
            yield from with_suffixes(noun, {"c": "qu", "g": "gu", "z": "c"}, f"it{noun[-1]}")
        else:
            stem = noun[:-1] + "c" if noun[-1] == "z" else noun
            yield from (stem + infix + suffix for infix in ("", "c", "ec") for suffix in ("ito", "ita"))


class Italian(Romance):
    code = "it"
    infinitives = ("are", "ere", "ire", "rre")
    principal_parts = (
        "are>a are>ano are>ando are>ato are>ava ere>e ere>ono ere>endo ere>uto ere>eva "
        "ire>e ire>isce ire>ono ire>iscono ire>endo ire>ito ire>iva"
    )
    hidden_participles = (
        "scrivere>scritto correre>corso cuocere>cotto ggere>tto rompere>rotto aprire>aperto coprire>coperto "
        "udere>uso idere>iso odere>oso endere>eso ondere>osto ngere>nto ncere>nto rgere>rto lgere>lto gliere>lto "
        "mettere>messo muovere>mosso durre>dotto porre>posto mordere>morso morire>morto fare>fatto ffrire>fferto"
    )
    agent_feminines = "tore>trice e>essa"
    false_diminutives = words_in(
        "bacino bagnino banchina becchino bottino canina canino cannello cappuccio cartella cartello cartina "
        "cartuccia casella cavalletta cavalletto ceretta cestello colletto collina cornetta corsetto filetto fioretto "
        "fornello fumetto gallina girino grilletto lamina lattina madrina mammella mancino manetta manette marina "
        "marino merletto mulino navetta occhiello orecchino padrino pallino panino patentino pennello pollino "
        "portello postino pulcino retina rossetto rubinetto salina sanguina soletta spinello tacchino tassello "
        "termina termino torino tossina valletta verdetto vetrina violino vitello volantino"
    )

    def bases(self, word: str) -> Iterator[str]:
        yield from super().bases(word)
        yield from (each for each in rewritten(word, "rsi>re rsi>rre") if self.dictionary.forms(each))

    def inflections(self, base: str, use: Use) -> Iterator[str]:
        yield from super().inflections(base, use)
        if self.is_verb(base):
            yield from rewritten(base, "re>rsi are>andosi ere>endosi ire>endosi")

    def is_form_of_noun(self, form: str, noun: str) -> bool:
        # The dictionary takes "porta" for the feminine of "porto", so only its plurals are of use.
        return form[:2] == noun[:2] and form.endswith("i")

    def is_feminine(self, feminine: str, noun: str, use: Use) -> bool:
        return Use.MIX in use and self.dictionary.zipf(feminine) > 0 and self.dictionary.is_rarer(feminine, noun, 0.5)

    def suffixed(self, noun: str) -> Iterator[str]:
        if noun[-1] not in "aeo":
            return
        for gender in "oa" if noun[-1] == "e" else noun[-1]:
            yield from with_suffixes(noun, {"c": "ch", "g": "gh"}, f"in{gender} ett{gender}")
            # The rarer suffixes count only where somebody has written the word.
            if noun not in self.dictionary.stressed_last:
                rarer = (f"{noun[:-1]}{each}{gender}" for each in ("ell", "ellin", "olin", "iolin", "icin", "ucci"))
                yield from filter(self.dictionary.zipf, rarer)
        irregular = "one>oncino ona>oncina one>oncina ane>agnolino o>acchiotto angelo>angioletto uomo>omino"
        yield from filter(self.dictionary.zipf, rewritten(noun, irregular))

    def plural_of_diminutive(self, small: str) -> str:
        return small[:-1].removesuffix("i") + ("i" if small[-1] == "o" else "e")

    def false_plurals(self, word: str) -> Iterator[str]:
        """Yields the words that differ from a singular as a plural would: "pesca" and "pesce"."""
        known = self.dictionary
        # "Sale" is listed as the plural of "sala". But it has a plural of its own, so its card means the salt.
        if word.endswith("e") and f"{word[:-1]}i" in known.forms(word) and not known.is_headword(word):
            yield f"{word[:-1]}a"
        if known.is_headword(word):
            for other in self.either_number(word) - {word}:
                is_singular = known.is_headword(other) or other[-1] in "ao"
                is_linked = word in known.lemmas(other) or other in known.lemmas(word)
                if other in known.common and is_singular and not is_linked:
                    yield other
