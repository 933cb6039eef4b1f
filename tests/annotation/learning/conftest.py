import pytest
from django.db import connection

RESTART = {
    "sqlite": "DELETE FROM sqlite_sequence WHERE name = 'annotation_{}'",
    "postgresql": "ALTER TABLE annotation_{} ALTER id RESTART",
}


@pytest.fixture(autouse=True)
def _same_ids(db):
    """The learner's draws go by ids, which would depend on the tests before. The roll-back undoes this."""
    with connection.cursor() as cursor:
        for table in ("project", "item"):
            cursor.execute(RESTART[connection.vendor].format(table))
