"""What a token gets when it makes a call."""

from inktable.client import Refusal
from inktable.protocol.methods import PUBLIC_UNARY
from inktable_gateway.auth.access import needs_token
from tests.support.wire import new_id

METHODS = {method.name: method for method in PUBLIC_UNARY if needs_token(method)}


async def ask(client, name, **fields):
    return await client.call(METHODS[name].request_type(**fields), METHODS[name].response_type)


async def outcome(client, name, **fields):
    """Gives "OK", the permission that the token lacks, or else the refusal's reason."""
    try:
        await ask(client, name, **fields)
    except Refusal as refusal:
        return refusal.metadata["permission"] if refusal.reason == "NOT_PERMITTED" else refusal.reason
    return "OK"


async def calls_let_through(client, **ids):
    """The calls that neither the token's limits nor a scope refuse, each made with those of the ids that it takes."""
    passed = set()
    for name, method in METHODS.items():
        fields = {key: value for key, value in ids.items() if key in method.request_type.DESCRIPTOR.fields_by_name}
        if "request_id" in method.request_type.DESCRIPTOR.fields_by_name:
            fields["request_id"] = new_id()
        try:
            await client.transport.call(method.request_type(**fields), client.token)
        except Refusal as refusal:
            if refusal.reason in ("NOT_PERMITTED", "MISSING_SCOPE"):
                continue
        passed.add(name)
    return passed
