"""`inktable tournament`: its commands, in the order of its help. Each imports its work only when it runs."""

import typer

from inktable_cli.tournament import event_commands, people_commands, round_commands, ruling_commands

tournament = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Run a tournament. People and teams are given by name."
)
for command in (
    event_commands.plan,
    event_commands.create,
    people_commands.add,
    people_commands.add_users,
    people_commands.links,
    event_commands.show,
    people_commands.check_in,
    people_commands.withdraw,
    people_commands.remove,
    people_commands.rename,
    people_commands.set_club,
    people_commands.substitute,
    people_commands.set_team,
    people_commands.reissue,
    people_commands.add_arbiter,
    people_commands.revoke_arbiter,
    event_commands.set_length,
    event_commands.broadcast,
    event_commands.set_words,
    round_commands.seat,
    round_commands.move,
    round_commands.swap,
    round_commands.start,
    round_commands.cancel_call,
    round_commands.end_wait,
    event_commands.export,
):
    tournament.command()(command)

rule = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Make a ruling, on record with its reason.")
for command in (
    ruling_commands.adjust,
    ruling_commands.forfeit,
    ruling_commands.void,
    ruling_commands.replay,
    ruling_commands.disqualify,
    ruling_commands.lift,
):
    rule.command()(command)
tournament.add_typer(rule, name="rule")
