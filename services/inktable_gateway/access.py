"""Who may make which call."""

from collections.abc import Mapping

from inktable.api.methods import Method
from inktable.api.tokens import Tokens
from inktable.refusal import Refusal
from inktable.scopes import Scope
from inktable.store import api_keys
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor

_OPEN = ("PlayerService/CreateGuest", "ServerService/GetServerInfo")
_FOR_KEYS_ONLY = ("PlatformService", "WebhookService")
# The scope that a key needs for a call, or for all of a service's calls. No key may make any other call.
_SCOPES = {
    "GameService/GetGame": Scope.games,
    "GameService/ListEvents": Scope.games,
    "GameService/ExportGame": Scope.games,
    "InkService/ListInk": Scope.games,
    "ReplayService": Scope.games,
    "RoomService/ListDecks": Scope.games,
    "ScoreService/GetScoreboard": Scope.games,
    "ScoreService/ListLeaderboard": Scope.games,
    "TournamentService/CreateTournament": Scope.tournaments,
    "TournamentService/GetTournament": Scope.tournaments,
    "TournamentService/AddEntrants": Scope.tournaments,
    "TournamentService/ManageTournament": Scope.tournaments,
    "TournamentService/ListLinks": Scope.tournaments,
    "TournamentService/ExportStandings": Scope.tournaments,
    "TournamentService/ExportTournament": Scope.tournaments,
    "WebhookService": Scope.webhooks,
}


class Access:
    def __init__(self, tokens: Tokens, keys: api_keys.ApiKeys) -> None:
        self._tokens, self._keys = tokens, keys

    async def identify(self, method: Method, headers: Mapping[str, str]) -> Actor:
        """A key acts, under its own id, as an organizer of everything."""
        service = method.service.rpartition(".")[2]
        call = f"{service}/{method.name}"
        if call in _OPEN:
            return Actor()
        credential, scope = _bearer(headers), _SCOPES.get(call) or _SCOPES.get(service)
        if credential.startswith(api_keys.PREFIX):
            key = await self._keys.verify(credential)
            if scope not in key.scopes:
                raise _missing(scope)
            return Actor(player_id=key.id, authority=AUTHORITY_ORGANIZER)
        player = self._tokens.verify(credential)
        if service in _FOR_KEYS_ONLY:
            raise _missing(scope)
        return player


def _bearer(headers: Mapping[str, str]) -> str:
    scheme, _, credential = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Refusal("UNAUTHENTICATED", "Send `authorization: Bearer <token>`. CreateGuest gives a token.")
    return credential.strip()


def _missing(scope: Scope | None) -> Refusal:
    if scope is None:
        return Refusal("MISSING_SCOPE", "No API key may make this call. Use a player's token.")
    return Refusal("MISSING_SCOPE", f"This call needs an API key with the scope `{scope}`.", scope=scope)
