"""Which player a platform's user is."""

import hmac

from inktable.domain.engine.chance import Chance
from inktable.infra.runtime.keys import derive_key
from inktable.infra.runtime.settings import Settings
from inktable.protocol import limits
from inktable.protocol.refusal import invalid


class UserIds:
    def __init__(self, settings: Settings) -> None:
        self._key = derive_key(settings, "users")

    def player_id_of(self, user_id: str) -> str:
        """The player id is a keyed hash, so the user id itself is kept nowhere."""
        if not 1 <= len(user_id) <= limits.USER_ID_CHARS:
            raise invalid("user_id", f"be 1 to {limits.USER_ID_CHARS} characters", min=1, max=limits.USER_ID_CHARS)
        return Chance(hmac.digest(self._key, user_id.encode(), "sha256"), "player").new_id()
