"""The types of event that the feed holds, and that a webhook can be sent."""

from inktable.protocol.scopes import Scope

GAME_STARTED = "game.started"
GAME_ROUND_SCORED = "game.round_scored"
GAME_ENDED = "game.ended"
GAME_AMENDED = "game.amended"
PLAYER_JOINED = "player.joined"
PLAYER_LEFT = "player.left"
ROOM_CLOSED = "room.closed"
TOURNAMENT_ROUND_STARTED = "tournament.round_started"
TOURNAMENT_ROUND_ENDED = "tournament.round_ended"
TOURNAMENT_FINISHED = "tournament.finished"
REPORT_CREATED = "report.created"
REPORT_CLOSED = "report.closed"

# What a webhook gets unless it names its types.
DEFAULT = (GAME_ENDED, GAME_AMENDED, TOURNAMENT_FINISHED)
# The types that reach a webhook by way of the feed, which takes the scope `events`.
FROM_FEED = (
    GAME_STARTED,
    GAME_ROUND_SCORED,
    PLAYER_JOINED,
    PLAYER_LEFT,
    ROOM_CLOSED,
    TOURNAMENT_ROUND_STARTED,
    TOURNAMENT_ROUND_ENDED,
    REPORT_CLOSED,
)
# These take the scope `moderation`, wherever they are read.
REPORTS = (REPORT_CREATED, REPORT_CLOSED)
# Stored data depends on this order, so a new type goes last.
ALL = (*DEFAULT, REPORT_CREATED, *FROM_FEED)
# What a key needs besides `webhooks` to create a webhook for any of these types.
SCOPES = {Scope.events: FROM_FEED, Scope.moderation: REPORTS}
