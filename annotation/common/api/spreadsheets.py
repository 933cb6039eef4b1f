"""A report's tables as a download."""

from collections.abc import Callable, Mapping
from io import BytesIO

from django.http import FileResponse
from msgspec import Struct

from annotation.formats.exchange.sheets import Rows, write_csv
from modelling.core.errors import UserError


class SheetChoice(Struct):
    csv: str = ""  # one sheet as CSV, in place of a workbook of all


def spreadsheet(name: str, sheets: Mapping[str, Callable[[], Rows]], choice: SheetChoice) -> FileResponse:
    out = BytesIO()
    if not choice.csv:
        from annotation.formats.exchange.books import write_xlsx  # openpyxl is slow to import

        write_xlsx(out, {title: rows() for title, rows in sheets.items()})
    elif choice.csv in sheets:
        write_csv(out, sheets[choice.csv]())
    else:
        raise UserError(f"There is no sheet {choice.csv!r}. Choose from {', '.join(sheets)}.")
    out.seek(0)
    filename = f"{name}-{choice.csv}.csv" if choice.csv else f"{name}.xlsx"
    return FileResponse(out, as_attachment=True, filename=filename)
