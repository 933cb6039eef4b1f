from typing import Any

import msgspec
from django.db import migrations, models

from modelling.core.series import number_series
from modelling.core.tables import Table


def find_stored_series(apps: Any, schema_editor: Any) -> None:
    items = apps.get_model("annotation", "Item").objects.using(schema_editor.connection.alias)
    sizes = items.filter(project__kind="table").values("document").annotate(size=models.Count("id"))
    for document in list(sizes.filter(size__gt=1).values_list("document", flat=True)):
        rows = list(items.filter(document=document).order_by("id").values_list("id", "content__json"))
        numbers = number_series([msgspec.json.decode(json, type=Table) for _, json in rows])
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE annotation_item SET series = %s WHERE id = %s",
                [(number, id_) for (id_, _), number in zip(rows, numbers, strict=True) if number],
            )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0018_series")]
    operations = [migrations.RunPython(find_stored_series, migrations.RunPython.noop)]
