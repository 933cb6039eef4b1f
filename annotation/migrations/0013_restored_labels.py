"""A restored label counted as newly added, which hid the gold that had it from every figure."""

from typing import Any

import msgspec
from django.db import migrations

from modelling.core.scheme import Scheme
from modelling.core.scheme_edits import with_gaps

decode = msgspec.json.Decoder(Scheme).decode


def date_labels(apps: Any, editor: object) -> None:
    for project in apps.get_model("annotation", "Project").objects.all():
        scheme, versions = decode(project.scheme_definition), project.scheme_versions.order_by("number")
        dated = with_gaps(scheme, [decode(version.definition) for version in versions])
        if dated != scheme:
            project.scheme_definition = definition = msgspec.json.encode(dated).decode()
            project.stale = project.outdated = True
            project.save(update_fields=["scheme_definition", "stale", "outdated"])
            versions.filter(number=scheme.version).update(definition=definition)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0012_true_counts")]
    operations = [migrations.RunPython(date_labels)]
