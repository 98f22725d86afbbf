"""The names and attributes that OpenTelemetry's semantic conventions give to spans for RPC and messaging."""

from typing import Literal

from google.rpc import code_pb2

from inktable.infra.tracing.spans import Attributes, Kind
from inktable.protocol.fields import is_id
from inktable.protocol.methods import Method
from inktable.protocol.refusal import Refusal

# The live channel has a name of its own, whichever transport carries it.
RpcSystem = Literal["grpc", "connectrpc", "inktable.live"]
# A span's name, kind and first attributes.
Description = tuple[str, Kind, Attributes]

# With any other outcome the server did its job, even if that was to refuse.
FAILURES = frozenset({"INTERNAL", "UNAVAILABLE", "OVERLOADED", "STORAGE_FULL", "EXPIRED"})


def rpc(kind: Kind, system: RpcSystem, method: Method) -> Description:
    name = f"{method.service}/{method.name}"
    return name, kind, {"rpc.system.name": system, "rpc.method": name}


def rpc_status(system: RpcSystem, outcome: str) -> Attributes:
    code = outcome if outcome in ("OK", "CANCELLED") else code_pb2.Code.Name(Refusal(outcome, "").code)
    if system != "connectrpc":
        return {"rpc.status_code": code}
    # Connect has no code for success, and spells the others in its own way.
    return {} if code == "OK" else {"rpc.status_code": code.lower().replace("cancelled", "canceled")}


def messaging(operation: Literal["send", "process"], destination: str, more: Attributes) -> Description:
    """`destination` names a stream or a kind of subject. A whole subject would make too many names."""
    attributes = {
        "messaging.system": "nats",
        "messaging.operation.type": operation,
        "messaging.operation.name": operation,
        "messaging.destination.name": destination,
    }
    return f"{operation} {destination}", "PRODUCER" if operation == "send" else "CONSUMER", {**attributes, **more}


def log_id(kind: str, text: str) -> Attributes:
    """Names a game, a room or a tournament, unless a user has sent other text in the place of its id."""
    return {f"inktable.{kind}.id": text} if is_id(text) else {}
