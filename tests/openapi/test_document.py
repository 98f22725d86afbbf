"""How `/openapi.json` is served, and that it says what the protos and the gateway do."""

import importlib
import json
import re

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer
from google.protobuf import message_factory
from google.protobuf.descriptor import FieldDescriptor
from jsonschema import ValidationError
from openapi_spec_validator import OpenAPIV30SpecValidator

from inktable.protocol import webhook_types
from inktable.protocol.codecs import encode_json
from inktable.protocol.methods import PUBLIC_UNARY
from inktable_gateway.transport.openapi import openapi_routes
from tests.support.examples import ROOT
from tests.support.openapi import Strict, body_schema, fetch_document
from tests.support.wire import post, reason_of

EXTREMES = {
    FieldDescriptor.CPPTYPE_BOOL: True,
    FieldDescriptor.CPPTYPE_INT32: -(2**31),
    FieldDescriptor.CPPTYPE_UINT32: 2**32 - 1,
    FieldDescriptor.CPPTYPE_INT64: -(2**63),
    FieldDescriptor.CPPTYPE_UINT64: 2**64 - 1,
    FieldDescriptor.CPPTYPE_FLOAT: -0.5,
    FieldDescriptor.CPPTYPE_DOUBLE: -0.5,
    FieldDescriptor.CPPTYPE_STRING: "Zoë",
    FieldDescriptor.CPPTYPE_MESSAGE: {},
}


@pytest.fixture(scope="module")
async def document(server):
    return await fetch_document(server.url)


def public_files():
    protos = (ROOT / "protos/inktable/v1").glob("*.proto")
    return [importlib.import_module(f"inktable.v1.{proto.stem}_pb2").DESCRIPTOR for proto in protos]


def with_nested(messages):
    for message in messages:
        yield message
        yield from with_nested(message.nested_types)


def extreme(field):
    """A value at the edge of a field's type."""
    if field.message_type and field.message_type.GetOptions().map_entry:
        key, value = map(extreme, field.message_type.fields)
        return {key: value}
    if field.enum_type:
        value = field.enum_type.values[-1].number
    else:
        value = b"\xfb\xff" if field.type == field.TYPE_BYTES else EXTREMES[field.cpp_type]
    return [value] if field.is_repeated else value


def test_a_validator_passes_it(document):
    assert [error.message for error in OpenAPIV30SpecValidator(document).iter_errors()] == []


def test_it_has_every_unary_call_of_the_protos_under_a_name_of_its_own(document):
    calls = {
        f"/{service.full_name}/{call.name}": (call.input_type.name, call.output_type.name)
        for file in public_files()
        for service in file.services_by_name.values()
        for call in service.methods
        if not (call.client_streaming or call.server_streaming)
    }
    operations = {path: item["post"] for path, item in document["paths"].items()}
    assert calls == {
        path: (body_schema(each["requestBody"]), body_schema(each["responses"]["200"]))
        for path, each in operations.items()
    }
    assert calls.keys() == {method.path for method in PUBLIC_UNARY}
    join = operations["/inktable.v1.RoomService/JoinRoom"]
    assert (join["operationId"], join["tags"], join["summary"]) == ("joinRoom", ["Room"], "Join room")
    assert join["description"].startswith("Joins by code.")
    revoke = operations["/inktable.v1.PlatformService/RevokeTokens"]
    assert revoke["description"].endswith("Authorization: an API key with the scope `moderation` or `players`.")
    assert [name for name in document["components"]["schemas"] if not re.fullmatch("[A-Z][A-Za-z0-9]*", name)] == []


def test_it_has_a_callback_for_every_type_of_webhook(document):
    strict = Strict(document)
    bodies = {kind: body_schema(strict.callback_for(kind)["requestBody"]) for kind in webhook_types.ALL}
    assert (bodies["game.amended"], bodies["report.created"]) == ("GameWebhook", "ReportWebhook")


def test_every_field_of_every_schema_is_as_the_server_prints_it(document):
    strict, checked = Strict(document), set()
    for message in with_nested(each for file in public_files() for each in file.message_types_by_name.values()):
        name = message.full_name.removeprefix("inktable.v1.").replace(".", "")
        if "properties" not in (schema := strict.schemas.get(name, {})):
            continue
        make = message_factory.GetMessageClass(message)
        empty = json.loads(encode_json(make()))
        assert set(schema.get("required", empty)) == set(empty), name
        assert list(schema["properties"]) == [field.json_name for field in message.fields]
        for field in message.fields:
            strict.check(name, json.loads(encode_json(make(**{field.name: extreme(field)}))))
        checked.add(name)
    objects = {name for name, schema in strict.schemas.items() if schema["type"] == "object"}
    assert objects - checked == {"ConnectError", "ErrorDetail", "ErrorInfo", "GameCommit"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("InkChunk", {"penEpoch": 1}),
        ("InkChunk", {"penEpoch": "-1"}),
        ("InkChunk", {"canvasId": 2**32}),
        ("InkChunk", {"undo": {}, "clear": {}}),
        ("InkChunk", {"stroke": {"tool": "ERASER"}}),
        ("InkChunk", {"stroke": {"color": 0}}),
        ("ImportDeckRequest", {"data": "not base64"}),
        ("PlayResponse", {"version": 1}),
    ],
)
def test_the_schemas_refuse_what_the_server_would_not_print(document, name, value):
    with pytest.raises(ValidationError):
        Strict(document).check(name, value)


def test_descriptions_name_fields_as_json_does_and_keys_as_they_are(document):
    schemas = document["components"]["schemas"]
    assert "`canvasId`, `penEpoch`" in schemas["InkChunk"]["description"]
    assert "`room_id`" in schemas["AuditEntry"]["properties"]["details"]["description"]
    assert "`until_ms`" in schemas["Reason"]["description"]


async def test_it_says_which_calls_need_no_token_and_which_a_key(server, document, guest):
    strict, token = Strict(document), (await guest()).token
    for path, item in document["paths"].items():
        call, callers = path.removeprefix("/inktable.v1."), item["post"]["description"].rpartition("Authorization:")[2]
        status, answer = await post(server.url, call, {})
        strict.check_call(path, {}, status, answer)
        asks_for_one = status == 401 and "Send `authorization" in answer["message"]
        assert asks_for_one == bool(item["post"].get("security", document["security"])), path
        status, answer = await post(server.url, call, {}, token)
        strict.check_call(path, {}, status, answer)
        is_for_keys = status == 403 and reason_of(answer) == "MISSING_SCOPE"
        assert is_for_keys == ("API key" in callers and "player" not in callers.partition("API key")[0]), path


@pytest.mark.parametrize(
    ("status", "verb", "headers"),
    [
        (405, "GET", {}),
        (415, "POST", {"content-type": "text/plain"}),
        (501, "POST", {"content-encoding": "compress"}),
        (504, "POST", {"connect-timeout-ms": "0"}),
    ],
)
async def test_it_describes_the_errors_of_http_itself(server, document, status, verb, headers):
    path, headers = "/inktable.v1.ServerService/GetServerInfo", {"content-type": "application/json"} | headers
    async with aiohttp.request(verb, server.url + path, data=b"{}", headers=headers) as reply:
        assert reply.status == status
        Strict(document).check_answer(path, status, await reply.json())


async def test_any_origin_may_read_it_and_keep_it_until_it_changes(server):
    url, origin = f"{server.url}/openapi.json", {"Origin": "https://viewer.example"}
    async with aiohttp.ClientSession(headers=origin) as session:
        async with session.get(url) as first:
            assert (first.content_type, first.headers["Content-Encoding"]) == ("application/json", "gzip")
            assert first.headers["Cache-Control"] == "no-cache"
        again = await session.get(url, headers={"If-None-Match": first.headers["ETag"]})
        preflight = await session.options(url, headers={"Access-Control-Request-Headers": "authorization"})
    assert [reply.status for reply in (first, again, preflight)] == [200, 304, 204]
    assert {reply.headers["Access-Control-Allow-Origin"] for reply in (first, again, preflight)} == {"*"}
    assert "authorization" in preflight.headers["Access-Control-Allow-Headers"]


async def test_its_server_is_the_public_url_if_there_is_one():
    app = web.Application()
    app.add_routes(openapi_routes("https://portal.example/games/"))
    async with LocalServer(app) as gateway:
        document = await fetch_document(gateway.make_url("").origin())
    assert document["servers"] == [{"url": "https://portal.example/games"}]
