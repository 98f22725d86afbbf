"""The server's settings. Each is also an `INKTABLE_*` variable; `docs/operate/server.md` describes them."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from unicodedata import category

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    HttpUrl,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from inktable.infra.runtime.errors import StartupError
from inktable.infra.runtime.urls import is_secure_url
from inktable.protocol import limits
from inktable.v1.player_pb2 import Permissions

ENV_PREFIX = "INKTABLE_"
SIGNING_KEY_CHARS = 32

Port = Annotated[int, Field(ge=0, le=65535)]
Days = Annotated[float, Field(gt=0, le=36_500)]
Count = Annotated[int, Field(ge=1, le=10**9)]
SigningKey = Annotated[str, StringConstraints(strip_whitespace=True, min_length=SIGNING_KEY_CHARS)]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]

_PERMISSIONS = [field.name for field in Permissions.DESCRIPTOR.fields]
_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d{1,5})?")
_EMBED_ORIGIN = re.compile(r"https?://(\*\.[a-z0-9-]+\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:(?P<port>[1-9][0-9]{0,4}))?")


def _spelled_origins(text: str) -> list[str]:
    """Splits a list of origins, and spells each as a browser sends it."""
    origins = [each.removesuffix("/") for each in text.lower().replace(",", " ").split()]
    return [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin) for origin in origins]


def _origins(text: str) -> str:
    """Validates a list of origins, and returns it space-separated."""
    origins = _spelled_origins(text)
    if not all(map(_ORIGIN.fullmatch, origins)):
        raise ValueError("give origins such as https://play.example, without a path, or * for all")
    return " ".join(origins)


def _embed_origins(text: str) -> str:
    """Validates the origins that may frame the app, which must also be valid sources in a Content-Security-Policy."""
    origins = _spelled_origins(text)
    for origin in origins:
        if not (found := _EMBED_ORIGIN.fullmatch(origin)) or int(found["port"] or 0) > 65535:
            raise ValueError(
                f"{origin!a} is not an origin such as https://play.example or https://*.play.example, without a path"
            )
    if len(origins) > limits.EMBED_ORIGINS:
        raise ValueError(f"give at most {limits.EMBED_ORIGINS} origins")
    return " ".join(origins)


def _public_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s/?#]+)*/?", text):
        raise ValueError("give an address such as https://games.example or https://play.example/draw, without ? or #")
    return text


def _return_url(text: str) -> str:
    try:
        return str(HttpUrl(text))
    except ValidationError:
        raise ValueError("give an address that starts with https:// or http://, such as https://play.example") from None


def _brand_name(text: str) -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= limits.BRAND_NAME_CHARS or any(category(each) in ("Cc", "Cs") for each in name):
        raise ValueError(f"give 1 to {limits.BRAND_NAME_CHARS} characters of text")
    return name


def _colour(text: str) -> str:
    """Validates a colour, and returns it as #rrggbb. The # is optional, since it starts a comment in many files."""
    if not (found := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", text.strip().lower())):
        raise ValueError("give a colour in hexadecimal, such as #12494a or #fc3")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))


def _networks(text: str) -> str:
    """Validates a list of networks, and returns it space-separated.

    An empty variable means the default, so `none` stands for no network.
    """
    networks = []
    for each in text.replace(",", " ").split():
        try:
            networks.append("none" if each.lower() == "none" else str(ip_network(each, strict=False)))
        except ValueError:
            raise ValueError(f"{each!a} is not an address or a network such as 10.0.0.0/8") from None
    return " ".join(networks)


def networks_in(setting: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(each) for each in setting.split() if each != "none"]


def _bytes(size: object) -> object:
    """Parses a size as NATS's configuration does: 1G is 10**9, and 1GB or 1GiB is 2**30."""
    if not (found := re.fullmatch(r"(\d+)([kmgt])(i?b?)", str(size).strip().lower())):
        return size
    return int(found[1]) * (1024 if found[3] else 1000) ** ("kmgt".index(found[2]) + 1)


def _signing_keys(text: str) -> str:
    """Validates a list of signing keys, one on each line."""
    keys = [line.strip() for line in text.splitlines() if line.strip()]
    if any(len(key) < SIGNING_KEY_CHARS for key in keys):
        raise ValueError(f"each key must have at least {SIGNING_KEY_CHARS} characters, and a line of its own")
    return "\n".join(keys)


def _secure_url(url: str) -> str:
    if not is_secure_url(url):
        raise ValueError("give an https:// address, or an http:// one on loopback, with no password in it")
    return url


def _issuer(url: str) -> str:
    if re.search("[?#]", url) or len(url) > limits.ISSUER_CHARS:
        raise ValueError(f"an issuer has no query or fragment, and at most {limits.ISSUER_CHARS} characters")
    if url.endswith("/.well-known/openid-configuration"):
        raise ValueError("give the issuer as its tokens' `iss` does, and not its discovery document")
    return _secure_url(url)


def _permissions(text: str) -> str:
    """An empty variable means the default, so `none` stands for no permission."""
    names = _words(text.lower())
    if names != "none" and not (names and set(names.split()) <= set(_PERMISSIONS)):
        raise ValueError(f"give some of {', '.join(_PERMISSIONS)}, or none")
    return names


def _words(text: str) -> str:
    return " ".join(text.replace(",", " ").split())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Port = 8080
    grpc_port: Port = 50051
    metrics_port: Annotated[int, Field(ge=1, le=65529)] | None = None
    public_url: Annotated[str, AfterValidator(_public_url)] | None = None
    data_dir: Path = Path("inktable-data")
    nats_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)
    processes: bool = False
    # The gateway's kernel is picked on import, so it reads this variable itself.
    kernel: Literal["compiled", "python"] | None = None
    signing_key: SigningKey | None = Field(default=None, repr=False)
    other_signing_keys: Annotated[str, AfterValidator(_signing_keys)] = Field(default="", repr=False)
    # The secret that survives key rotations. The operator does not set it: each service reads it from JetStream as it
    # starts.
    lasting_secret: str | None = Field(default=None, repr=False)
    guests: bool = True
    guest_tournaments: bool = True
    oidc_issuer: Annotated[str, AfterValidator(_issuer)] | None = None
    oidc_audience: Annotated[str, AfterValidator(_words)] = ""
    oidc_jwks_url: Annotated[str, AfterValidator(_secure_url)] | None = None
    oidc_bare_user_ids: bool = False
    oidc_name_claims: Annotated[str, AfterValidator(_words)] = "nickname preferred_username name given_name"
    oidc_reference_claim: str | None = None
    oidc_token_lifetime_s: Annotated[int, Field(ge=60, le=limits.TOKEN_LIFETIME_S)] = 12 * 3600
    oidc_permissions: Annotated[str, AfterValidator(_permissions)] = " ".join(_PERMISSIONS)
    rated_games: Literal["all", "seated"] = "all"
    console: bool = True
    blocklist: Path | None = None
    cors_origins: Annotated[str, AfterValidator(_origins)] = ""
    embed_origins: Annotated[str, AfterValidator(_embed_origins)] = ""
    brand_name: Annotated[str, AfterValidator(_brand_name)] | None = None
    # Only the gateway reads the file, so other services need not have it.
    brand_logo: Path | None = None
    brand_background: Annotated[str, AfterValidator(_colour)] | None = None
    brand_accent: Annotated[str, AfterValidator(_colour)] | None = None
    return_url: Annotated[str, AfterValidator(_return_url)] | None = None
    nats_server: Path | None = None
    redis_server: Path | None = None
    log_level: LogLevel = "info"
    stream_replicas: Annotated[int, Field(ge=1, le=5)] = 1
    nats_max_store: Annotated[int, Field(ge=1), BeforeValidator(_bytes)] | None = None
    nats_ca_file: FilePath | None = None
    tls_cert_file: FilePath | None = None
    tls_key_file: FilePath | None = None
    loopback_grpc_port: Port | None = None
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = ""
    exempt_networks: Annotated[str, AfterValidator(_networks)] = "127.0.0.0/8 ::1/128"
    sockets_per_address: Count = limits.SOCKETS_PER_ADDRESS
    tournament_sockets_per_address: Count = limits.TOURNAMENT_SOCKETS_PER_ADDRESS
    guests_per_address: Count = limits.GUESTS_PER_ADDRESS
    id_tokens_per_address: Count = limits.ID_TOKENS_PER_ADDRESS
    rooms_per_address: Count = limits.ROOMS_PER_ADDRESS
    tournaments_per_address: Count = limits.TOURNAMENTS_PER_ADDRESS
    uploads_per_address: Count = limits.UPLOADS_PER_ADDRESS
    reports_per_address: Count = limits.REPORTS_PER_ADDRESS
    wrong_codes_per_address: Count = limits.WRONG_CODES_PER_ADDRESS
    costly_calls_per_address: Count = limits.COSTLY_CALLS_PER_ADDRESS
    max_live_games: Count = limits.MAX_LIVE_GAMES
    shed_after_ms: Annotated[int, Field(ge=0, le=60_000)] = limits.SHED_AFTER_MS
    game_streams: Annotated[int, Field(ge=1, le=64)] = 1
    ink_streams: Annotated[int, Field(ge=1, le=64)] = 1
    keep_ink_days: Days | None = None
    keep_games_days: Days | None = None
    keep_audit_days: Days | None = None
    keep_reports_days: Days = 90
    keep_events_days: Days = 7
    erasure_wipe_mb: Annotated[int, Field(ge=0)] = 512
    webhooks_allow_private: bool = False
    quick_match_bots_after_s: Annotated[float, Field(ge=0, le=3600)] = 20
    sketches: Path | None = None
    gateway_address: str | None = None
    lobby_address: str | None = None
    rules_address: str | None = None
    scoring_address: str | None = None
    tournament_address: str | None = None

    @model_validator(mode="after")
    def _check_oidc(self) -> Self:
        given = [name for name in ("oidc_issuer", "oidc_audience", "oidc_jwks_url") if getattr(self, name)]
        for needed in ("oidc_issuer", "oidc_audience"):
            if given and needed not in given:
                raise ValueError(f"{ENV_PREFIX}{given[0].upper()} needs {ENV_PREFIX}{needed.upper()} too")
        return self

    @property
    def tls_suffix(self) -> str:
        """What follows "http" or "grpc" in this server's URLs."""
        return "s" if self.tls_cert_file else ""

    def required(self, name: str) -> str:
        value = getattr(self, name)
        if value is None:
            raise StartupError(f"this service needs {ENV_PREFIX}{name.upper()}")
        return str(value)

    def as_environment(self) -> dict[str, str]:
        return {f"{ENV_PREFIX}{name.upper()}": "" if value is None else str(value) for name, value in self}


def load_settings(**flags: Any) -> Settings:
    """Reads the settings from the environment. A flag that was given overrides its variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise StartupError(problem["msg"].removeprefix("Value error, ")) from None
        name = str(problem["loc"][0])
        source = f"{ENV_PREFIX}{name.upper()}" if flags.get(name) is None else f"--{name.replace('_', '-')}"
        raise StartupError(f"{source} is not valid: {problem['msg'].removeprefix('Value error, ')}") from None
