"""Inserting many rows without building a model instance for each, which takes most of bulk_create's time."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model


def insert(model: type[Model], names: Sequence[str], rows: Sequence[tuple[Any, ...]], **same: Any) -> None:
    """`rows` hold numbers and strings for the fields `names`. The rest are `same`, or their defaults."""
    if not rows:
        return
    meta, template = model._meta, model(**same)
    fields = {field.name: field for field in meta.concrete_fields if field is not meta.auto_field}
    columns = [fields.pop(name).column for name in names] + [field.column for field in fields.values()]
    rest = tuple(
        field.get_db_prep_save(field.pre_save(template, True), connection) for field in fields.values()
    )
    quoted = ", ".join(connection.ops.quote_name(str(column)) for column in columns)
    sql = f"INSERT INTO {meta.db_table} ({quoted}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [row + rest for row in rows])
