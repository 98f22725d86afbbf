"""Checks that a key may have the events that it asks a new webhook for."""

from inktable.internal.v1.webhooks_pb2 import CreateFilteredWebhookRequest, CreateFilteredWebhookResponse
from inktable.protocol import webhook_types
from inktable.protocol.refusal import Refusal
from inktable.v1.player_pb2 import Actor
from inktable.v1.webhook_pb2 import CreateWebhookRequest, CreateWebhookResponse
from inktable_gateway.auth.access import current_key
from inktable_gateway.backend import Backend


async def create_webhook(backend: Backend, caller: Actor, request: CreateWebhookRequest) -> CreateWebhookResponse:
    if not request.event_types:
        return await backend.scoring.call(caller, request, CreateWebhookResponse)
    for scope, types in webhook_types.SCOPES.items():
        named = next((each for each in types if each in request.event_types), None)
        if named and scope not in current_key.get().scopes:
            raise Refusal("MISSING_SCOPE", f"`{named}` needs an API key with the scope `{scope}`.", scope=scope)
    filtered = CreateFilteredWebhookRequest(request=request)
    return (await backend.scoring.call(caller, filtered, CreateFilteredWebhookResponse)).response
