"""A write applies to what its author saw. Whatever a manager can change is shown with a `seen`."""

import hashlib
from typing import ClassVar


def seen_of(*state: object) -> str:
    """Short, since one header holds those of 500 items. Give it only what the caller may see."""
    return hashlib.sha256(repr([str(part) for part in state]).encode()).hexdigest()[:8]


class Edited:
    """A row that managers change in a form."""

    EDITED: ClassVar[tuple[str, ...]]

    @property
    def seen(self) -> str:
        return seen_of(*(getattr(self, field) for field in self.EDITED))
