"""ChemTables in a notebook, with no database.

tables = chemtables.read("EP3882239A1.xml")
chemtables.classify(tables)
chemtables.records(tables).to_frame()
"""

from annotation.records.notebook import Record, Records, Table, classify, read, records
from modelling.core.errors import UserError

__all__ = ["Record", "Records", "Table", "UserError", "classify", "read", "records"]
