"""Every limit that a client can meet. `docs/integrate/limits.md` lists them."""

REQUEST_BYTES = 256 * 1024
# An oversized request up to this size is read, and refused with TOO_LARGE. The transport cuts off a larger one.
TRANSPORT_BYTES = 8 * 1024 * 1024
REQUEST_ID_CHARS = 64
# A longer `traceparent` or `tracestate` is ignored.
TRACE_CONTEXT_CHARS = 512
RECEIPTS_PER_ACTOR = 128
ACTORS_PER_LOG = 512
NAME_CHARS = 32
SAME_DEVICE_PLAYERS = 32
USER_ID_CHARS = 256
REFERENCE_CHARS = 256
METADATA_ENTRIES = 16
METADATA_KEY_CHARS = 64
METADATA_VALUE_CHARS = 512
REASON_CHARS = 500
AUDIT_READ_S = 600
SANCTION_S = 3653 * 24 * 3600
TOKEN_LIFETIME_S = 30 * 24 * 3600
TOURNAMENT_TOKEN_LIFETIME_S = 365 * 24 * 3600
# A tournament or a shared link must be able to outlast the short token that made it, and does so by at most this.
DERIVED_TOKEN_LIFETIME_S = 24 * 3600
ROOM_VIEW_LIFETIME_S = 24 * 3600
EXPIRY_NOTICE_S = 60
PAGE_SIZE = 200
ROOM_PAGE_SIZE = 20
GAME_PAGE_SIZE = 50
PLAYER_PAGE_SIZE = 50
GAME_PAGE_BYTES = 1024 * 1024
INK_PAGE_BYTES = 256 * 1024
FRAME_PAGE_BYTES = 512 * 1024
FRAME_PAGE_S = 0.25
# A page of a gallery ends with the round in which it reaches this many versions.
GALLERY_PAGE_VERSIONS = 500
GALLERY_GUESSES = 5
EXPORT_PAGE_CHARS = 512 * 1024

ID_TOKEN_CHARS = 16_384
ID_TOKEN_LEEWAY_S = 60
# With a digest of a long `sub`, an issuer still fits in a user id.
ISSUER_CHARS = 190
SUBJECT_CHARS = 255
ISSUER_KEYS = 100
ISSUER_ANSWER_BYTES = 256 * 1024
ISSUER_FETCH_S = 5
ISSUER_FETCH_GAP_S = 3
ISSUER_KEYS_REFRESH_S = 300
ISSUER_KEYS_KEPT_S = 24 * 3600

PLAYERS_PER_ROOM = 64
SPECTATORS_PER_ROOM = 256
REMOVED_PER_ROOM = 256
EVENING_SCORES = 128
WATCHERS_WAIT_MS = 60_000
FORMER_CODES_PER_ROOM = 16
IMPORTED_DECKS_PER_ROOM = 8
HOST_LOAN_MS = 1_800_000
# How many dealt words a room remembers, which is more than the largest deck has. A list counts once a language.
DEALT_PER_ROOM = 65_536
LANGUAGES_PER_DECK = 8
EMPTY_ROOM_MS = 3_600_000
IDLE_ROOM_MS = 24 * 3_600_000

# These three are part of the table's rules, so a new value needs a new `table_version`.
HOLDS_PER_GAME_MS = 600_000
PLAYER_FINISH_AFTER_MS = 30_000
SEAT_PASSES_PER_GAME = 20

PRACTICE_OPPONENTS = 11
PRACTICE_GAMES = 500
PRACTICE_GAMES_PER_PLAYER = 100
# A practice room closes this long after its player is away, after its game has ended, or after its latest change.
DESERTED_PRACTICE_MS = 5_000
FINISHED_PRACTICE_MS = 60_000
IDLE_PRACTICE_MS = 3_600_000

ENTRANTS_PER_TOURNAMENT = 1024
ARBITERS_PER_TOURNAMENT = 64
ROUNDS_PER_TOURNAMENT = 32
RULINGS_PER_TOURNAMENT = 1000
REMOVALS_PER_TOURNAMENT = 1024
GAMES_PER_TABLE = 8
TEAM_SIZE = 16
TITLE_CHARS = 80
SCORE_ADJUSTMENT = 1000
HIGHEST_SEED = 1_000_000
IDLE_TOURNAMENT_MS = 90 * 24 * 3_600_000
TOURNAMENT_MERGED_S = 10
# How many `Attend` calls a gateway passes on at once for one tournament, and for how long it holds one.
ATTENDS_AT_ONCE = 32
ATTEND_WAIT_S = 9

TOURNAMENTS_PER_SEASON = 64
ENTRANTS_PER_SEASON = 8192
MATCHES_PER_SEASON = 4096
RANK_POINTS_LISTED = 64
HIGHEST_RANK_POINTS = 1000

UPLOAD_PART_BYTES = 128 * 1024
UPLOAD_PARTS = 128
UPLOAD_KEPT_S = 3600
PREVIEW_ROWS = 200
PREVIEW_PAGE_BYTES = 128 * 1024
PREVIEW_CELL_CHARS = 200
PREVIEW_EDITS = 1000
FULL_NAME_CHARS = 120
CLUB_CHARS = 80

CHAT_CHARS = 500
CHAT_KEPT_PER_ROOM = 200
BLOCKLIST_BYTES = 1024 * 1024
BLOCKLIST_ENTRIES = 20_000
BLOCKLIST_ENTRY_CHARS = 80
TAKEDOWNS_PER_GAME = 10_000
GUESS_CHARS = 80
# This budget is split evenly over a game's seats. A guess costs its text in UTF-8 plus `GUESS_OVERHEAD_BYTES`.
GUESS_BYTES_PER_ROUND = 256 * 1024
GUESS_OVERHEAD_BYTES = 16
PUBLIC_GUESSES_PER_VIEW = 64
PRIVATE_GUESSES_PER_VIEW = 12
RULINGS_PER_ROUND = 12
RULING_REASON_CHARS = 200

# A report takes one place, and one more for each `EVIDENCE_BYTES_PER_PLACE` of its evidence.
EVIDENCE_BYTES_PER_PLACE = 32 * 1024
EVIDENCE_BYTES = 960 * 1024
EVIDENCE_MESSAGES = 20
QUEUE_PLACES = 10_000
QUEUE_PLACES_PER_REPORTER = 50
QUEUE_PLACES_PER_ADDRESS = 200
# Once this many places are taken, a reporter or an address may hold only a few, so that a flood leaves room for others.
CROWDED_QUEUE_PLACES = 5_000
CROWDED_QUEUE_PLACES_EACH = 2
# The last places are only for those whom no address limit applies to, such as a platform's users.
RESERVED_QUEUE_PLACES = 1_000
CLOSED_REPORT_PLACES = 30_000
REPORT_PAGE_SIZE = 50

CANVAS_WIDTH = 4096
CANVAS_HEIGHT = 3072
STROKE_WIDTH = 512
POINTS_PER_CHUNK = 512
CHUNKS_PER_REQUEST = 256
CHUNKS_PER_CANVAS = 12_000
POINTS_PER_CANVAS = 60_000
# In pixels, for a canvas as a picture.
PICTURE_WIDTH = 4096
UNSTORED_INK_BYTES_PER_GAME = 4 * 1024 * 1024

QUEUED_COMMANDS_PER_LOG = 256
REQUESTS_IN_FLIGHT_PER_CONNECTION = 64
UNSENT_MESSAGES_PER_CONNECTION = 2048
UNSENT_BYTES_PER_CONNECTION = 16 * 1024 * 1024
UNREAD_S = 30
HELLO_WAIT_S = 5.0
# A NATS message holds 1 MiB, which must also cover the log entry's timer summary and headers.
COMMIT_BYTES = 960 * 1024

# The feed of events. A key's streams and calls in progress are counted together, at each gateway.
FEED_READS_PER_KEY = 16
FEED_WAIT_MS = 5_000
FEED_PAGE_BYTES = 256 * 1024
# A stream with no events to send sends an empty message this often, and checks its key each time.
FEED_HEARTBEAT_MS = 2_000

# Each player's rate limits, as a burst and a refill per second. An ink chunk costs its points plus `INK_CHUNK_COST`.
MOVES_BURST = 600
MOVES_PER_S = 60
CHAT_BURST = 30
CHAT_PER_S = 2
NAME_CHANGES_BURST = 6
NAME_CHANGE_EVERY_S = 30
REPORTS_BURST = 20
REPORTS_PER_S = 0.1
INK_BURST = 200_000
INK_PER_S = 5_000
INK_CHUNK_COST = 10
SOCKETS_PER_PLAYER = 32
NEW_TOKENS_BURST = 60
NEW_TOKENS_PER_S = 1
# These are shared by all the view-only tokens that one player or key has made for one thing.
VIEW_CALLS_BURST = 1_200
VIEW_CALLS_PER_S = 200
SOCKETS_PER_VIEW = 256
FOLLOWERS_PER_VIEW = 1_024

BROADCAST_GAMES_PER_CALL = 16
BROADCAST_INK_BYTES = 96 * 1024
# A gateway spaces its viewers' calls to get about this many a second, and reads at most this many games for them.
BROADCAST_CALLS_PER_S = 100
BROADCAST_READS_PER_S = 50

# The defaults of the settings with these names. For a rate limit, the number is both the burst and the refill over each
# `ADDRESS_WINDOW_S`.
SOCKETS_PER_ADDRESS = 256
TOURNAMENT_SOCKETS_PER_ADDRESS = 2_500
GUESTS_PER_ADDRESS = 300
ID_TOKENS_PER_ADDRESS = 1_200
ROOMS_PER_ADDRESS = 240
TOURNAMENTS_PER_ADDRESS = 20
UPLOADS_PER_ADDRESS = 120
REPORTS_PER_ADDRESS = 200
WRONG_CODES_PER_ADDRESS = 200
COSTLY_CALLS_PER_ADDRESS = 6_000
MAX_LIVE_GAMES = 5_000
SHED_AFTER_MS = 1_000

ADDRESS_WINDOW_S = 600
IPV6_PREFIX_BITS = 64
NEW_SOCKETS_PER_ADDRESS = 1_024
COSTLY_CALLS_AT_ONCE = 16
PARTS_COUNTED_AS_UPLOAD = 8
LATE_SECONDS_TO_SHED = 10
# A gateway is busy from this share of a core, if this many games are in play.
BUSY_SHARE = 0.75
GAMES_IN_PLAY_TO_SHED = 20
# Until its players draw, and for at most this long, a new game counts as this share of a core: about what a table takes
# at which everyone draws. A room with fewer members counts in proportion.
STARTING_GAME_S = 30
STARTING_GAME_SHARE = 0.005
STARTING_GAME_MEMBERS = 6
# How many players or addresses a gateway tracks for each rate limit.
METERED_KEYS = 50_000

# What an operator may give to embed and brand the web app.
EMBED_ORIGINS = 32
BRAND_NAME_CHARS = 40
BRAND_LOGO_BYTES = 256 * 1024

# The range of every setting that times a phase.
SHORTEST_PHASE_MS = 50
LONGEST_PHASE_MS = 900_000
