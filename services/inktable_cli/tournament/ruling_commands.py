"""The commands that make rulings, under `inktable tournament rule`."""

from typing import Annotated

import typer

from inktable_cli.common.options import LOCAL_SERVER, Server, Token
from inktable_cli.tournament.options import Id, Table, organizer_of

Round = Annotated[int, typer.Option("--round", min=1, max=9999, metavar="N")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="The ruling's reason, which everyone can read.")]


def adjust(
    tournament_id: Id,
    name: str,
    round_number: Round,
    points: Annotated[
        int, typer.Option(min=-9999, max=9999, metavar="N", help="Points to add, or if negative to take away.")
    ],
    reason: Reason,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Change someone's score in a finished game."""
    organizer_of(server, token, tournament_id).rule_on_side(reason, "adjust", name, round_number, points=points)


def forfeit(
    tournament_id: Id, name: str, round_number: Round, reason: Reason, server: Server = LOCAL_SERVER, token: Token = ""
) -> None:
    """Make someone lose their game of a round."""
    organizer_of(server, token, tournament_id).rule_on_side(reason, "forfeit", name, round_number)


def void(
    tournament_id: Id,
    round_number: Round,
    table: Table,
    reason: Reason,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Make a game count for nobody."""
    organizer_of(server, token, tournament_id).rule(reason, void_game={"round": round_number, "table": table})


def replay(
    tournament_id: Id,
    round_number: Round,
    reason: Reason,
    table: Annotated[int | None, typer.Option(min=1, max=9999, metavar="N")] = None,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Have a table play a new game in place of its last. With no table, take back a round with no results."""
    decision = {"replay_game": {"round": round_number, "table": table}} if table else {"replay_round": round_number}
    organizer_of(server, token, tournament_id).rule(reason, **decision)


def disqualify(tournament_id: Id, name: str, reason: Reason, server: Server = LOCAL_SERVER, token: Token = "") -> None:
    """Make someone forfeit all their games, and leave them unranked."""
    organizer_of(server, token, tournament_id).disqualify(reason, name)


def lift(
    tournament_id: Id,
    ruling: Annotated[int, typer.Argument(min=1, max=9999, help="Its number, from `show`.")],
    reason: Reason,
    play_again: Annotated[
        bool, typer.Option("--replay", help="Also play again the game that it took someone out of, or abandoned.")
    ] = False,
    server: Server = LOCAL_SERVER,
    token: Token = "",
) -> None:
    """Stop an earlier ruling from counting. That does not put anyone back into a game, or resume an abandoned one."""
    organizer_of(server, token, tournament_id).lift(reason, ruling, play_again=play_again)
