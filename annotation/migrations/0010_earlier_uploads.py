"""Earlier uploads keep their reports on the Import page. Which items they added is not known."""

from typing import Any

from django.db import migrations


def record_uploads(apps: Any, editor: object) -> None:
    for job in apps.get_model("annotation", "Job").objects.filter(kind="import_files").order_by("id"):
        record = apps.get_model("annotation", "Import")(
            project_id=job.project_id, author_id=job.author_id, title=job.title, created=job.created
        )
        if job.result:
            record.report = job.result
        record.save()
        job.arguments["record"] = record.id
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0009_imports_and_corrections")]
    operations = [migrations.RunPython(record_uploads)]
