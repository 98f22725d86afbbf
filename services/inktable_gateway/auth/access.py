"""Who may make which call."""

from collections.abc import Mapping
from contextvars import ContextVar

from inktable.domain.engine.table import is_api_key
from inktable.infra.rpc.tokens import Claims, Tokens
from inktable.infra.runtime.keys import accepted_keys
from inktable.infra.runtime.settings import Settings
from inktable.infra.store.people import api_keys
from inktable.infra.store.store import Store
from inktable.internal.v1.keys_pb2 import ApiKey
from inktable.protocol.methods import Method
from inktable.protocol.refusal import Refusal
from inktable.protocol.scopes import Scope
from inktable.v1.player_pb2 import AUTHORITY_ORGANIZER, Actor

_OPEN = ("PlayerService/CreateGuest", "PlayerService/ExchangeIdToken", "ServerService/GetServerInfo")
_FOR_ANY_KEY = "PlatformService/GetKey"
# The services and single calls that refuse a player's token.
_FOR_KEYS_ONLY = {
    "PlatformService",
    "WebhookService",
    "ModerationService",
    "AuditService",
    "FeedService",
    "ReportService/ListReports",
    "ReportService/GetReport",
    "ReportService/CloseReport",
    "TournamentService/AddUsers",
}
# The scope that a key needs for a call, or for all of a service's calls. No key may make any other call.
_SCOPES = {
    "PlatformService/MintToken": Scope.players,
    "PlatformService/RevokeTokens": Scope.moderation,
    "PlayerService/CreateViewToken": Scope.games,
    "PlatformService/GetStats": Scope.games,
    "PlatformService/CreateGame": Scope.games,
    "PlatformService/ListLiveGames": Scope.games,
    "PlatformService/ListFinishedGames": Scope.games,
    "PlatformService/InspectGame": Scope.games,
    "PlatformService/EndGame": Scope.games,
    "PlatformService/BanPlayer": Scope.moderation,
    "PlatformService/UnbanPlayer": Scope.moderation,
    "PlatformService/ErasePlayer": Scope.moderation,
    "ModerationService": Scope.moderation,
    "ChatService/ListChat": Scope.moderation,
    "ScoreService/ListHistory": Scope.moderation,
    "ReportService/ListReports": Scope.moderation,
    "ReportService/GetReport": Scope.moderation,
    "ReportService/CloseReport": Scope.moderation,
    "GameService/GetGame": Scope.games,
    "GameService/ListEvents": Scope.games,
    "GameService/ListGallery": Scope.games,
    "GameService/ExportGame": Scope.games,
    "InkService/ListInk": Scope.games,
    "ReplayService": Scope.games,
    "RoomService/ListDecks": Scope.games,
    "RoomService/ImportDeck": Scope.games,
    "RoomService/PreviewDeck": Scope.games,
    "ScoreService/GetScoreboard": Scope.games,
    "ScoreService/ListLeaderboard": Scope.games,
    "TournamentService/CreateTournament": Scope.tournaments,
    "TournamentService/IssueOrganizerToken": Scope.tournaments,
    "TournamentService/GetTournament": Scope.tournaments,
    "TournamentService/AddEntrants": Scope.tournaments,
    "TournamentService/PreviewRoster": Scope.tournaments,
    "TournamentService/ManageTournament": Scope.tournaments,
    "TournamentService/ListLinks": Scope.tournaments,
    "TournamentService/ExportStandings": Scope.tournaments,
    "TournamentService/ExportTournament": Scope.tournaments,
    "TournamentService/AddUsers": Scope.tournaments,
    "SeasonService": Scope.tournaments,
    "BroadcastService": Scope.tournaments,
    "WebhookService": Scope.webhooks,
    "AuditService": Scope.audit,
    "FeedService": Scope.events,
}
# A second scope that opens a call.
_OR_SCOPES = {"PlatformService/RevokeTokens": Scope.players, "PlayerService/CreateViewToken": Scope.tournaments}

# Claims of the current call's token.
current_claims: ContextVar[Claims] = ContextVar("presented")
current_token: ContextVar[str] = ContextVar("token")
# The API key of the current call, if it was made with one.
current_key: ContextVar[ApiKey] = ContextVar("key")


class Access:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.tokens = Tokens(*accepted_keys(settings, "tokens"))
        self._settings, self._keys, self._revocations = settings, store.api_keys, store.revocations

    async def identify(self, method: Method, headers: Mapping[str, str]) -> Actor:
        """Authenticates a call, checks that the caller may make it, and returns the caller.

        An API key acts under its own id, as an organizer of everything.
        """
        call = _call_of(method)
        if call == "PlayerService/CreateGuest":
            self._check_guests_allowed()
        if not needs_token(method):
            return Actor()
        credential, scope = _bearer(headers), scope_of(method)
        if credential.startswith(api_keys.PREFIX):
            key = await self._keys.verify(credential)
            if scope_used(method, key) is None and call != _FOR_ANY_KEY:
                raise missing_scope(scope)
            current_key.set(key)
            return Actor(player_id=key.id, authority=AUTHORITY_ORGANIZER)
        claims = self.verify(credential)
        if claims.limits.view:
            await self.check_key_of(claims)
        if call == _FOR_ANY_KEY:
            raise Refusal("MISSING_SCOPE", "This call needs an API key.")
        if is_for_keys_only(method):
            raise missing_scope(scope)
        # A tournament's token is treated like a guest's, or one link would let anybody go on making tournaments.
        if call == "TournamentService/CreateTournament" and (claims.guest or claims.actor.tournament_id):
            self._check_guest_tournaments_allowed()
        current_claims.set(claims)
        current_token.set(credential)
        return claims.actor

    def verify(self, token: str) -> Claims:
        """Returns the claims of a player's token, or refuses it if it no longer works."""
        claims = self.tokens.read(token)
        self.check_not_revoked(claims)
        if claims.guest:
            self._check_guests_allowed()
        return claims

    def check_not_revoked(self, claims: Claims) -> None:
        try:
            self._revocations.check_token(claims.owner, claims.generation, claims.tournament_generation)
        except Refusal:
            if claims.limits.view:  # Its holder is not banned, and must not learn why somebody else is.
                raise _view_revoked() from None
            raise

    async def check_key_of(self, claims: Claims) -> None:
        """Refuses a view-only token whose maker is a key that has been revoked."""
        if is_api_key(claims.owner):
            key = await self._keys.get(claims.owner.player_id)
            if key is None or key.revoked_at_ms:
                raise _view_revoked()

    def _check_guests_allowed(self) -> None:
        if not self._settings.guests:
            raise Refusal("GUESTS_NOT_ALLOWED", "This server has no guests. Get a token from its platform.")

    def _check_guest_tournaments_allowed(self) -> None:
        if not (self._settings.guests and self._settings.guest_tournaments):
            raise Refusal("GUESTS_NOT_ALLOWED", "On this server only its platform and its users create tournaments.")


def scope_of(method: Method) -> Scope | None:
    """The scope that lets an API key make this call, if any does."""
    call = _call_of(method)
    return _SCOPES.get(call) or _SCOPES.get(call.partition("/")[0])


def scopes_of(method: Method) -> list[Scope]:
    """All the scopes of which any one opens this call."""
    return [scope for scope in (scope_of(method), _OR_SCOPES.get(_call_of(method))) if scope]


def needs_token(method: Method) -> bool:
    return _call_of(method) not in _OPEN


def is_for_keys_only(method: Method) -> bool:
    call = _call_of(method)
    return call in _FOR_KEYS_ONLY or call.partition("/")[0] in _FOR_KEYS_ONLY


def scope_used(method: Method, key: ApiKey) -> Scope | None:
    """The scope of this key's that lets it make the call, if any does."""
    return next((scope for scope in scopes_of(method) if scope in key.scopes), None)


def _call_of(method: Method) -> str:
    """The method's name in the tables above, such as "GameService/GetGame"."""
    return method.path.rpartition(".")[2]


def _bearer(headers: Mapping[str, str]) -> str:
    scheme, _, credential = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Refusal("UNAUTHENTICATED", "Send `authorization: Bearer <token>`. CreateGuest gives a token.")
    return credential.strip()


def _view_revoked() -> Refusal:
    return Refusal("TOKEN_REVOKED", "This view-only token has been revoked. Ask for a new one.")


def missing_scope(scope: Scope | None) -> Refusal:
    if scope is None:
        return Refusal("MISSING_SCOPE", "No API key may make this call. Use a player's token.")
    return Refusal("MISSING_SCOPE", f"This call needs an API key with the scope `{scope}`.", scope=scope)
