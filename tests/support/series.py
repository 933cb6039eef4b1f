"""A patent whose tables form series."""

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from modelling.core.tables import Table

POTENCIES, SOLVENTS = ["Compound", "IC50 (nM)", "Ki (nM)"], ["Entry", "Solvent", "Base used"]


def patent(*headers, name="EP1"):
    """A table for each header, none of them in the evaluation set."""
    tables = []
    for n, header in enumerate(headers, 1):
        values = [f"{n}.5", "12"] if header == POTENCIES else ["toluene", "pyridine"]
        rows = [header, *([f"{name}-{n}{row}", *values] for row in range(4))]
        tables.append(Table(id=f"T{n}", label=f"TABLE {n}", rows=rows, header_rows=1))
    return SourceDocument(name=name, items=tables, evaluation={table.id: False for table in tables})


def add_patent(team, *headers, name="EP1"):
    store_documents(team.project, [patent(*headers, name=name)])
    return list(team.project.items.filter(document__name=name).order_by("id").values_list("id", flat=True))
