"""`inktable bots`. Each command imports its work only when it runs."""

import typer

from inktable_cli.bots_eval import evaluate

bots = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Bots that draw and guess.")
bots.command("eval")(evaluate)
