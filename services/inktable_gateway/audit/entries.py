"""Describes a call for the audit trail. Only ids and choices are taken from it, so no name, word or chat gets in."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from google.protobuf.message import Message

from inktable.protocol import limits
from inktable.protocol.fields import is_id, optional_reason
from inktable.v1.audit_pb2 import AuditEntry
from inktable.v1.season_pb2 import ManageSeasonRequest
from inktable.v1.tournament_pb2 import ManageTournamentRequest
from inktable.v1.webhook_pb2 import CreateWebhookRequest

# An act's target is the first of these whose id it has.
_TARGETS = ("report", "webhook", "season", "tournament", "player", "game", "room")
_NUMBERS = ("duration_seconds", "lifetime_seconds", "message_id", "canvas_id", "guess_id")
_HOST_CHARS = 253


def reason_in(request: Message) -> str:
    """Returns the reason that a request gives, or refuses one that is too long or not one line."""
    if isinstance(request, ManageTournamentRequest):  # The tournament checks a ruling's reason itself.
        return request.action.rule.reason[: limits.REASON_CHARS]
    return optional_reason(getattr(request, "reason", ""))


def facts_in_request(request: Message) -> dict[str, str]:
    facts = dict(_ids_and_choices(request))
    if isinstance(request, ManageTournamentRequest) and (kind := request.action.WhichOneof("kind")):
        facts["action"] = kind
    if isinstance(request, ManageSeasonRequest) and (action := request.WhichOneof("action")):
        facts["action"] = action
    if isinstance(request, CreateWebhookRequest):
        with suppress(ValueError):  # The rest of a URL may be a secret.
            facts["host"] = (urlsplit(request.url).hostname or "")[:_HOST_CHARS]
    return facts


def facts_in_response(response: Message) -> dict[str, str]:
    """The ids of what a call made or found."""
    ids = {
        f"{kind}_id": getattr(response, f"{kind}_id", "") or getattr(getattr(response, kind, None), "id", "")
        for kind in _TARGETS
    }
    return {name: value for name, value in ids.items() if value}


def set_facts(entry: AuditEntry, facts: dict[str, str]) -> None:
    entry.target_kind = next((kind for kind in _TARGETS if f"{kind}_id" in facts), "")
    entry.target_id = facts.get(target := f"{entry.target_kind}_id", "")
    entry.details.clear()
    entry.details.update({name: value for name, value in facts.items() if name != target})


def _ids_and_choices(message: Message) -> Iterator[tuple[str, str]]:
    for field, value in message.ListFields():
        if field.is_repeated or field.name in ("settings", "user_id", "request_id"):
            continue
        if isinstance(value, Message):
            yield from _ids_and_choices(value)
        elif field.enum_type is not None:
            named = field.enum_type.values_by_number.get(value)
            yield field.name, named.name if named else str(value)
        elif field.name in _NUMBERS or (field.name.endswith("_id") and isinstance(value, str) and is_id(value)):
            yield field.name, str(value)
