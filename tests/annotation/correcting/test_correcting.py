"""Correcting, splitting, joining and marking tables, and what becomes of their labels."""

from io import BytesIO

import pytest

from annotation.correcting.actions import marking
from annotation.exporting.queries.archive import write_archive
from annotation.exporting.queries.exports import exported_items
from annotation.importing.actions import corrections
from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.labelling.queries.context import surroundings
from annotation.models.projects import Member, Role
from annotation.models.revisions import Revision
from modelling.core.progress import no_progress
from modelling.core.tables import Table
from tests.support.documents.patents import entries, simple
from tests.support.documents.printing import printed
from tests.support.importing import bring, column, counts, patent
from tests.support.team import Team, run_jobs, table

TWO = simple("12") + simple("34", "TABLE-US-00002", "TABLE 2")


def state(person, item):
    return person.get(f"items/{item}/cells/").json()


def edit(person, item, action, **fields):
    now = state(person, item)
    if action == "join" and now["following"]:
        fields.setdefault("following_seen", now["following"]["seen"])
    return person.post(f"items/{item}/cells/", **{"action": action, "seen": now["seen"]} | fields)


def retype(person, item, text, **more):
    return edit(person, item, "cell", row=1, column=1, text=text, **more)


def agree(team, *items):
    for item in items:
        assert {person.label(item, "RX").status_code for person in (team.a, team.b)} == {201}


def test_a_correction_keeps_gold_and_the_reading_and_is_searched(team):
    (item,) = team.add(1)
    agree(team, item)
    run_jobs()
    now = retype(team.harmonizer, item, "17.25").json()
    (change,) = now["history"]
    assert (change["author"], change["note"]) == (
        "patents-harmonizer",
        "Row 2, column 2: “71” became “17.25”.",
    )
    assert team.harmonizer.get(f"items/{item}/cells/{change['id']}/").json()["rows"][1][1] == "71"
    assert column(team, "status") == ["gold"]
    run_jobs()
    assert len(team.manager.get("items/", search="17.25").json()["results"]) == 1
    assert edit(team.harmonizer, item, "restore", revision=change["id"]).json()["table"]["rows"][1][1] == "71"


def test_an_edit_of_a_table_that_has_changed_is_refused(team):
    (item,) = team.add(1)
    seen = state(team.manager, item)["seen"]
    retype(team.harmonizer, item, "17")
    assert retype(team.manager, item, "18", seen=seen).status_code == 409


@pytest.mark.parametrize(
    ("action", "fields"),
    [("cell", {"row": 1, "column": 1}), ("cell", {"row": 2, "column": 0, "text": ""}), ("split", {"row": 1})],
)
def test_a_bad_edit_is_refused(team, action, fields):
    assert edit(team.harmonizer, *team.add(1), action, **fields).status_code == 400
    assert not Revision.objects.exists()


@pytest.mark.parametrize("which", [0, 1])
def test_a_corrected_twin_leaves_the_work_with_the_cells_that_were_judged(team, which):
    items = team.add([table(1), table(1)])
    agree(team, items[0])
    edit(team.harmonizer, items[which], "header_rows", rows=0)
    assert column(team, "twin_of") == [None, items[0]]
    retype(team.harmonizer, items[which], "17")
    assert (column(team, "status")[which], column(team, "status")[1 - which]) == ("open", "gold")
    assert (column(team, "twin_of"), team.a.next(5)) == ([None, None], [items[which]])


def test_a_table_that_turns_out_identical_becomes_a_twin(team):
    first, second = team.add(2)
    edit(team.harmonizer, second, "cell", row=1, column=0, text="0")
    assert column(team, "twin_of") == [None, first]


def test_after_a_split_both_parts_are_labelled_anew_in_their_printed_place(team):
    bring(team, patent(1, body=TWO))
    first, second = column(team, "id")
    assert team.a.next(2) and team.b.label(first, "RX").status_code == 201
    assert edit(team.harmonizer, first, "split", row=2).status_code == 201
    assert team.a.label(first, "RX").status_code == 409  # it was leased as it had been
    part = column(team, "id")[2]
    assert state(team.manager, part)["table"]["rows"] == [["Ex.", "Yield"], ["A-2", "7"]]
    assert [state(team.manager, item)["following"]["id"] for item in (first, part)] == [part, second]
    assert sorted(team.b.next(5)) == [first, second, part]
    around = surroundings(team.manager.member, part)
    assert [[near.id for near in side] for side in (around.earlier, around.later)] == [[first], [second]]
    assert [e.id for e in exported_items(team.manager.member, team.project.items.all())] == [
        first,
        part,
        second,
    ]


def test_a_join_leaves_no_gold_on_either_table(team):
    bring(team, patent(1, body=TWO))
    first, second = column(team, "id")
    agree(team, first, second)
    assert edit(team.harmonizer, first, "join", following_seen="other").status_code == 409
    now = edit(team.harmonizer, first, "join").json()
    assert ([row[1] for row in now["table"]["rows"]], now["following"]) == (
        ["Yield", "12", "7", "34", "7"],
        None,
    )
    assert (column(team, "status"), column(team, "gold")) == (["open", "excluded"], [None, None])
    assert (team.a.next(5), retype(team.harmonizer, second, "1").status_code) == ([first], 409)


def test_nobody_sets_their_own_answer_aside_or_learns_anothers(team):
    both = team.join("both", Role.HARMONIZER, "A")
    same, other = team.add(2)
    for item, label in ((same, "RX"), (other, "IDE")):
        both.label(item, "RX")
        team.b.label(item, label)
        assert retype(both, item, "17", label_again=True).status_code == 403
        assert "RX" not in retype(both, item, "17").content.decode()
    assert column(team, "status") == ["gold", "disputed"]


def test_whoever_saw_the_answers_leaves_the_parts_to_a_colleague(team):
    both = team.join("both", Role.HARMONIZER, "A")
    bring(team, patent(1, body=TWO))
    answered, unanswered = column(team, "id")
    agree(team, answered)
    for item in (answered, unanswered):
        assert edit(both, item, "split", row=2).status_code == 201
    assert both.next(5) == [unanswered]  # its second part is a twin of the other's
    assert sorted(team.a.next(5)) == [answered, column(team, "id")[2]]


def test_the_same_file_again_leaves_corrections_alone_and_another_version_replaces_them(team):
    three = TWO + simple("56", "TABLE-US-00003", "TABLE 3")
    bring(team, patent(1, body=three))
    first, second, _ = column(team, "id")
    edit(team.manager, first, "split", row=2)
    edit(team.manager, second, "join")
    before = column(team, "content__json")
    assert counts(bring(team, patent(1, body=three), replace=True)) == {corrections.ALREADY_THERE: 1}
    assert column(team, "content__json") == before
    bring(team, patent(1, body=three.replace(">12<", ">21<")), replace=True)
    assert column(team, "status") == ["open", "open", "open", "excluded"]
    assert [change["kind"] for change in state(team.manager, second)["history"]] == ["replaced", "joined"]


def test_the_history_comes_back_from_an_archive(team):
    retype(team.harmonizer, *team.add(1), "17")
    write_archive(team.project, out := BytesIO(), no_progress)
    other = Team("other")
    import_files(Member.operator(other.project), entries({"a.zip": out.getvalue()}), ImportOptions())
    histories = [each.project.items.get().revisions.values_list("note", "before") for each in (team, other)]
    assert list(histories[0]) == list(histories[1]) != []


def test_a_missed_table_is_read_from_its_box_by_a_job(team):
    rows = [["Example", "Yield"], ["11", "45"], ["12", "61"]]
    bring(team, files={"p.pdf": printed(Table(label="Table 1", rows=rows, header_rows=1))})
    found = team.project.items.get()
    box = state(team.manager, found.id)["table"]["printed"][0]["box"]
    box = dict(zip(("left", "top", "right", "bottom"), box, strict=True))
    retype(team.manager, found.id, "0")  # or the marked one would be its twin
    path = f"documents/{found.document_id}/"
    assert team.manager.post(f"{path}tables/", page=1, **box | {"right": 0}).status_code == 400
    jobs = [team.manager.post(f"{path}tables/", page=page, **box).json()["id"] for page in (1, 1, 9)]
    team.manager.post(f"{path}pages/", page=1)
    assert team.project.items.count() == 1
    run_jobs()
    once, twice, beyond = (team.manager.get(f"jobs/{job}/").json() for job in jobs)
    assert (once["result"], beyond["error"]) == (twice["result"], "It has no page 9.")
    assert state(team.manager, once["result"]["item"])["table"]["rows"] == rows
    assert len(team.a.next(5)) == 2
    assert team.manager.page(f"{path}pages/1.png").getvalue().startswith(b"\x89PNG")


def test_only_the_latest_pictures_of_pages_are_kept(team, monkeypatch):
    monkeypatch.setattr(marking, "PAGES_KEPT", 1)
    bring(team, files={f"{style}.pdf": printed(style=style) for style in ("ep", "wo", "article")})
    paths = [f"documents/{document.id}/pages/" for document in team.project.documents.all()]
    for path in paths:
        team.manager.post(path, page=1)
        run_jobs()
    assert [team.manager.page(f"{path}1.png").status_code for path in paths] == [404, 200, 200]


def test_notes_are_corrected_with_the_caption(team):
    bring(team, patent(1))
    item = team.project.items.get().id
    heading = {"label": "TABLE 1", "text": state(team.manager, item)["table"].get("caption", "")}
    changed = edit(team.manager, item, "heading", notes=["* Mean of 3", ""], **heading).json()
    assert changed["history"][0]["note"] == "Its notes: “” became “* Mean of 3”."
    assert edit(team.manager, item, "heading", label="T", text="").json()["table"]["notes"] == ["* Mean of 3"]
