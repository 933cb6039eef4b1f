"""The OpenAPI 3.1 description, from the endpoints' signatures."""

import inspect
import re
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args

import msgspec
from django.http import HttpResponseBase

from annotation.common.api.routing import ROUTES, Endpoint, Reply

Json = dict[str, Any]
_PARAMETER = re.compile(r"<(\w+):(\w+)>")
_JSON = "application/json"


class Problem(msgspec.Struct):
    detail: str


@cache
def schema() -> Json:
    endpoints = [endpoint for methods in ROUTES.values() for endpoint in methods.values()]
    types = list({Problem, *(kind for endpoint in endpoints for kind in _types(endpoint).values())})
    described, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, described, strict=True))
    paths: dict[str, Json] = {}
    for endpoint in endpoints:
        path = "/api/" + _PARAMETER.sub(r"{\2}", endpoint.route)
        paths.setdefault(path, {})[endpoint.method.lower()] = _operation(endpoint, schemas, components)
    token = {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token …`"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "ChemTables", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": dict(sorted(components.items())), "securitySchemes": {"token": token}},
    }


def _types(endpoint: Endpoint) -> dict[str, Any]:
    """Those of `query`, `body` and `return` that are data."""
    types: Json = {name: endpoint.hints[name] for name in ("query", "body") if name in endpoint.hints}
    returned = endpoint.hints["return"]
    for kind in get_args(returned) if isinstance(returned, UnionType) else [returned]:
        is_file = inspect.isclass(kind) and issubclass(kind, HttpResponseBase)
        if not is_file and kind not in (Reply, NoneType):
            types["return"] = kind
    return types


def _operation(endpoint: Endpoint, schemas: dict[Any, Json], components: dict[str, Json]) -> Json:
    own = {name: schemas[kind] for name, kind in _types(endpoint).items()}
    fields = {name: components[own[name]["$ref"].rpartition("/")[2]] for name in own.keys() - {"return"}}
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer" if kind == "int" else "string"},
        }
        for kind, name in _PARAMETER.findall(endpoint.route)
    ]
    if query := fields.get("query"):
        parameters += [
            {"name": name, "in": "query", "required": name in query["required"], "schema": field}
            for name, field in query["properties"].items()
        ]
    if "return" in own:
        success = {endpoint.status: {"description": "Done", "content": {_JSON: {"schema": own["return"]}}}}
    elif endpoint.hints["return"] is NoneType:
        success = {204: {"description": "Done"}}
    else:
        success = {200: {"description": "A file"}}
    refusal = {"description": "Refused; `detail` says why", "content": {_JSON: {"schema": schemas[Problem]}}}
    text = inspect.getdoc(endpoint.function) or ""
    module = endpoint.function.__module__.rpartition(".")[2]
    operation = {
        "operationId": f"{module}_{endpoint.function.__name__}",
        "tags": [module.replace("_", " ")],
        "summary": text.split(". ")[0].split("\n")[0].rstrip("."),
        "description": f"{text}\n\nFor: {f'{endpoint.role}s' if endpoint.role else 'anyone signed in'}.",
        "parameters": parameters,
        "responses": {str(status): answer for status, answer in success.items()} | {"4XX": refusal},
    }
    if "files" in endpoint.hints:
        files = {"type": "array", "items": {"type": "string", "format": "binary"}}
        form = {
            "type": "object",
            "properties": {"files": files} | fields.get("body", {}).get("properties", {}),
        }
        operation["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": form}}}
    elif "body" in own:
        operation["requestBody"] = {"content": {_JSON: {"schema": own["body"]}}}
    return operation
