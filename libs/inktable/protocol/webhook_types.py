"""The types of event that a webhook can be sent."""

from inktable.protocol.scopes import Scope

GAME_ENDED = "game.ended"
GAME_AMENDED = "game.amended"
TOURNAMENT_FINISHED = "tournament.finished"
REPORT_CREATED = "report.created"

DEFAULT = (GAME_ENDED, GAME_AMENDED, TOURNAMENT_FINISHED)
# The types that a webhook gets only by naming them, each with the scope that this takes.
OPT_IN = {REPORT_CREATED: Scope.moderation}
ALL = (*DEFAULT, *OPT_IN)
