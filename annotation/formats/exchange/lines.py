"""A table as one line of JSON Lines. Export and classify add their own fields to it."""

from typing import Any

from msgspec.structs import asdict

from modelling.core.tables import Table


def table_line(document: str, table: Table) -> dict[str, Any]:
    """Spans, scripts and images stay Structs: encode the line with msgspec."""
    fields = asdict(table)
    return {"document": document, "table": fields.pop("id"), **fields}
