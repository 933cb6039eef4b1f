"""How a failure is told, by endpoints and pages alike."""

from django.core.exceptions import ObjectDoesNotExist

from annotation.errors import ConflictError, ForbiddenError
from modelling.errors import UserError

EXPECTED = (UserError, ObjectDoesNotExist)


def describe(error: Exception) -> tuple[int, str]:
    """The status and sentence for one of EXPECTED."""
    if isinstance(error, ObjectDoesNotExist):
        return 404, "There is no such thing here, or you have no access to it."
    status = 403 if isinstance(error, ForbiddenError) else 409 if isinstance(error, ConflictError) else 400
    return status, str(error)
