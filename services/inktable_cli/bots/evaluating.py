"""`inktable bots eval`. It imports its work only when it runs."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inktable.infra.runtime.errors import StartupError

Sketches = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also learn from this folder of Quick, Draw! files.", readable=False)
]


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Quick, Draw! files to test on.", readable=False)],
    sketches: Sketches = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed that picks the wrong words to choose among.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Report how often the bots recognise people's drawings, among 7 words and among 42."""
    from inktable.bots.sketches import Sketchbook, SketchesError, evaluation

    try:
        found = evaluation.evaluate(Sketchbook.load(sketches), folder, seed)
    except SketchesError as error:
        raise StartupError(str(error)) from None
    if as_json:
        print(json.dumps(asdict(found)))
        return
    print(f"accuracy     {found.accuracy:.3f} among 7 words (chance is {1 / 7:.3f})")
    print(f"accuracy_42  {found.accuracy_42:.3f} among 42 words (chance is {1 / 42:.3f})")
    print(f"drawings     {found.drawings:,}, of {found.words:,} of the sketchbook's {found.sketchbook_words:,} words")
    print(f"skipped      {found.skipped:,}, whose word is not in the sketchbook")
    print(f"a look       {found.look_ms_median} ms of CPU at the median, {found.look_ms_p99} at the 99th percentile")
