"""A trigram index on SearchText. SQLite drops the triggers whenever a migration rebuilds that table."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE search_trigrams USING fts5(
            text, content=annotation_searchtext, content_rowid=item_id,
            tokenize='trigram case_sensitive 1', detail=none, columnsize=0)""",
        """CREATE TRIGGER search_text_added AFTER INSERT ON annotation_searchtext BEGIN
            INSERT INTO search_trigrams (rowid, text) VALUES (new.item_id, new.text); END""",
        """CREATE TRIGGER search_text_deleted AFTER DELETE ON annotation_searchtext BEGIN
            INSERT INTO search_trigrams (search_trigrams, rowid, text)
            VALUES ('delete', old.item_id, old.text); END""",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        "CREATE INDEX search_trigrams ON annotation_searchtext USING gin (text gin_trgm_ops)",
    ],
}


def create_index(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
