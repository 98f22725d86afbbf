"""A table of several languages."""

import pytest
from playwright.async_api import expect

from tests.support.browser.visitor import PHONE, client_of

CUT_OFF_CHOICES = """(selects) => selects.flatMap((select) => {
  const style = getComputedStyle(select), pen = document.createElement("canvas").getContext("2d");
  pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const arrow = style.appearance === "none" ? 0 : 16;
  const room = select.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrow;
  return [...select.options].map((option) => option.text).filter((text) => pen.measureText(text).width > room);
})"""


async def enter(visitor, link, button):
    """Gives a name and presses a button, whatever the language of the field's label."""
    await visitor.page.goto(link)
    await visitor.page.get_by_role("textbox").first.fill(visitor.name)
    await visitor.press(button)
    await visitor.page.locator(".room").wait_for()


def on_card(visitor, title, name):
    return visitor.page.get_by_role("region", name=title).get_by_role("button", name=name)


async def test_the_host_gives_everyone_their_own_language_in_one_tap(server, visit, held):
    eva, gio = await visit("Eva", PHONE, locale="es-MX"), await visit("Gio", PHONE, locale="it-IT")
    await enter(eva, server.url, on_card(eva, "Pictomania", "Crear una sala"))
    await eva.sees("Las palabras están en español.")
    client = await held(await client_of(server, eva))
    (room,) = await client.my_rooms()
    await enter(gio, await eva.page.locator(".invite input").input_value(), gio.page.locator("form button.primary"))
    await gio.sees("Le parole sono in spagnolo. Qui non tutti giocano in questa lingua.")
    await eva.button("Dar a cada uno su idioma").wait_for()
    await eva.check("languages-differ")
    await eva.press("Dar a cada uno su idioma")
    await gio.sees("Ognuno legge le parole nella propria lingua.")

    await client.add_bot(room.id)
    live = await held(client.live(room.id))
    assert (live.room.settings.deck, live.room.own_deck) == (
        "pictomania-multilingual-sketchbook",
        "pictomania-multilingual",
    )
    await client.start_game(room.id)
    await live.wait_for(lambda: live.view.public.pictomania.lists)
    for visitor, language in ((eva, "es"), (gio, "it")):
        for listed in live.view.public.pictomania.lists:
            for word in next(each.words for each in listed.translations if each.language == language):
                await expect(visitor.page.locator("main")).to_contain_text(word)
        await visitor.check(f"lists-in-{language}")
    for visitor in (gio, eva):
        await (await held(await client_of(server, visitor))).leave_room(room.id)


async def test_an_italians_new_no_limite_room_has_the_italian_deck(server, visit):
    gio = await visit("Gio", PHONE, locale="it-IT")
    await enter(gio, server.url, on_card(gio, "No Limite", "Crea una stanza"))
    chosen = gio.page.locator(".settings-card option[value=no-limite-it]:checked")
    await expect(chosen).to_have_text("Italiano", ignore_case=True)
    await gio.sees("Le parole sono in italiano.")
    await gio.check("no-limite-in-italian")


@pytest.mark.parametrize("title", ["Pictomania", "No Limite"])
async def test_the_settings_show_whole_names_on_the_narrowest_phone(server, visit, title):
    bia = await visit("Bia", PHONE | {"viewport": {"width": 320, "height": 568}}, locale="pt-BR")
    await enter(bia, server.url, on_card(bia, title, "Criar sala"))
    await expect(bia.page.get_by_role("option", name="Português (Brasil): caderno")).to_have_count(1)
    await bia.page.locator(".settings-card").scroll_into_view_if_needed()
    await bia.check(f"settings-320-{title}")
    assert await bia.page.locator(".settings-card select").evaluate_all(CUT_OFF_CHOICES) == []
