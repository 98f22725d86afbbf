"""The preview of word lists and rosters, and what rooms and tournaments do with a list."""

import re

from playwright.async_api import expect

from inktable.v1.tournament_state_pb2 import TournamentSettings
from tests.support.browser.visitor import PHONE, client_of
from tests.support.no_limite import made_up_word
from tests.support.tables import no_limite_room, pictomania_room

WORDS = [made_up_word(number) for number in range(120)]
# Gives the kept list a name that the server does not know, as if the server had lost it.
_RENAME_KEPT = """async (name) => {
    const [list] = JSON.parse(localStorage["inktable-word-lists"]);
    localStorage["inktable-word-lists"] = JSON.stringify([{ ...list, name }]);
    const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
    const database = await done(indexedDB.open("inktable-word-lists"));
    const files = database.transaction("files", "readwrite").objectStore("files");
    await done(files.put(await done(files.get(list.name)), name));
    await new Promise((resolve) => { files.transaction.oncomplete = resolve; });
}"""


async def upload(visitor, name, data):
    await visitor.page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": data}
    )


async def counts(visitor, text):
    await expect(visitor.page.locator(".preview-footer [role=status]")).to_have_text(text)


def menu_of(visitor):
    return visitor.page.get_by_role("combobox", name="Words", exact=True)


async def plays(visitor, label):
    await expect(menu_of(visitor).locator("option:checked")).to_contain_text(label)


async def test_a_host_corrects_a_list_which_then_stays_in_the_room_and_in_the_browser(server, visit):
    ana, bia = await visit("Ana", PHONE), await visit("Bia")
    link = await ana.create_room(server.url, "No Limite")
    await ana.press("Use your own words")
    await ana.page.get_by_label("Paste 30").fill("kite")
    await ana.page.get_by_label("Paste 30").hover()
    await ana.page.mouse.down()
    await ana.page.mouse.move(1, 1)  # A selection that ends outside the dialog does not close it.
    await ana.page.mouse.up()
    await ana.press("Preview")
    await ana.sees("The list is too short: it needs 30 and has 1.")
    await expect(ana.button("Use them")).to_be_disabled()
    await ana.press(ana.button("Close").last)

    rows = ["Palavra;Pontos", *(f"{word}ção;2" for word in WORDS[:70]), f"{'x' * 150};1"]
    await upload(ana, "lista.csv", "\r\n".join(rows).encode("cp1252"))
    await expect(ana.page.get_by_label("Row 2, column 1")).to_have_value(f"{WORDS[0]}ção")
    await expect(ana.button("Use them")).to_be_disabled()
    await ana.press("1 to fix")
    await ana.sees("characters. Shorten it.")
    await ana.check("preview-blocked")
    await ana.press("Leave it out")
    await expect(ana.button("Bring back row 72")).to_be_focused()
    await ana.page.get_by_label("Row 71, column 1").fill("pipa")
    await ana.page.keyboard.press("ArrowUp")
    await ana.page.keyboard.press("Shift+Tab")
    await ana.page.keyboard.press("Enter")
    await counts(ana, "69 words")
    await ana.page.get_by_label("Language (a guess)").select_option("it")
    await expect(ana.page.get_by_label("Words’ language")).to_have_value("it")
    await plays(ana, "English")
    await ana.press("Use them")
    await plays(ana, "lista.csv (69 words, Italian)")

    await bia.join(link)
    await menu_of(ana).select_option("no-limite-en")
    await plays(bia, "English")
    async with await client_of(server, ana) as client:
        await client.leave_room((await client.join_room(link.rpartition("/")[2])).id)
    await bia.page.reload()
    await menu_of(bia).select_option(label="The host’s own (69 words, Italian)")
    await bia.sees("The words are in Italian.")
    name = await menu_of(bia).input_value()

    await ana.page.evaluate(_RENAME_KEPT, "sha256:" + "0" * 64)
    await ana.create_room(server.url, "No Limite")
    await menu_of(ana).select_option(label="lista.csv (69 words, Italian)")
    await expect(menu_of(ana)).to_have_value(name)
    await ana.press("Use your own words")
    await ana.button("Forget lista.csv").wait_for()
    await ana.check("own-words")
    await ana.press("Forget lista.csv")
    await expect(ana.button("Forget lista.csv")).to_have_count(0)
    await ana.press("Close")
    await plays(ana, "The host’s own")


async def test_a_roster_is_previewed_and_refusals_are_worded_in_the_arbiters_language(server, guest, visit):
    desk = await (await guest()).create_tournament(TournamentSettings(title="Cup", room=pictomania_room()))
    olga = await visit("Olga", PHONE, "pt-BR")
    await olga.page.goto(f"{server.url}/#/t/{desk.id}/{desk.client.token}")
    long_name = "Maria Aparecida dos Santos Vasconcelos"
    await upload(olga, "nomes.csv", f"Nome,Origem\nLia Prado,Recife\n{long_name},Natal\nRui,Olinda".encode())
    await olga.sees(f"“{long_name}” é longo")
    await olga.page.get_by_label("Coluna Origem").select_option(label="Clube")
    await olga.press("Tirar a linha 4")
    await counts(olga, "2 pessoas")
    await olga.check("preview-roster")
    assert not (await desk.get()).entrants
    await olga.press("Inscrever")
    await olga.sees("2 inscrições feitas.")
    assert [entrant.club for entrant in (await desk.get()).entrants] == ["Recife", "Natal"]

    await olga.press(olga.page.locator(".next-step .primary"))
    await expect(olga.page.locator(".next-step [role=alert]")).to_have_text(
        "Faltam participantes: uma rodada precisa de 3, e há 2."
    )
    await olga.press(olga.page.get_by_role("button", name=re.compile("Maria")))
    await olga.sees(long_name)


async def test_a_tournament_is_created_with_a_list_and_given_another(server, guest, visit):
    olga, reader = await visit("Olga", PHONE), await guest()
    await olga.page.goto(f"{server.url}/#/t")
    await olga.page.get_by_label("Title").fill("Cup")
    await olga.page.get_by_role("combobox", name="Game", exact=True).select_option("noLimite")
    await olga.page.get_by_text("More options").click()

    async def choose(name, words):
        await olga.press("Use your own words")
        await upload(olga, name, "\n".join(words).encode())
        await olga.press("Use them")
        await plays(olga, f"{name} ({len(words)} words")
        await expect(olga.page.locator("dialog")).to_have_count(0)

    await choose("first.txt", WORDS[:40])
    await olga.page.get_by_label("Your name").fill("Olga")
    await olga.check("tournament-create-words")
    await olga.press("Create the tournament")
    await olga.sees("First, add the entrants")
    cup = reader.tournament(olga.page.url.rpartition("/")[2])
    assert (await cup.get()).settings.own_deck.word_count == 40

    await olga.press(olga.page.get_by_role("link", name="Setup", exact=True).first)
    await plays(olga, "first.txt")
    await choose("second.txt", WORDS[40:])
    await olga.check("tournament-setup-words")
    assert (await cup.get()).settings.own_deck.word_count == 80


async def test_plain_words_are_shown_without_a_category(guest, seated):
    settings = no_limite_room()
    settings.deck = (await (await guest()).import_deck(None, "\n".join(WORDS).encode(), game="no-limite")).deck.name
    _, lia = await seated(settings, ["Ana", "Bia", "Caio"], PHONE)
    await expect(lia.page.locator(".word-card header")).to_have_text(["+2"] * 3)
    await lia.photograph("plain-cards")
