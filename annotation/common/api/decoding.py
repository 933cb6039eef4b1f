"""From a request to checked values, for endpoints and pages alike."""

import re
from functools import cache
from typing import TypeVar, cast

import msgspec
from django.http import QueryDict

from modelling.core.errors import UserError

T = TypeVar("T")
_ESCAPED_NUL = re.compile(rb"(?<!\\)(\\\\)*\\u0000")
_NO_NUL = "Text can't hold the character NUL."  # PostgreSQL would refuse it


def from_json(body: bytes, expected: type[T]) -> T:
    """Numbers and booleans may come as strings, as a form gives them."""
    if b"\\u0000" in body and _ESCAPED_NUL.search(body):
        raise UserError(_NO_NUL)
    try:
        return msgspec.json.decode(body or b"{}", type=expected, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"{error}.") from error


def from_fields(fields: QueryDict, expected: type[T]) -> T:
    """From a query string or the text fields of an upload. An empty field counts as absent."""
    values = {name: given for name, sent in fields.lists() if (given := [value for value in sent if value])}
    if any("\0" in value for given in values.values() for value in given):
        raise UserError(_NO_NUL)
    lists = _list_fields(cast(type, expected))
    try:
        return msgspec.convert(
            {k: v if k in lists else v[-1] for k, v in values.items()}, expected, strict=False
        )
    except msgspec.ValidationError as error:
        raise UserError(f"{error}.") from error


@cache
def _list_fields(struct: type) -> set[str]:
    info = msgspec.inspect.type_info(struct)
    assert isinstance(info, msgspec.inspect.StructType)
    return {field.name for field in info.fields if isinstance(field.type, msgspec.inspect.ListType)}
