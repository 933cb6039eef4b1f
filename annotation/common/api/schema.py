"""The OpenAPI description: drf-spectacular's, taught to describe the Structs that calls answer with."""

import inspect
import re
from functools import cache
from typing import Any, get_origin, is_typeddict

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse

from annotation.common.api.permissions import IsMember, OnlyManagersWrite
from annotation.common.api.serializers import InputSerializer
from annotation.models.projects import Role

Json = dict[str, Any]
_PENDING = "x-struct"
FILE = {(200, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "A file")}  # as a download's `responses`


class Problem(msgspec.Struct):
    detail: str


class StructSchema(AutoSchema):
    """Takes `responses={200: Page[Case]}`: a Struct, or a list of them, for each status."""

    def get_operation_id(self) -> str:
        words = re.findall("[A-Z][a-z]*", type(self.view).__name__.removesuffix("View"))
        return "_".join([self.method, *words]).lower()

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2].replace("_", " ")]

    def get_summary(self) -> str:
        return re.split(r"\.\s|\.$", super().get_description())[0]

    def get_description(self) -> str:  # type: ignore[override]
        return f"{super().get_description()}\n\nFor: {self._audience()}."

    def _audience(self) -> str:
        for permission in self.view.get_permissions():
            if isinstance(permission, OnlyManagersWrite) and self.method != "GET":
                return f"{Role.MANAGER}s"
            if isinstance(permission, IsMember):
                return f"{permission.role}s"
        return "anyone signed in"

    def _get_response_bodies(self, direction: Any = "response") -> Json:
        refusal = self._get_response_for_code(Problem, "4XX") | {"description": "Refused; `detail` says why"}
        return super()._get_response_bodies(direction) | {"4XX": refusal}

    def _get_response_for_code(self, serializer: Any, *more: Any, **options: Any) -> Json:
        kind = get_origin(serializer) or serializer
        if is_typeddict(kind) or (inspect.isclass(kind) and issubclass(kind, list | msgspec.Struct)):
            serializer = OpenApiResponse({_PENDING: serializer}, "Done")
        return super()._get_response_for_code(serializer, *more, **options)

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Json:
        schema = super()._map_basic_serializer(serializer, direction)
        if not serializer.__doc__:
            schema.pop("description", None)  # it is a base class's
        return schema | {"additionalProperties": False} if isinstance(serializer, InputSerializer) else schema

    def _get_serializer_field_meta(self, field: Any, direction: Any) -> Json:
        meta = super()._get_serializer_field_meta(field, direction)
        default = _defaults(getattr(field.parent, "struct", dict)).get(field.field_name)
        return {"default": default} | meta if default else meta


@cache
def _defaults(struct: type) -> Json:
    if not issubclass(struct, msgspec.Struct):
        return {}
    return {
        f.name: f.default for f in msgspec.structs.fields(struct) if isinstance(f.default, str | int | float)
    }


def describe_structs(result: Json, **_: Any) -> Json:
    """Once all are known, so that two Structs of one name are told apart."""
    pending = [
        content
        for path in result["paths"].values()
        for operation in path.values()
        for response in operation["responses"].values()
        for content in response.get("content", {}).values()
        if _PENDING in content["schema"]
    ]
    kinds = [content["schema"][_PENDING] for content in pending]
    schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    for content, schema in zip(pending, schemas, strict=True):
        content["schema"] = schema
    result["components"]["schemas"] = dict(sorted((result["components"]["schemas"] | components).items()))
    return result
