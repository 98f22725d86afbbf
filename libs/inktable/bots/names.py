"""What bots are called."""

NAMES = (
    "Doodle", "Smudge", "Crayon", "Scribble", "Pastel", "Sepia", "Indigo", "Pixel",
    "Nib", "Blot", "Chalk", "Ochre", "Stencil", "Graphite", "Tempera", "Cobalt",
)  # fmt: skip
