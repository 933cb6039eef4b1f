"""A report's tables as a download."""

from collections.abc import Callable, Mapping
from io import BytesIO

from django.http import FileResponse

from annotation.common.api.fields import TextField
from annotation.common.api.serializers import InputSerializer
from annotation.formats.exchange.sheets import Rows, write_csv
from modelling.core.errors import UserError


class SheetChoiceSerializer(InputSerializer):
    csv = TextField(default="", help_text="One sheet as CSV, in place of a workbook of all.")


def spreadsheet(name: str, sheets: Mapping[str, Callable[[], Rows]], csv: str) -> FileResponse:
    out = BytesIO()
    if not csv:
        from annotation.formats.exchange.books import write_xlsx  # openpyxl is slow to import

        write_xlsx(out, {title: rows() for title, rows in sheets.items()})
    elif csv in sheets:
        write_csv(out, sheets[csv]())
    else:
        raise UserError(f"There is no sheet {csv!r}. Choose from {', '.join(sheets)}.")
    out.seek(0)
    filename = f"{name}-{csv}.csv" if csv else f"{name}.xlsx"
    return FileResponse(out, as_attachment=True, filename=filename)
