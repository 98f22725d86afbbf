"""Drawings of everyday things, and a recogniser that learns from them."""

from inktable.bots.sketches.quickdraw import SketchesError
from inktable.bots.sketches.sketchbook import Sketchbook
from inktable.bots.sketches.strokes import Stroke

__all__ = ["Sketchbook", "SketchesError", "Stroke"]
