"""What a visitor does on Pictomania's screens."""

from playwright.async_api import expect


async def guess(guesser, name, word):
    await guesser.press(guesser.page.locator("button.pile", has_text=name))
    dialog = guesser.page.get_by_role("dialog")
    await guesser.press(dialog.get_by_role("button").filter(has=guesser.page.get_by_text(word, exact=True)))
    await guesser.press(dialog.get_by_role("button", name="Place card"))
    await expect(dialog).to_have_count(0)


async def end_round_early(player):
    """With a drawing still to guess, the app asks first."""
    await player.press("End my round")
    await player.press("End it anyway")


async def skip_to_scores(player):
    """The reveal also gets there on its own, so the button may be gone."""
    await player.page.locator(".reveal").wait_for()
    await player.page.locator(".reveal:has(.open-pile) .dock .button").evaluate_all(
        "(buttons) => buttons.forEach((button) => button.click())"
    )
    await player.page.locator(".tally").wait_for()
