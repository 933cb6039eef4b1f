import io
import json

import msgspec
import pytest
from django.core.management import call_command
from openpyxl import load_workbook

from annotation.models.items import ItemContent, decode_content
from annotation.models.projects import Member
from annotation.records.actions import reviewing
from tests.support.potencies import CELLS, ENZYME, NAMES, import_potencies
from tests.support.team import Team


@pytest.fixture
def team(db):
    return Team()


@pytest.fixture
def tables(team):
    """Item ids by the tables' numbers."""
    return import_potencies(team.project)


def series(person, item):
    return person.get(f"records/{item}/").json()


def send(person, item, **body):
    return person.post(f"records/{item}/", **{"seen": series(person, item)["seen"]} | body)


def downloaded(person):
    document = person.project.documents.get().id
    return [json.loads(line) for line in person.get(f"documents/{document}/records/").getvalue().splitlines()]


def listed(person):
    [document] = person.get("records/").json()["results"]
    return [(each["title"], each["records"], each["state"]) for each in document["series"]]


def test_records_need_no_gold_and_tests_are_apart(team, tables):
    assert listed(team.a) == [
        ("Table 2 to Table 3", 6, "proposed"),
        ("Table 4", 2, "proposed"),
        ("Table 5", 4, "proposed"),
    ]
    assert [series(team.a, tables[n])["summary"]["test"] for n in (3, 4)] == [ENZYME, CELLS]
    sheet = team.a.get(f"documents/{team.project.documents.get().id}/records/", format="xlsx").getvalue()
    assert next(load_workbook(io.BytesIO(sheet)).active.iter_rows(2, values_only=True))[6] == NAMES[0]


def test_one_correction_and_confirmation_covers_the_series_and_no_other(team, tables):
    answer = send(team.a, tables[3], correction={"test": "PIM", "units": {"ic50(nm)": "μM"}}, confirm=True)
    assert answer.status_code == 201
    said = {
        (r["table"], r["unit"], r["context"].split(" | ")[0], r["confirmed"]) for r in downloaded(team.b)[:8]
    }
    assert said == {("t2", "μM", "PIM", True), ("t3", "μM", "PIM", True), ("t4", "nM", CELLS, False)}
    [entry] = answer.json()["history"]
    assert (entry["author"], entry["note"]) == (
        "patents-a",
        "Test: “PIM”. Unit of “IC50 (nM)”: μM. Confirmed.",
    )


def test_roles_and_units_pass_to_repeats_on_request_but_tests_do_not(team, tables):
    corrected = send(team.a, tables[2], correction={"test": "PIM", "units": {"ic50(nm)": "μM"}}).json()
    assert corrected["repeats"] == ["Table 4"]
    send(team.b, tables[4], confirm=True)
    assert send(team.a, tables[2], seen_repeats=corrected["seen_repeats"]).status_code == 409
    send(team.a, tables[2], seen_repeats=series(team.a, tables[2])["seen_repeats"])
    repeat = series(team.a, tables[4])
    assert (repeat["correction"], repeat["summary"]["state"]) == ({"units": {"ic50(nm)": "μM"}}, "changed")


def test_a_write_applies_only_to_what_its_author_saw(team, tables, monkeypatch):
    stale = series(team.a, tables[2])["seen"]
    send(team.b, tables[3], correction={"test": "Another"})
    assert send(team.a, tables[2], seen=stale, confirm=True).status_code == 409

    save = reviewing._save

    def overtaken(*arguments):
        monkeypatch.undo()
        send(team.b, tables[3], correction={"test": "A third"})
        save(*arguments)

    monkeypatch.setattr(reviewing, "_save", overtaken)
    assert send(team.a, tables[2], confirm=True).status_code == 409
    assert not any(record["confirmed"] for record in downloaded(team.a))


def test_a_confirmation_is_withdrawn_by_hand_and_lapses_when_the_cells_change(team, tables):
    for confirm, state in ((True, "confirmed"), (False, "proposed"), (True, "confirmed")):
        assert send(team.a, tables[4], confirm=confirm).json()["summary"]["state"] == state
    content = ItemContent.objects.get(item=tables[4])
    table = decode_content(content.json)
    table.rows[1][1] = "650"
    content.json = msgspec.json.encode(table).decode()
    content.save()
    now = series(team.a, tables[4])
    assert (now["summary"]["state"], len(now["history"])) == ("changed", 3)
    assert not any(record["confirmed"] for record in downloaded(team.a))


def test_a_retyped_cell_changes_its_record_and_not_the_table(team, tables):
    cell = {"table": "t4", "row": 1, "column": 1, "was": "6500", "text": ">6500"}
    record = send(team.a, tables[4], correction={"cells": [cell]}).json()["tables"][0]["records"][0]["record"]
    assert (record["relation"], record["text"]) == (">", ">6500")
    assert team.a.get(f"items/{tables[4]}/content/").json()["rows"][1][1] == "6500"


@pytest.mark.parametrize(
    "correction",
    [
        {"roles": {"nowhere": "value"}},
        {"roles": {"ic50(nm)": "king"}},
        {"cells": [{"table": "t4", "row": 9, "column": 1, "was": "6500", "text": "1"}]},
        {"cells": [{"table": "t2", "row": 1, "column": 1, "was": "25", "text": "1"}]},
    ],
)
def test_a_correction_of_what_is_not_there_is_refused(team, tables, correction):
    assert send(team.a, tables[4], correction=correction).status_code == 400
    assert series(team.a, tables[4])["history"] == []


def test_trainees_only_look(team, tables):
    Member.objects.filter(user=team.a.user).update(trainee=True)
    assert send(team.a, tables[4], confirm=True).status_code == 403


def test_gold_without_measurements_has_no_records_as_far_as_one_may_know_it(team, tables):
    team.a.label(tables[5], "OTHER")
    team.b.label(tables[5], "OTHER")
    assert [title for title, *_ in listed(team.manager)] == ["Table 2 to Table 3", "Table 4"]
    assert len(listed(team.a)) == 3  # agreed gold is hidden from annotators
    other = team.project.scheme.label("OTHER").id
    assert team.manager.send("patch", f"scheme/labels/{other}/", measures=True).status_code == 200
    assert len(listed(team.manager)) == 3


def test_a_confirmation_tells_nothing_of_gold_that_is_hidden(team, tables):
    team.a.label(tables[3], "OTHER")
    team.b.label(tables[3], "OTHER")
    send(team.harmonizer, tables[2], confirm=True)
    assert listed(team.a)[0] == listed(team.manager)[0] == ("Table 2 to Table 3", 6, "confirmed")


def test_gold_does_not_take_away_what_was_confirmed(team, tables):
    send(team.harmonizer, tables[5], confirm=True)
    team.a.label(tables[5], "OTHER")
    team.b.label(tables[5], "OTHER")
    assert listed(team.manager)[-1] == ("Table 5", 4, "confirmed")


def test_next_goes_round_the_series_that_wait(team, tables):
    def following(number):
        return team.a.page(f"records/{tables[number]}/next/")["Location"].removeprefix(team.a.root)

    send(team.a, tables[4], confirm=True)
    assert (following(3), following(5)) == (f"records/{tables[5]}/", f"records/{tables[2]}/")
    send(team.a, tables[2], confirm=True)
    assert following(5) == "records/"


def test_an_export_and_a_restored_archive_keep_corrections_and_confirmations(team, tables, tmp_path):
    send(team.a, tables[4], correction={"units": {"ic50(nm)": "pM"}}, confirm=True)
    for name in ("out.jsonl", "out.csv", "out.zip"):
        format = "archive" if name == "out.zip" else "records"
        call_command("export", project="patents", format=format, output=str(tmp_path / name))
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()] == downloaded(
        team.a
    )
    assert (tmp_path / "out.csv").read_text().count(",False,True\n") == 2

    other = Team("other")
    call_command("import", str(tmp_path / "out.zip"), project="other")
    assert downloaded(other.manager) == downloaded(team.a)
    [entry] = series(other.manager, other.project.items.get(source_id="t4").id)["history"]
    assert entry["author"].startswith("patents-a")
