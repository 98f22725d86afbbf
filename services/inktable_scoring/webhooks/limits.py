"""The limits that `docs/integrate/webhooks.md` states."""

WEBHOOKS = 16
URL_CHARS = 2_000
LOOK_UP_S = 5.0
# The limit on one try, from looking the name up to the end of the answer's headers.
TRY_S = 10.0
# The wait doubles after each failure.
FIRST_WAIT_MS = 1_000
LONGEST_WAIT_MS = 600_000
# The longest `Retry-After` that is honoured in full, and the pause after a sign of overload that names none.
LONGEST_PAUSE_MS = 3_600_000
OVERLOAD_PAUSE_MS = 1_000
GIVE_UP_AFTER_MS = 72 * 3_600_000
# Once this many events await a retry, a webhook's newer events wait untried.
RETRYING = 100
# How many given-up events a webhook keeps, so that they can be retried.
GIVEN_UP_KEPT = 500
FAILURE_PAGE_SIZE = 50
# The length of a lease: how long a replica that falls silent keeps a webhook from the others.
HOLD_MS = 3_000
