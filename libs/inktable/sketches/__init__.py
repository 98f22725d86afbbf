"""Drawings of everyday things, and a recogniser that learns from them."""

from inktable.sketches.quickdraw import SketchesError
from inktable.sketches.sketchbook import Sketchbook
from inktable.sketches.strokes import Stroke

__all__ = ["Sketchbook", "SketchesError", "Stroke"]
