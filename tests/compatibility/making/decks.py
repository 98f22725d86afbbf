"""The set's deck files: one that `deck import` wrote, and one of several languages."""

import csv
import shutil

from inktable.formats.decks.catalog import shipped_file

MULTILINGUAL = "pictomania-multilingual-sketchbook"
_ODD_WORDS = [
    ("C#", "mix", 3, "C sharp"),
    ("pão de queijo", "object", 1, "pãozinho"),
    ("ou isto | ou aquilo", "mix", 2, ""),
]
_VERBS = """beber chorar dançar chutar falar pintar empurrar puxar correr nadar pular cantar dormir comer escrever abrir
cozinhar pescar voar varrer lavar cortar gritar subir andar cavar remar plantar beijar costurar"""
# Each verb's gerund, which the judge knows only from the lexicon.
FORMS = {verb: f"{verb[:-1]}ndo" for verb in _VERBS.split()}


async def write_decks(scene):
    rows = [*_ODD_WORDS, *((verb, ("action", "object", "mix")[n % 3], 2, "") for n, verb in enumerate(FORMS))]
    with (words := scene.scratch / "words.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("word", "category", "points", "synonyms"), *rows])
    await scene.run("deck", "import", words, "--language", "pt-BR", "--out", scene.out / "imported.deck")
    scene.facts["words"] = [[text, pile, points, [also] if also else []] for text, pile, points, also in rows]

    shutil.copyfile(shipped_file(MULTILINGUAL), scene.out / "multilingual.deck")
    scene.facts["multilingual"] = {"deck": MULTILINGUAL, "languages": ["en", "pt-BR", "it", "es"]}
