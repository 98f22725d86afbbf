"""`ListAuditEntries`."""

from inktable.infra.rpc.paging import number_in, page_size
from inktable.infra.store.moderation.audit import KEYS_SCOPE, AuditTrail
from inktable.protocol.fields import is_id
from inktable.protocol.refusal import invalid
from inktable.protocol.scopes import Scope
from inktable.v1.audit_pb2 import ListAuditEntriesRequest, ListAuditEntriesResponse
from inktable.v1.player_pb2 import Actor

_SCOPES = (*Scope, KEYS_SCOPE)


async def list_entries(trail: AuditTrail, caller: Actor, request: ListAuditEntriesRequest) -> ListAuditEntriesResponse:
    if request.scope and request.scope not in _SCOPES:
        raise invalid("scope", f"be one of {', '.join(_SCOPES)}")
    for field, value in (("key_id", request.key_id), ("target_id", request.target_id)):
        if value and not is_id(value):
            raise invalid(field, "be one of the server's ids")
    entries, before = await trail.page(
        page_size(request.page_size),
        number_in(request.page_token),
        scope=request.scope,
        key_id=request.key_id,
        target_id=request.target_id,
        without_reads=request.without_reads,
    )
    return ListAuditEntriesResponse(entries=entries, next_page_token=str(before or ""))
