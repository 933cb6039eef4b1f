from msgspec import Struct


class Record(Struct, kw_only=True, gc=False):
    """One value of a table, with what it belongs to. What is unknown is empty."""

    document: str = ""
    table: str = ""
    row: int
    column: int
    text: str
    subject: str = ""
    name: str = ""
    smiles: str = ""
    property: str = ""
    conditions: dict[str, str] = {}
    relation: str = ""
    value: float | None = None
    upper: float | None = None
    error: float | None = None
    unit: str = ""
    grade: str = ""
    context: str = ""
    doubtful: bool = False
    confirmed: bool = False
