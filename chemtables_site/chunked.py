"""Django takes a body without Content-Length for empty, and so would drop a chunked one in silence."""

import sys
from collections.abc import Iterable
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


def with_chunked_bodies(application: WSGIApplication) -> WSGIApplication:
    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] in ("POST", "PUT", "PATCH") and not environ.get("CONTENT_LENGTH"):
            environ["CONTENT_LENGTH"] = str(_length(environ))
        return application(environ, start_response)

    return respond


def _length(environ: WSGIEnvironment) -> int:
    if environ.get("CONTENT_TYPE", "").startswith("multipart/"):
        return sys.maxsize  # an upload is streamed to its end, and only once its sender is known
    body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)  # enough to be refused
    environ["wsgi.input"] = BytesIO(body)
    return len(body)
