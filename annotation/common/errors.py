from modelling.core.errors import UserError


class ForbiddenError(UserError):
    """The rules don't let this person do that."""


class ConflictError(UserError):
    """Someone or something else came first."""


class LostFileError(UserError):
    """A stored file is gone or damaged."""
