"""Flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inktable.games.registry import GAMES

LOCAL_SERVER = "http://127.0.0.1:8080"

Server = Annotated[
    str, typer.Option(metavar="URL", envvar="INKTABLE_SERVER", help="The server's http:// or grpc:// URL.")
]
Token = Annotated[
    str, typer.Option("--token", metavar="TOKEN", envvar="INKTABLE_TOKEN", help="Your token. By default a new guest's.")
]
DataDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder for the log and the signing key.  [default: inktable-data]"),
]
NatsUrl = Annotated[str | None, typer.Option(metavar="URL", help="Use this NATS server, with JetStream.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

GameName = StrEnum("GameName", list(GAMES))  # type: ignore[misc]
DEFAULT_GAME = next(iter(GameName))
