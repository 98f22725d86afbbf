"""Reading calls, recorded with a release's answers. A later release may add fields to an answer, and change none."""

from google.protobuf import json_format, symbol_database

# These depend on when a call is made, and not on what is stored.
_PASSING = {"away", "version", "token", "wait_left_ms", "expires_in_seconds"}


def _message_type(name):
    return symbol_database.Default().GetSymbol(f"inktable.v1.{name}")


def _lasting(value):
    if isinstance(value, dict):
        return {name: _lasting(inner) for name, inner in value.items() if name not in _PASSING}
    return [_lasting(each) for each in value] if isinstance(value, list) else value


async def ask(client, method, request):
    """Returns the answer as JSON, with its zero values."""
    message = json_format.ParseDict(request, _message_type(f"{method}Request")())
    response = await client.call(message, _message_type(f"{method}Response"))
    return _lasting(
        json_format.MessageToDict(response, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
    )


async def record(client, method, **request):
    return {"token": client.token, "method": method, "request": request, "answer": await ask(client, method, request)}


def without_additions(answer, recorded):
    """Returns an answer less the fields that the recorded one does not have."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {name: without_additions(value, recorded[name]) for name, value in answer.items() if name in recorded}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(without_additions, answer, recorded))
    return answer
