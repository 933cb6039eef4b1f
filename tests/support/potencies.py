"""An invented patent with two tests under one header, a table of names, and a composition."""

from annotation.importing.actions.imports import store_documents
from tests.support.documents.patents import ep_patent, read_one, tables, tgroup

NAMES = ["4-(3-chlorophenyl)-2-methylpyridin-3-amine", "5-fluoro-1-(4-methylphenyl)indole-2-carboxamide"]
ENZYME, CELLS = "Test Example 1: Kinase inhibition", "Test Example 2: Growth of cells"


def _table(number, header, *rows):
    widths = " ".join(["30"] * len(header.split("|")))
    return tables(tgroup(widths, *rows, head=[header], unit="mm"), id=f"t{number}", title=f"Table {number}")


def potency_patent(number="9900001"):
    pairs = "Example No.|IC50 (nM)|Example No.|IC50 (nM)"
    parts = [
        _table(1, "Ex|Chemical name", f"1|{NAMES[0]}", f"2|{NAMES[1]}"),
        f"<heading>{ENZYME}</heading><p>The enzyme was inhibited as Tables 2 and 3 show.</p>",
        _table(2, pairs, "1|25|3|&lt;0.2", "2|4.5|4|n.d."),
        _table(3, "Example No.|IC50 (nM)", "5|120", "6|7"),
        f"<heading>{CELLS}</heading><p>Growth was inhibited as Table 4 shows.</p>",
        _table(4, "Example No.|IC50 (nM)", "1|6500", "2|310"),
        "<heading>Formulation Example 1</heading><p>Tablets were pressed.</p>",
        _table(5, "Ingredient|Tablet A|Tablet B", "Lactose|55|60", "Talc|16|11"),
    ]
    return ep_patent("".join(parts), number)


def import_potencies(project):
    """The items' ids by the tables' numbers."""
    store_documents(project, [read_one(potency_patent())])
    return {int(source_id[1:]): id_ for source_id, id_ in project.items.values_list("source_id", "id")}
