import csv
import io
import os
import subprocess
import sys

import pytest

import chemtables
from tests.support.documents.patents import RULE, tables, tgroup, us_patent
from tests.support.potencies import CELLS, ENZYME, NAMES, potency_patent
from tests.support.shared import ROOT


@pytest.fixture
def patent(tmp_path):
    path = tmp_path / "EP3882239A1.xml"
    path.write_bytes(potency_patent())
    return path


def test_the_example_in_the_docs_runs_without_django(patent):
    example = (ROOT / "docs/examples/ic50_frame.py").read_text()
    assert example in (ROOT / "docs/records.md").read_text()
    environment = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
    printed = subprocess.check_output(
        [sys.executable, "-c", f"{example}\nimport sys; assert 'django' not in sys.modules"],
        cwd=patent.parent,
        env=environment | {"PYTHONPATH": str(ROOT)},
        text=True,
    )
    rows = [row for row in csv.DictReader(io.StringIO(printed)) if row["subject"] == "1"]
    assert [(row["name"], row["value"], row["context"].split(" | ")[0]) for row in rows] == [
        (NAMES[0], "25.0", ENZYME),
        (NAMES[0], "6500.0", CELLS),
    ]


def test_one_table_still_gets_the_names_of_its_document(patent):
    first, _ = chemtables.records(chemtables.read(patent)[3])
    assert (first.name, first["value"]) == (NAMES[0], 6500)
    assert chemtables.records([]).to_frame().shape == (0, 19)


def test_a_table_shows_itself_and_resolves_merged_cells(tmp_path):
    top = '<entry/><entry namest="2" nameend="3">IC50 &lt;b&gt;</entry>'
    group = tgroup("50 50 50", "1|5|6", RULE, head=[RULE, top, "Ex.|JAK1|JAK2", RULE])
    (tmp_path / "us.xml").write_bytes(us_patent(tables(group)))
    [table] = chemtables.read(str(tmp_path / "us.xml"))
    assert table.to_frame()["IC50 <b>", "JAK2"].tolist() == ["6"]
    assert '<th rowspan="1" colspan="2">IC50 &lt;b&gt;</th>' in table._repr_html_()
    assert repr(table) == "<US9900001B2 TABLE-US-00001: 3 rows, 3 columns>"


def test_classify_uses_the_first_day_model(patent):
    result = chemtables.classify(chemtables.read(patent))[1]
    assert result.labels == ["PHARM"]
    assert max(result.probabilities, key=result.probabilities.get) == "PHARM"


def test_bad_input_is_named(patent):
    missing = patent.with_name("missing.xml")
    with pytest.raises(chemtables.UserError, match=r"missing\.xml"):
        chemtables.read(missing)
    with pytest.warns(UserWarning, match=r"missing\.xml"):
        assert len(chemtables.read([patent, missing])) == 5
    with pytest.raises(chemtables.UserError, match=r"chemtables\.read"):
        chemtables.records(str(patent))
