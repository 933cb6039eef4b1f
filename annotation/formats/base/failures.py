"""What a bad file may raise, and the message that it gets for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotation.formats.base import archives
from annotation.formats.base.document import Skipped
from modelling.core.errors import UserError

FAILURES = (UserError, OSError, *archives.DAMAGE)


def failure(path: str, error: Exception, document: str = "") -> Skipped:
    if isinstance(error, UserError):
        reason = str(error)
    elif isinstance(error, OSError) and error.strerror:
        reason = f"{error.strerror}."
    else:
        reason = "The archive is cut off or damaged."
    return Skipped(path, reason, document, failed=True)


@contextmanager
def naming(place: Path | str) -> Iterator[None]:
    """Puts the place before the cause of any refusal."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from error
