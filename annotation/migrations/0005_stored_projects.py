import secrets

import msgspec
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone

from modelling.core.scheme import Scheme
from modelling.core.scheme_edits import with_gaps

decode = msgspec.json.Decoder(Scheme).decode


def mark_restored_people(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Earlier restores kept their groups, but not their other roles."""
    restores = apps.get_model("annotation", "Event").objects.filter(
        text="Restored the project from an archive."
    )
    members = apps.get_model("annotation", "Member").objects
    members.filter(project__in=restores.values("project"), active=False).update(restored_roles=["member"])


def keep_what_is_stored(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    drawn = apps.get_model("annotation", "Item").objects.filter(project=models.OuterRef("id"))
    apps.get_model("annotation", "Project").objects.filter(models.Exists(drawn)).update(
        fixed_evaluation_set=True
    )
    ended = apps.get_model("annotation", "Acceptance").objects.filter(state__in=["failed", "revoked"])
    ended.update(ended=timezone.now())


def record_uploads(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Earlier uploads keep their reports on the Import page. Which items they added is not known."""
    for job in apps.get_model("annotation", "Job").objects.filter(kind="import_files").order_by("id"):
        record = apps.get_model("annotation", "Import")(
            project_id=job.project_id, author_id=job.author_id, title=job.title, created=job.created
        )
        if job.result:
            record.report = job.result
        record.save()
        job.arguments["record"] = record.id
        job.save(update_fields=["arguments"])


def date_labels(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A restored label counted as newly added, which hid the gold that had it from every figure."""
    for project in apps.get_model("annotation", "Project").objects.all():
        scheme, versions = decode(project.scheme_definition), project.scheme_versions.order_by("number")
        dated = with_gaps(scheme, [decode(version.definition) for version in versions])
        if dated != scheme:
            project.scheme_definition = definition = msgspec.json.encode(dated).decode()
            project.stale = project.outdated = True
            project.save(update_fields=["scheme_definition", "stale", "outdated"])
            versions.filter(number=scheme.version).update(definition=definition)


def name_installation(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """An install that is in use already has its files at the top of its bucket."""
    in_use = apps.get_model("annotation", "Project").objects.exists()
    prefix = "" if in_use else f"chemtables-{secrets.token_hex(6)}"
    apps.get_model("annotation", "Installation").objects.create(storage_prefix=prefix)


def find_killed_restores(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    projects = apps.get_model("annotation", "Project").objects
    for staging in projects.filter(slug__regex=r"^Restoring-[0-9]+$"):
        target = staging.slug.removeprefix("Restoring-")
        restoration = apps.get_model("annotation", "Restoration").objects.create(project_id=target, seen=None)
        projects.filter(id=staging.id).update(slug=f"Staging-{restoration.id}")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_queue_terms")]
    operations = [
        migrations.RunPython(mark_restored_people),
        migrations.RunPython(keep_what_is_stored),
        migrations.RunPython(record_uploads),
        migrations.RunPython(date_labels),
        migrations.RunPython(name_installation),
        migrations.RunPython(find_killed_restores),
    ]
