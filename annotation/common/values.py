"""Checked types for values that users send."""

from typing import Annotated

from msgspec import Meta

Id = Annotated[int, Meta(ge=1, le=2**53)]
Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"\S")]
GroupName = Annotated[str, Meta(min_length=1, max_length=50, pattern=r"\S")]
Comment = Annotated[str, Meta(max_length=10_000)]
