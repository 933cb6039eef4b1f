"""How a failure is told, by endpoints and pages alike."""

import logging
from typing import Any

from django.core.exceptions import (
    ObjectDoesNotExist,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import InterfaceError, OperationalError
from django.http.multipartparser import MultiPartParserError
from rest_framework import exceptions, views
from rest_framework.response import Response

from annotation.common.api.serializers import first_error
from annotation.common.errors import ConflictError, ForbiddenError, LostFileError
from modelling.core.errors import UserError

logger = logging.getLogger(__name__)
_UNAVAILABLE = "The server can't read or store data just now; its log says why. Try again."
_TOLD: dict[type[Exception], tuple[int, str]] = {
    ForbiddenError: (403, ""),
    ConflictError: (409, ""),
    LostFileError: (503, ""),
    UserError: (400, ""),
    MultiPartParserError: (400, ""),
    ObjectDoesNotExist: (404, "There is no such thing here, or you have no access to it."),
    RequestDataTooBig: (413, "The request is larger than 2.5 MB. Send large data as a file."),
    TooManyFieldsSent: (413, "The request has more than 1,000 fields."),
    TooManyFilesSent: (413, "These are more than 5,000 files. Send them as a zip archive."),
    OperationalError: (503, _UNAVAILABLE),
    InterfaceError: (503, _UNAVAILABLE),
    OSError: (503, _UNAVAILABLE),
}
EXPECTED = tuple(_TOLD)


def describe(error: Exception) -> tuple[int, str]:
    """The status and sentence for one of EXPECTED."""
    status, sentence = next(told for kind, told in _TOLD.items() if isinstance(error, kind))
    if status >= 500:
        logger.error("A request failed", exc_info=error)
    return status, sentence or str(error)


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every refusal of the API is {"detail": "A sentence."}."""
    if isinstance(error, EXPECTED):
        status, sentence = describe(error)
        return Response({"detail": sentence}, status)
    response = views.exception_handler(error, context)
    if response is not None:
        response.data = {"detail": _sentence(error, response, context["view"])}
    return response


def _sentence(error: Exception, response: Response, view: views.APIView) -> str:
    if isinstance(error, exceptions.NotAuthenticated):
        return "Sign in, or send the header `Authorization: Token …`."
    if isinstance(error, exceptions.MethodNotAllowed):
        return f"Use {' or '.join(m for m in view.allowed_methods if m not in ('HEAD', 'OPTIONS'))} here."
    if isinstance(error, exceptions.ParseError):  # only of an upload: JSON's parser has its own sentences
        return "The upload can't be read. Send it as multipart/form-data."
    if isinstance(error, exceptions.ValidationError):
        return first_error(error.detail)
    return str(response.data["detail"])
