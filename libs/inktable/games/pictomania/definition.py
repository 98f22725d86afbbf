"""Pictomania as the rest of the server sees it."""

from inktable.domain.engine.definition import (
    DeckFormat,
    DemoLoad,
    DemoPreset,
    GameDefinition,
    PracticePreset,
    QuickMatchPreset,
    TableShape,
)
from inktable.games.pictomania import gallery, rules
from inktable.games.pictomania.setup import TOKENS
from inktable.v1.game_pb2 import GameSettings
from inktable.v1.pictomania_pb2 import PictomaniaSettings


def _demo(load: DemoLoad) -> DemoPreset:
    """Returns the demo's settings. A phase ends once everyone has moved, so the clocks only limit a stall."""
    settings = PictomaniaSettings(study_ms=10_000, draw_ms=20_000, reveal_ms=10_000)
    return DemoPreset(GameSettings(pictomania=settings), think_s=0.08)


PICTOMANIA = GameDefinition(
    title="Pictomania",
    rulesets=(rules.V1, rules.V2),
    tables=TableShape(
        side_counts=range(min(TOKENS), max(TOKENS) + 1),
        usual_sides=4,
        fit_sides=lambda settings, count: settings.pictomania.ClearField("tokens"),
    ),
    deck_format=DeckFormat.LISTS,
    default_deck="pictomania-en",
    check_bots=lambda settings: None,
    quick_match=QuickMatchPreset(
        fewest=3,
        most=6,
        in_teams=False,
        # The reveal is long enough to turn six piles over. It ends sooner when everyone is ready.
        settings=GameSettings(pictomania=PictomaniaSettings(reveal_ms=50_000)),
    ),
    practice=PracticePreset(side_size=1, settings=GameSettings(pictomania=PictomaniaSettings(draw_ms=30_000))),
    demo=_demo,
    gallery=gallery.drawings_of,
    # The reveal turns every hand and every guess face up.
    spent_secrets=lambda secrets: secrets,
)
