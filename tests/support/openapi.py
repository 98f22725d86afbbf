"""Checks JSON against the OpenAPI document, more strictly than a client should."""

import copy
import itertools
import json

from openapi_schema_validator import OAS30Validator, oas30_format_checker
from referencing import Registry
from referencing.jsonschema import DRAFT4

from tests.support.process import http_get


async def fetch_document(url):
    status, text = await http_get(f"{url}/openapi.json")
    assert status == 200
    return json.loads(text)


def body_schema(holder):
    """The name of the schema of a request's or a response's JSON."""
    return holder["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]


class Strict:
    """Refuses a field that the document does not name, and two members of one oneof."""

    def __init__(self, document):
        self.document = copy.deepcopy(document)
        self.schemas = self.document["components"]["schemas"]
        for schema in (each for each in self.schemas.values() if "properties" in each):
            schema["additionalProperties"] = False
            oneofs = schema.get("x-oneofs", {}).values()
            if pairs := [pair for members in oneofs for pair in itertools.combinations(members, 2)]:
                schema["not"] = {"anyOf": [{"required": list(pair)} for pair in pairs]}
        self._registry = Registry().with_resource("urn:document", DRAFT4.create_resource(self.document))

    def check(self, name, value):
        schema = {"$ref": f"urn:document#/components/schemas/{name}"}
        OAS30Validator(schema, registry=self._registry, format_checker=oas30_format_checker).validate(value)

    def check_call(self, path, request, status, answer):
        operation = self.document["paths"][path]["post"]
        self.check(body_schema(operation["requestBody"]), request)
        self.check_answer(path, status, answer)
        if status != 200:
            assert f"`{answer['details'][0]['debug']['reason']}` ({status})" in self.schemas["Reason"]["description"]

    def callback_for(self, kind):
        """The operation that posts this type of event: the one whose `type` names it, or else whose data's does."""
        callbacks = self.document["paths"]["/inktable.v1.WebhookService/CreateWebhook"]["post"]["callbacks"]
        bodies = {name: self.schemas[name]["properties"] for name in callbacks}
        names = [name for name, body in bodies.items() if f'"{kind}"' in str(body["type"])]
        for name, body in bodies.items():
            data = self.schemas[body["data"]["$ref"].rpartition("/")[2]]["properties"]
            names += [name] * (f'"{kind}"' in str(data.get("type")))
        assert names, f"no callback is described for {kind}"
        return callbacks[names[0]]["{$request.body#/url}"]["post"]

    def check_answer(self, path, status, answer):
        responses = self.document["paths"][path]["post"]["responses"]
        response = responses.get(str(status), responses["default"])
        if "$ref" in response:
            response = self.document["components"]["responses"][response["$ref"].rpartition("/")[2]]
            assert (f"`{answer['code']}`" if str(status) in responses else f"{status}:") in response["description"]
        self.check(body_schema(response), answer)
