"""Putting an import right: replacing, removing and excluding."""

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotation.importing.actions import corrections, late_images, undoing
from annotation.models.documents import Correction
from annotation.models.items import decode_content
from annotation.models.projects import Role
from annotation.models.work import Annotation
from tests.support.documents.patents import ep_patent, picture, simple, zipped
from tests.support.importing import IMAGE_ONLY, bring, column, counts, patent
from tests.support.team import run_jobs


def version(*values, number=1):
    """A table for each value. "3:x" is TABLE 3, whatever its place."""
    parts = [value.rpartition(":") for value in values]
    body = "".join(simple(v, f"T{n}", f"TABLE {label or n}") for n, (label, _, v) in enumerate(parts, 1))
    return patent(number, body=body)


def agree(team, *items):
    for item in items:
        assert team.a.label(item, "RX").status_code == team.b.label(item, "RX").status_code == 201


def cells(team):
    return [decode_content(json).rows[1][1] for json in column(team, "content__json")]


def digests(team):
    return [decode_content(json).images[0].digest for json in column(team, "content__json")]


def document_id(team, number):
    return team.project.documents.get(name=f"US990000{number}B2").id


def test_a_corrected_patent_is_described_and_offered_and_replaced_on_request(team):
    bring(team, version("12", "30"))
    changed, same = column(team, "id")
    agree(team, changed, same)
    report = bring(team, version("21", "30", "44"))
    assert (report.differing, report.items, cells(team)) == (1, 0, ["12", "30"])
    (offer,) = team.manager.get("corrections/").json()["results"]
    assert offer["differences"][:2] == ["TABLE 1: row 2, column 2 “12” became “21”.", "TABLE 3 is new."]

    assert (
        team.manager.post(f"documents/{document_id(team, 1)}/corrections/{offer['id']}/").json()["count"] == 1
    )
    assert (cells(team), column(team, "status")) == (["21", "30", "44"], ["open", "gold", "open"])
    history = team.project.items.get(id=changed).history.order_by("id")
    assert [row.origin for row in history] == ["agreed", ""] and "“12” became “21”" in history[1].reason
    assert Annotation.objects.filter(assignment__item=changed).count() == 2
    assert changed in team.a.next(5) and changed in team.b.next(5)
    agree(team, changed)
    assert column(team, "status")[0] == "gold"
    assert (
        team.manager.post(f"documents/{document_id(team, 1)}/corrections/{offer['id']}/").status_code == 409
    )
    assert counts(bring(team, version("21", "30", "44"))) == {corrections.ALREADY_THERE: 1}


def test_only_the_version_that_was_shown_can_be_taken_and_it_can_be_dropped(team):
    bring(team, version("12"))
    bring(team, version("21"))
    first = Correction.objects.get().id
    bring(team, version("22"))
    assert team.manager.post(f"documents/{document_id(team, 1)}/corrections/{first}/").status_code == 409
    assert (
        team.manager.send(
            "delete", f"documents/{document_id(team, 1)}/corrections/{Correction.objects.get().id}/"
        ).status_code
        == 204
    )
    assert (cells(team), Correction.objects.count()) == (["12"], 0)


def test_an_answer_to_the_old_cells_does_not_count_and_search_finds_the_new(team):
    bring(team, version("oldvalue"))
    run_jobs(), run_jobs()
    (item,) = team.a.next()
    bring(team, version("newvalue"), replace=True)
    assert team.a.label(item, "RX").status_code == 409
    assert team.a.next() == [item] and team.a.label(item, "RX").status_code == 201
    run_jobs(), run_jobs()
    found = [team.manager.get("items/", search=word).json()["results"] for word in ("oldvalue", "newvalue")]
    assert list(map(len, found)) == [0, 1]


def test_tables_keep_their_work_when_others_come_and_go_around_them(team):
    bring(team, version("1", "2", "3"))
    worked, kept, _ = column(team, "id")
    agree(team, worked, kept)
    bring(team, version("8:new", "9:newer", "2:2"), replace=True)
    # T1 is paired by its id at last; the untouched T3 is deleted, and its id goes to the table that moved.
    assert list(zip(cells(team), column(team, "source_id"), column(team, "status"), strict=True)) == [
        ("new", "T1", "open"),
        ("2", "T3", "gold"),
        ("newer", "T2", "open"),
    ]
    bring(team, version("8:new", "9:newer"), replace=True)
    assert column(team, "status") == ["open", "excluded", "open"]
    assert counts(bring(team, version("8:new", "9:newer"))) == {corrections.ALREADY_THERE: 1}


@pytest.mark.parametrize("corrected", [1, 2])
def test_an_identical_table_elsewhere_keeps_the_gold_and_the_answers(team, corrected):
    bring(team, *(version("12", number=n) for n in (1, 2, 3)))
    ids = column(team, "id")
    agree(team, ids[0])
    bring(team, version("21", number=corrected), replace=True)
    changed = ids.pop(corrected - 1)
    others = team.project.items.filter(id__in=ids).order_by("id")
    assert [(item.status, item.twin_of_id) for item in others] == [("gold", None), ("gold", ids[0])]
    assert others[0].assignments.filter(state="answered").count() == 2
    assert team.a.next(5) == team.b.next(5) == [changed]


def test_a_table_corrected_into_another_becomes_its_twin(team):
    bring(team, version("12"), version("21", number=2))
    bring(team, version("12", number=2), replace=True)
    first, _ = column(team, "id")
    assert (column(team, "twin_of"), team.a.next(5)) == ([None, first], [first])


def test_other_details_are_offered_too_and_blank_ones_filled(team):
    bring(team, patent(1))
    team.project.documents.update(title="")
    assert counts(bring(team, patent(1))) == {corrections.ALREADY_THERE: 1}
    assert team.project.documents.get().title
    bring(team, patent(1, ipc="A61K"))
    assert Correction.objects.get().differences == ["Its IPC “C07D 213/04” became “A61K 213/04”."]


def test_the_command_says_what_differs_and_replaces_any_file_on_request(db, tmp_path, capsys):
    def run(value, **options):
        (tmp_path / "p.xml").write_bytes(version(value))
        (tmp_path / "data.csv").write_text(f"Ex,Yield\n1,{value}\n")
        call_command(
            "import", tmp_path / "p.xml", *[tmp_path / "data.csv"] * (value != "20"), project="p", **options
        )
        return capsys.readouterr().out

    run("12")
    assert "“12” became “20”" in (out := run("20")) and "--replace" in out
    assert run("21", replace=True).startswith("Replaced 2 documents")


def test_all_of_an_imports_corrections_are_taken_at_once(team):
    bring(team, version("1"), version("2", number=2))
    report = bring(team, version("3"), version("4", number=2))
    assert team.manager.post(f"imports/{report.id}/replace/").status_code == 200
    assert (cells(team), Correction.objects.count()) == (["3", "4"], 0)


@pytest.mark.parametrize("at_once", [200, 0])
@pytest.mark.django_db(transaction=True)  # files go only once the removal is committed
def test_an_import_is_removed_and_its_twins_elsewhere_go_on(team, monkeypatch, at_once):
    monkeypatch.setattr(undoing, "AT_ONCE", at_once)
    wrong = bring(team, version("1", "2"), version("2", number=2), files={"0.pdf": b"%PDF-1"})
    bring(team, version("2", number=3), version("2", number=4))
    pdf = team.project.documents.exclude(pdf="").get().pdf
    assert team.manager.send("delete", f"imports/{wrong.id}/").json()["count"] == 3
    run_jobs()
    heir, _ = column(team, "id")
    assert (column(team, "twin_of"), team.a.next(5)) == ([None, heir], [heir])
    assert (team.project.documents.count(), default_storage.exists(pdf)) == (2, False)
    assert [(i["items"], i["undone"]) for i in team.manager.get("imports/").json()["results"]] == [
        (2, ""),
        (0, "removed"),
    ]
    assert bring(team, version("1", "2")).items == 2


def test_removing_a_larger_sample_leaves_the_smaller(team):
    bring(team, version("1", "2", "3"), sample=1)
    first = column(team, "id")
    team.manager.send("delete", f"imports/{bring(team, version('1', '2', '3')).id}/")
    assert column(team, "id") == first


def test_what_was_worked_on_is_never_removed_but_can_be_excluded(team):
    report = bring(team, version("1", "2"), version("1", number=2), version("9", number=3))
    first, *_ = column(team, "id")
    team.a.label(first, "RX")
    for path in (f"imports/{report.id}/", f"documents/{document_id(team, 1)}/"):
        refusal = team.manager.send("delete", path)
        assert refusal.status_code == 409 and "US9900001B2" in refusal.json()["detail"]
    assert team.manager.send("delete", f"documents/{document_id(team, 3)}/").status_code == 200

    assert (
        team.manager.post(f"documents/{document_id(team, 1)}/exclude/", reason="Wrong patent").status_code
        == 200
    )
    twin = column(team, "id")[2]
    assert column(team, "status") == ["excluded", "excluded", "open"]
    assert (team.a.next(5), team.b.next(5)) == ([], [twin])
    team.b.label(twin, "RX")
    bring(team, version("2", number=4))
    assert column(team, "status")[2:] == ["gold", "open"]
    team.manager.post(f"imports/{report.id}/exclude/")
    assert (column(team, "status"), Annotation.objects.count()) == (["excluded"] * 3 + ["open"], 2)


def test_a_manager_cannot_exclude_what_their_group_has_yet_to_label(team):
    report = bring(team, version("1"))
    assert team.join("lead", Role.MANAGER, "A").post(f"imports/{report.id}/exclude/").status_code == 403


def test_a_loose_image_is_not_guessed_even_if_only_one_patent_lacks_it(team):
    bring(team, ep_patent(IMAGE_ONLY), ep_patent(simple(), "9900002"))
    assert bring(team, files={"imgb0001.tif": picture()}).images == 0
    assert bring(team, files={"a.zip": zipped({"EP9900001A1/imgb0001.tif": picture()})}).images == 0
    report = bring(team, files={"a.zip": zipped({"EP9900001/imgb0001.tif": picture()})})
    assert [(r.reason, r.names) for r in report.remarks] == [(late_images.GOT_IMAGES, ["EP9900001B1, t"])]


def test_patents_in_one_file_do_not_share_the_images_beside_it(team):
    bulk = ep_patent(IMAGE_ONLY) + b"\n" + ep_patent(IMAGE_ONLY, "9900002")
    bring(team, bulk, files={"imgb0001.tif": picture()})
    assert digests(team) == ["", ""]


OWN = {
    "with the patent": {"p.xml": ep_patent(IMAGE_ONLY), "imgb0001.tif": picture(9)},
    "in its folder": {"EP9900001/imgb0001.tif": picture(9)},
}


@pytest.mark.parametrize("own", OWN)
@pytest.mark.parametrize("worked", [False, True])
def test_the_patents_own_image_beats_a_loose_one(team, own, worked):
    bring(team, ep_patent(IMAGE_ONLY))
    bring(team, files={"imgb0001.tif": picture()})
    loose = digests(team)
    if worked:
        agree(team, *column(team, "id"))
        report = bring(team, files={"a.zip": zipped(OWN[own])})
        assert digests(team) == loose and (report.differing or report.failed)
    bring(team, files={"a.zip": zipped(OWN[own])}, replace=worked)
    assert digests(team) != loose and team.a.next() == column(team, "id")
