"""Reads an animation's frames."""

import io

from PIL import Image, ImageSequence

RED, BLUE = 0xE03131, 0x1C7ED6


def frames_of(data):
    """Each frame as a viewer shows it, with its time in `info["duration"]`."""
    gif = Image.open(io.BytesIO(data))
    assert (gif.format, gif.info["loop"]) == ("GIF", 0)
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]


def amount(frame, colour):
    """How many pixels have about this colour."""
    wanted = colour.to_bytes(3)
    return sum(
        count
        for count, own in frame.getcolors(1 << 20)
        if all(abs(a - b) < 12 for a, b in zip(own, wanted, strict=True))
    )
