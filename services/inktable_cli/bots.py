"""`inktable bots`. Each command imports its work only when it runs."""

import typer

bots = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Bots that draw and guess.")
