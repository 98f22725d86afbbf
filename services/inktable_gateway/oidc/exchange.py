"""`ExchangeIdToken`: mints a token for the user whom an ID token names."""

from inktable.infra.rpc.handlers import Handler
from inktable.infra.rpc.user_ids import UserIds
from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.settings import Settings
from inktable.infra.runtime.tasks import Tasks
from inktable.infra.store.store import Store
from inktable.protocol import limits
from inktable.protocol.fields import as_one_line
from inktable.protocol.refusal import Refusal, unavailable
from inktable.v1.platform_pb2 import MintTokenRequest, MintTokenResponse
from inktable.v1.player_pb2 import Actor, ExchangeIdTokenRequest, ExchangeIdTokenResponse, Permissions
from inktable_gateway.oidc.id_tokens import IdClaims, IdTokens, bad_claim
from inktable_gateway.oidc.issuer_keys import IssuerKeys
from inktable_gateway.oidc.users import bare_user_id_of, name_in, user_id_of

# The key of the server's record that names the one issuer whose subjects may be user ids as they are.
_BARE_ISSUER = "bare-issuer"


async def id_token_exchange(settings: Settings, store: Store, mint_token: Handler, tasks: Tasks) -> Handler:
    """Returns the call's handler. `mint_token` is that of `MintToken`."""
    if (issuer := settings.oidc_issuer) is None:
        return _refuse
    if settings.oidc_bare_user_ids:
        first = await store.records("server").get(_BARE_ISSUER)
        if first is not None and first.data.decode() != issuer:
            raise StartupError(
                f"INKTABLE_OIDC_BARE_USER_IDS is only for {first.data.decode()}, whose players another issuer would "
                "take over; unset it"
            )
    return _Exchange(issuer, settings, store, mint_token, tasks).exchange_id_token


async def _refuse(caller: Actor, request: ExchangeIdTokenRequest) -> ExchangeIdTokenResponse:
    raise Refusal(
        "OIDC_OFF", "This server takes no ID tokens. It needs INKTABLE_OIDC_ISSUER and INKTABLE_OIDC_AUDIENCE."
    )


class _Exchange:
    def __init__(self, issuer: str, settings: Settings, store: Store, mint_token: Handler, tasks: Tasks) -> None:
        self._issuer, self._settings, self._store, self._mint_token = issuer, settings, store, mint_token
        keys = IssuerKeys(issuer, settings.oidc_jwks_url, tasks)
        self._id_tokens, self._user_ids = IdTokens(issuer, settings.oidc_audience.split(), keys), UserIds(settings)
        self._permissions = Permissions(**{name: True for name in settings.oidc_permissions.split() if name != "none"})
        self._bare_issuer: bytes | None = None

    async def exchange_id_token(self, caller: Actor, request: ExchangeIdTokenRequest) -> ExchangeIdTokenResponse:
        claims = await self._id_tokens.verify(request.id_token)
        user_id = await self._user_id_of(claims["sub"])
        player_id = self._user_ids.player_id_of(user_id)
        await self._check_not_revoked(player_id, claims)
        asked = MintTokenRequest(
            user_id=user_id,
            name=name_in(claims, self._settings.oidc_name_claims.split()) or await self._name_if_nameless(player_id),
            reference=self._reference_in(claims),
            lifetime_seconds=self._settings.oidc_token_lifetime_s,
            permissions=self._permissions,
        )
        minted = await self._mint_token(caller, asked)
        assert isinstance(minted, MintTokenResponse)
        # A token that was minted just after a revocation would outlive it.
        await self._check_not_revoked(player_id, claims)
        return ExchangeIdTokenResponse(
            player=minted.player, token=minted.token, expires_in_seconds=minted.expires_in_seconds, rights=minted.rights
        )

    async def _check_not_revoked(self, player_id: str, claims: IdClaims) -> None:
        """An ID token that was kept must not undo a revocation, or bring an erased name back."""
        if claims["iat"] < (await self._store.revocations.get(player_id)).revoked_at_ms // 1000:
            message = "The user's tokens were revoked after the ID token's `iat`. Get a new one."
            raise Refusal("TOKEN_REVOKED", message, claim="iat")

    async def _user_id_of(self, subject: str) -> str:
        if not self._settings.oidc_bare_user_ids:
            return user_id_of(self._issuer, subject)
        user_id = bare_user_id_of(subject)
        # The first valid token settles the issuer, so that a mistyped setting settles nothing.
        if self._bare_issuer is None:
            self._bare_issuer = await self._store.records("server").claim(_BARE_ISSUER, self._issuer.encode())
        if self._bare_issuer is None:
            raise unavailable("The store")
        if self._bare_issuer != self._issuer.encode():
            raise bad_claim("iss", "is not the issuer that first used INKTABLE_OIDC_BARE_USER_IDS")
        return user_id

    async def _name_if_nameless(self, player_id: str) -> str:
        """An empty name keeps the one that the player has."""
        known = await self._store.players.find(player_id)
        return "" if known is not None and known.name else f"Player {player_id[:4].upper()}"

    def _reference_in(self, claims: IdClaims) -> str | None:
        """None keeps the player's reference. One that does not fit is left out, since a part could be another's."""
        value = claims.get(claim) if (claim := self._settings.oidc_reference_claim) else None
        text = str(value) if type(value) in (str, int) else ""
        return text if text and text == as_one_line(text, limits.REFERENCE_CHARS) else None
