"""The set's reports, takedowns and sanctions."""

from tests.compatibility.stored import VERSION
from tests.support.platform import call, mint
from tests.support.reports import close_report, report

BLOCKLIST = "# Words that are masked\ndarn\nson of a gun   # A phrase\n"


async def report_and_take_down(scene):
    """A drawing and a guess of the No Limite rematch, and a message in its room. One report stays open."""
    key, lives = scene.key, scene.party.lives
    game_id, room_id = lives[0].view.game_id, lives[0].room.id
    public = lives[0].view.public
    canvas = next(each for each in public.table.canvases if each.pen_seat == public.no_limite.lead_seat)
    guess = next(each for each in public.no_limite.guesses if each.text == "um rabisco")
    masked, rude = await lives[1].say("Darn, quase!"), await lives[1].say("Something rude")
    await lives[1].say("Something else")
    reporter = next(user for seat, user in enumerate(scene.users) if seat not in (public.no_limite.lead_seat, 1))

    drawing = {"drawing": {"game_id": game_id, "canvas_id": canvas.id}}
    upheld = await report(reporter, **drawing)
    still_open = await report(reporter, message={"room_id": room_id, "message_id": masked.id})
    for content in (
        drawing,
        {"guess": {"game_id": game_id, "guess_id": guess.id}},
        {"message": {"room_id": room_id, "message_id": rude.id}},
    ):
        await call(key, "TakeDown", content=content, reason="Offensive")
    await close_report(key, upheld, reason="Taken down")

    await scene.keep_game("withheld", game_id)
    scene.facts["withheld"] = {"canvas": canvas.id, "guess": guess.id}
    scene.facts["blocked"] = {"typed": "Darn, quase!", "shown": masked.text}
    for report_id in (upheld, still_open):
        scene.ask_at_end(key, "GetReport", report_id=report_id)
    scene.ask_at_end(reporter, "ListChat", room_id=room_id)


async def sanction(scene):
    """A mute for good, a ban for a day, a replaced name and revoked tokens, each for a user of its own."""
    users = {kind: f"{kind}-{VERSION}" for kind in ("muted", "suspended", "renamed", "revoked")}
    minted = {kind: await mint(scene.key, kind.title(), user_id) for kind, user_id in users.items()}
    await call(scene.key, "MutePlayer", user_id=users["muted"], reason="Spam")
    await call(scene.key, "BanPlayer", user_id=users["suspended"], duration_seconds=86_400, reason="Cheating")
    await call(scene.key, "RenamePlayer", user_id=users["renamed"], name="Player", reason="A rude name")
    await call(scene.key, "RevokeTokens", user_id=users["revoked"], reason="A lost phone")
    scene.facts["sanctions"] = users | {"revoked_token": minted["revoked"].token}
    for user_id in users.values():
        scene.ask_at_end(scene.key, "InspectPlayer", user_id=user_id)
