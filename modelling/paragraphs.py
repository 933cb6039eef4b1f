"""A manuscript's paragraph, the second kind of item."""

from msgspec import Struct


class Paragraph(Struct, kw_only=True, tag="paragraph", tag_field="kind"):
    id: str = ""
    text: str = ""
