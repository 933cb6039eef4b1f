"""JSON in and out, whatever the request's headers say: `curl -d` calls its JSON a form."""

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

import msgspec
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser, JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from modelling.core.errors import UserError


def json_object(content: bytes, name: str) -> dict[str, Any]:
    try:
        value = json.loads(content)
    except json.JSONDecodeError as error:
        raise UserError(f"{name} is not valid JSON at line {error.lineno}, column {error.colno}.") from error
    except UnicodeError as error:
        raise UserError(f"{name} is not text in UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise UserError(f"{name} is nested too deeply, or holds too long a number.") from error
    if not isinstance(value, dict):
        raise UserError(f"{name} must be a JSON object.")
    return value


class ObjectParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        return json_object(stream.read(), "The body")


class StructRenderer(BaseRenderer):
    """Queries answer with msgspec Structs, which this writes as they are."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


class FirstOffered(BaseContentNegotiation):
    """Each call has one form of request and one of answer."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
