"""Triggers that note which items change, for `common.queries.counting`, and two indexes.

SQLite drops a table's triggers whenever a migration rebuilds it: such a migration must make them again.
"""

from collections.abc import Iterator

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# By table: the column that leads to a row's item, and the other columns that counts may read.
# A change to a table with no such column may concern any item.
WATCHED = {
    "item": ("id", "project_id document_id twin_of_id rows columns evaluation status gold gold_origin gold_version spot_check"),
    "assignment": ("item_id", "group_id state paused annotator_id answered final labels scheme_version"),
    "annotation": ("assignment_id", "author_id refusal labels shown given_with_id comment"),
    "handout": ("item_id", "annotator_id group_id skipped barred comment"),
    "gold": ("item_id", "author_id"),
    "candidate": ("item_id", "acceptance_id"),
    "tokencount": ("item_id", "cells in_cells in_caption"),
    "exercise": ("item_id", ""),
    "document": ("", "batch_id"),
    "acceptance": ("", "state"),
}
NOTES = {
    "sqlite": ["CREATE TABLE item_changes (stamp integer PRIMARY KEY, item integer, assignment integer)"],
    "postgresql": [
        """CREATE TABLE item_changes (
            stamp bigint DEFAULT pg_current_xact_id()::text::bigint, item bigint, assignment bigint)""",
        "CREATE INDEX item_changes_by_stamp ON item_changes (stamp)",
        """CREATE FUNCTION items_truncated() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN INSERT INTO item_changes (item) VALUES (0); RETURN NULL; END'""",
        "CREATE TRIGGER items_truncated AFTER TRUNCATE ON annotation_item EXECUTE FUNCTION items_truncated()",
    ],
}


def triggers(vendor: str, table: str, owner: str, others: str) -> Iterator[str]:
    columns = [f'"{name}"' for name in f"{owner} {others}".split()]
    old, new = (", ".join(f"{row}.{column}" for column in columns) for row in ("old", "new"))
    differs = f"WHEN (({old}) {'IS NOT' if vendor == 'sqlite' else 'IS DISTINCT FROM'} ({new}))"
    note = f"INSERT INTO item_changes ({'assignment' if owner == 'assignment_id' else 'item'}) SELECT"
    events = {"updated": (f"UPDATE OF {', '.join(columns)}", differs, f"{note} 0;")}
    if owner:
        both = f"{note} new.{owner}; {note} old.{owner} WHERE old.{owner} <> new.{owner};"
        events = {
            "updated": (*events["updated"][:2], both),
            "inserted": ("INSERT", "", f"{note} new.{owner};"),
            "deleted": ("DELETE", "", f"{note} old.{owner};"),
        }
    for verb, (event, condition, body) in events.items():
        name = f"{table}_{verb}"
        head = f"CREATE TRIGGER {name} AFTER {event} ON annotation_{table} FOR EACH ROW {condition}"
        if vendor == "sqlite":
            yield f"{head} BEGIN {body} END"
        else:
            yield f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN {body} RETURN NULL; END'"
            yield f"{head} EXECUTE FUNCTION {name}()"


def watch(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    vendor = editor.connection.vendor
    for statement in NOTES[vendor]:
        editor.execute(statement)
    for table, columns in WATCHED.items():
        for statement in triggers(vendor, table, *columns):
            editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_stored_tables")]
    operations = [
        migrations.AddIndex(
            "assignment",
            models.Index(
                fields=["group", "state", "answered"],
                condition=models.Q(answered__isnull=False),
                name="answers_by_time",
            ),
        ),
        migrations.AddIndex("item", models.Index(fields=["document", "project"], name="items_of_document")),
        migrations.RunPython(watch),
    ]
