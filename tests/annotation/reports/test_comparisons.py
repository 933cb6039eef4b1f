import pytest

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.imports import store_documents
from annotation.learning.queries.near_matches import near_match_gold
from annotation.models.suggestions import NEAR_MATCH
from annotation.models.work import Assignment
from modelling.core.tables import Image, Table
from tests.support.team import run_jobs


def assay(name, first, changed=""):
    rows = [["Example", "IC50 (nM)"], *([f"{n}", f"{n * 7}.5"] for n in range(first, first + 12))]
    rows[3][1] = changed or rows[3][1]
    return Table(id=name, rows=rows, header_rows=1)


def add_family(team):
    application = [assay("T1", 1), assay("T2", 20)]
    grant = [assay("T1", 40), assay("T2", 1, "<b>27.5"), assay("T3", 20)]
    store_documents(
        team.project,
        [
            SourceDocument(name="US1A1", items=application, gold={"T1": ["PHARM"]}, filings=["US12"]),
            SourceDocument(name="US2B2", items=grant, filings=["US12"]),
        ],
    )
    team.project.items.update(evaluation=False)


@pytest.mark.parametrize("names", [{"a": "us 1 a1", "b": "US2B2"}, {}])
def test_a_near_match_shows_its_cells_and_gets_gold_only_as_a_suggestion(team, names):
    add_family(team)
    assert team.manager.post("compare/", **names).status_code == 202
    run_jobs()
    (row,) = team.harmonizer.get("compare/").json()["results"]
    found = team.harmonizer.get(f"compare/{row['id']}/").json()
    near, same = found["pairs"]
    assert [(change["a"]["text"], change["b"]["text"]) for change in near["differences"]] == [
        ("21.5", "<b>27.5")
    ]
    assert (near["twins"], same["twins"], [table["source_id"] for table in found["only_b"]]) == (
        False,
        True,
        ["T1"],
    )
    offer = team.project.scheme.mask(["PHARM"]), near["similarity"], near["a"]["id"]
    assert near_match_gold(team.project) == {near["b"]["id"]: offer}
    assert team.project.items.get(id=near["b"]["id"]).gold is None
    team.project.items.update(evaluation=True)
    assert near_match_gold(team.project) == {}
    assert team.manager.post("compare/").status_code == 400


def test_the_suggestion_reaches_an_assisted_group_only(team):
    add_family(team)
    Assignment.objects.update(unassisted=False)
    team.manager.post("compare/")
    run_jobs()
    run_jobs()
    near = team.project.items.get(document__name="US2B2", source_id="T2").id
    assisted, blind = (
        next(item for item in person.post("next/", count=5).json()["items"] if item["id"] == near)
        for person in (team.b, team.a)
    )
    assert (assisted["suggestion"]["labels"], assisted["suggestion"]["source"]) == (["PHARM"], NEAR_MATCH)
    assert blind["suggestion"] is None


@pytest.mark.parametrize(("b", "message"), [("US1A1", "two different"), ("US9", "no document called 'US9'")])
def test_a_wrong_name_is_explained(team, b, message):
    add_family(team)
    assert message in team.manager.post("compare/", a="US1A1", b=b).json()["detail"]


def add_look_alikes(team):
    """Tables with the same cells, but another caption, another note, or images that are missing."""

    def document(name, degrees, runs):
        tables = [
            assay("T1", 1),
            assay("T2", 20),
            assay("T3", 40),
            Table(id="T4", label="TABLE 4", rows=[[""]]),
        ]
        tables[0].caption, tables[1].notes = f"Inhibition at {degrees}° C.", [f"Means of {runs} runs"]
        tables[2].caption = "Against kinase B" if runs == 3 else "Against  kinaseB"
        tables[3].images = [Image(0, 0, f"{name}.TIF")]
        return SourceDocument(name=name, items=tables, filings=["US12"])

    store_documents(team.project, [document("US1A1", 37, 3), document("US2B2", 25, 2)])
    team.manager.post("compare/")
    run_jobs()


def test_captions_notes_and_missing_images_are_not_called_the_same(team):
    add_look_alikes(team)
    (row,) = team.harmonizer.get("compare/").json()["results"]
    assert row["differing"] == 2
    pairs = team.harmonizer.get(f"compare/{row['id']}/").json()["pairs"]
    assert [[(d["b"]["place"], d["b"]["text"]) for d in pair["differences"]] for pair in pairs] == [
        [("caption", "Inhibition at 25° C.")],
        [("note", "Means of 2 runs")],
        [],
        [],
    ]
    assert ["missing" in pair["caveat"] for pair in pairs] == [False, False, False, True]
