import csv
import json
import subprocess
import sys
from collections import Counter
from io import StringIO

import pytest
from django.core.management import call_command

from annotation.management import per_document
from tests.support.documents.patents import simple, us_patent, zipped
from tests.support.install import Install
from tests.support.shared import ROOT

ASSIGNEE = (
    "<assignees><assignee><addressbook><orgname>=Müller AG</orgname></addressbook></assignee></assignees>"
)


def run(*arguments, out=None, err=None):
    call_command(
        "classify", *map(str, arguments), stdout=(out := out or StringIO()), stderr=err or StringIO()
    )
    return out.getvalue()


def rows(text):
    return list(csv.DictReader(StringIO(text)))


def week(count):
    """The nth patent has n % 3 tables."""
    return b"".join(
        us_patent(
            "<p>Text.</p>" + "".join(simple(str(n), id=f"T{table}") for table in range(n % 3)),
            number=f"0990{n:04}",
            front=ASSIGNEE,
        )
        for n in range(count)
    )


def test_every_document_gets_a_row_that_adds_up_its_tables(tmp_path):
    (tmp_path / "week.xml").write_bytes(week(4))
    (tmp_path / "without.xml").write_bytes(us_patent("<p>Text.</p>", number="09910000"))
    found = rows(run(tmp_path, "--per-document"))
    assert list(found[0].items())[:6] == [
        ("document", "US9900000B2"),
        ("title", "Invented C5 pyridines"),
        ("date", "2020-01-07"),
        ("ipc", "C07D 213/04"),
        ("applicant", "'=Müller AG"),
        ("tables", "0"),
    ]
    assert [row["tables"] for row in found] == ["0", "1", "2", "0", "0"]
    lines = list(map(json.loads, run(tmp_path).splitlines()))
    assert list(found[0])[6:] == list(lines[0]["probabilities"])
    counts = Counter({(row["document"], code): int(row[code]) for row in found for code in list(row)[6:]})
    assert +counts == Counter((line["document"], code) for line in lines for code in line["labels"])


def test_workers_give_the_same_rows_and_a_bad_document_costs_only_its_own(tmp_path, monkeypatch):
    broken = us_patent(simple(), number="09920000").replace(b"</tables>", b"")
    (tmp_path / "week.zip").write_bytes(zipped({"week.xml": broken + week(20)}))

    def outputs():
        out, err = StringIO(), StringIO()
        with pytest.raises(SystemExit):
            run(tmp_path / "week.zip", "--per-document", out=out, err=err)
        return out.getvalue(), err.getvalue()

    alone = outputs()
    assert len(rows(alone[0])) == 20 and "document 1 (US09920000)" in alone[1]
    monkeypatch.setattr(per_document, "BATCH_BYTES", 1)
    monkeypatch.setattr(per_document, "cpu_count", lambda: 2)
    monkeypatch.setattr(per_document, "predict", None)  # only workers can classify now
    assert outputs() == alone


def test_classifying_and_importing_predictions_do_not_wait_for_scikit_learn(tmp_path):
    script = (
        "import sys, django; django.setup();"
        "from annotation.management.commands import classify, importpredictions;"
        "classify.starter(); sys.exit('sklearn' in sys.modules)"
    )
    environment = Install(tmp_path / "home", DJANGO_SETTINGS_MODULE="chemtables_site.settings").environment
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=ROOT, check=True)
