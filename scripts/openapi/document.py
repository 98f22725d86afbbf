"""The whole document: each unary call as an operation, and the webhooks as callbacks."""

import json
import re
import sys
import tomllib
from collections import Counter

from google.protobuf.descriptor_pb2 import MethodDescriptorProto

from inktable.protocol.methods import PUBLIC_UNARY, Method
from inktable_gateway.auth.access import is_for_keys_only, needs_token, scopes_of
from openapi.errors import error_refs, error_responses, error_schemas, json_body
from openapi.schemas import Json, Types, described, schema_name
from proto_sources import ROOT, Comments, public_files

INTRODUCTION = """\
Inktable's unary calls, as [Connect](https://connectrpc.com/docs/protocol) serves them in JSON. They are enough to \
play a whole game. The live channel, a WebSocket at `/live`, and gRPC's streams are not described here.

- Every call is a POST, whose body is a JSON object even if it is empty.
- In a request, a field that is left out has its zero value unless it says otherwise. An unknown field is refused.
- An answer has every field, zero values included, except for objects, `optional` fields and alternatives that are \
unset. Ignore the fields and enum values that you do not know.
- A 64-bit integer is a string, and bytes are in base64.
- A change takes a `requestId` of your choosing. After no answer, a 500 or a 503, send the same request again: it \
takes effect once."""

_BEARER = {
    "type": "http",
    "scheme": "bearer",
    "description": "A player's token, such as `createGuest` and `mintToken` give, or an API key.",
}
_WEBHOOK_HEADERS = {
    "webhook-id": "The same on each try of one event.",
    "webhook-timestamp": "When this try was made, in Unix seconds.",
    "webhook-signature": "By the Standard Webhooks scheme, with the webhook's `secret`.",
}


def document() -> str:
    files = public_files()
    types, served = Types(files), {method.path: method for method in PUBLIC_UNARY}
    webhooks = [name for name in types.with_fields("type", "timestamp", "data") if name.endswith("Webhook")]
    tags: dict[str, Json] = {}
    paths: Json = {}
    sent, received = [], [*webhooks]
    for file in files:
        comments = Comments(file)
        for service_index, service in enumerate(file.service):
            tag, place = service.name.removesuffix("Service"), (file.SERVICE_FIELD_NUMBER, service_index)
            for index, call in enumerate(service.method):
                if call.client_streaming or call.server_streaming:
                    continue
                path = f"/{file.package}.{service.name}/{call.name}"
                comment = types.in_json_terms(comments.markdown((*place, service.METHOD_FIELD_NUMBER, index)))
                operation = {"tags": [tag]} | _operation(call, comment, served.get(path))
                if call.name == "CreateWebhook":
                    operation["callbacks"] = {schema_name(name): _callback(name, types) for name in webhooks}
                paths[path] = {"post": operation}
                tags[tag] = {"name": tag} | described({}, types.in_json_terms(comments.markdown(place)))
                sent.append(call.input_type)
                received.append(call.output_type)
    schemas = [*types.schemas(sent=sent, received=received), *error_schemas(types).items()]
    if shared := [name for name, count in Counter(name for name, _ in schemas).items() if count > 1]:
        sys.exit(f"Two types would have the same name in the OpenAPI document, so rename one: {', '.join(shared)}")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    whole = {
        "openapi": "3.0.3",
        "info": {"title": "Inktable", "version": version, "description": INTRODUCTION},
        # This is relative to the document's own address, so it holds under any path prefix.
        "servers": [{"url": "."}],
        "security": [{"bearer": []}],
        "tags": list(tags.values()),
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": _BEARER},
            "responses": error_responses(),
            "schemas": dict(sorted(schemas)),
        },
    }
    return _formatted(whole) + "\n"


def _operation(call: MethodDescriptorProto, comment: str, method: Method | None) -> Json:
    # `buf lint` makes each request's name unique, while two services could each have a call of one name.
    name = schema_name(call.input_type).removesuffix("Request")
    is_open = method is not None and not needs_token(method)
    return {
        "operationId": name[0].lower() + name[1:],
        "summary": re.sub(r"(?<=[a-z])[A-Z]", lambda capital: f" {capital[0].lower()}", call.name),
        **described({"security": []} if is_open else {}, comment, _callers(method) if method else ""),
        "requestBody": {"required": True} | json_body(call.input_type),
        "responses": {"200": described(json_body(call.output_type), "The answer.")} | error_refs(),
    }


def _callers(method: Method) -> str:
    if not needs_token(method):
        return "Authorization: none."
    scopes = " or ".join(f"`{scope}`" for scope in scopes_of(method))
    key = f"an API key with the scope {scopes}" if scopes else "any API key"
    if is_for_keys_only(method):
        return f"Authorization: {key}."
    return f"Authorization: a player's token, or {key}." if scopes else "Authorization: a player's token."


def _callback(body: str, types: Types) -> Json:
    operation = {
        "operationId": f"on{schema_name(body)}",
        "description": types.comment(body),
        "security": [],
        "parameters": [
            {"name": name, "in": "header", "required": True, "description": text, "schema": {"type": "string"}}
            for name, text in _WEBHOOK_HEADERS.items()
        ],
        "requestBody": {"required": True} | json_body(body),
        "responses": {
            "2XX": {"description": "The event is delivered."},
            "410": {"description": "The webhook is disabled until `retryWebhook`."},
            "default": {"description": "The event will be sent again."},
        },
    }
    return {"{$request.body#/url}": {"post": operation}}


def _formatted(value: object, indent: str = "") -> str:
    """JSON in which all that is short or flat has one line, so that a new field is about one line of a diff."""
    line, inner = json.dumps(value, ensure_ascii=False), f"{indent}  "
    if len(line) <= 100:
        return line
    if isinstance(value, dict) and any(isinstance(each, dict | list) for each in value.values()):
        lines = [f"{inner}{json.dumps(key)}: {_formatted(each, inner)}" for key, each in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _formatted(each, inner) for each in value) + f"\n{indent}]"
    return line
