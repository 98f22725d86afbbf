"""`inktable bots`. Each command imports its work only when it runs."""

from typing import Annotated

import typer

from inktable_cli.bots.evaluating import Sketches, evaluate
from inktable_cli.common.options import LOCAL_SERVER, Server

bots = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Bots that draw and guess.")
bots.command("eval")(evaluate)


@bots.command()
def join(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The room's join code.")],
    server: Server = LOCAL_SERVER,
    count: Annotated[int, typer.Option(min=1, max=16, metavar="N", help="How many bots.")] = 1,
    sketches: Sketches = None,
) -> None:
    """Have bots join a room from this machine, and play there until they are removed or stopped."""
    from inktable_cli.bots.joining import join_and_play
    from inktable_cli.common.signals import run_until_stopped

    run_until_stopped(join_and_play(server, code, count, sketches))
