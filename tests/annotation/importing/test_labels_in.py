import json
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from annotation.importing.actions.labels import Options, import_labels
from annotation.models.items import Item
from annotation.models.projects import Role
from modelling.core.errors import UserError
from modelling.core.progress import no_progress
from tests.support.exporting import exported, lines_of, worked_on
from tests.support.team import Team, run_jobs, table


def take(team, name, data, **options):
    file = BytesIO(data.encode() if isinstance(data, str) else data)
    return import_labels(team.manager.member, file, name, Options(**options), no_progress)


def column(team, name):
    return [line[name] for line in lines_of(exported(team.project, answers=True)).values()]


def upload(person, text, **fields):
    return person.client.post(
        f"/api{person.root}labels/", {"files": SimpleUploadedFile("l.csv", text.encode()), **fields}
    )


SHEET = """Labels of last spring;;

Patent;Table;Labels
DOC0;T1;spect, Physical data
doc 1;[Table 1];RX + IDE
DOC2;1;
DOC9;T1;RX
DOC2;T7;RX
DOC2;T1;PROPERTY|OTHER
DOC2;T1;NMR
DOC3;T1;RX
DOC3;T1;IDE
"""


def test_a_spreadsheet_as_gold(team):
    items = team.add(4)
    job = upload(team.manager, SHEET).json()["id"]
    run_jobs()
    report = team.manager.get(f"jobs/{job}/").json()["result"]
    assert (report["added"], report["blank"]) == (2, 1)
    causes = {7: "no document", 8: "no table", 9: "exclusive", 10: "not a label", 11: "11, 12", 12: "11, 12"}
    assert [(p["row"], causes[p["row"]] in p["reason"]) for p in report["problems"]] == [
        (r, True) for r in causes
    ]
    assert column(team, "gold") == [["SPECT", "PHYS"], ["IDE", "RX"], None, None]
    assert column(team, "gold_origin")[:2] == ["imported"] * 2
    assert sorted(team.a.next(5)) == items[2:]
    again = take(team, "l.csv", SHEET)
    assert (again.added, again.unchanged) == (0, 2)


def test_as_a_groups_work_it_meets_the_other_groups(team):
    agreed, disputed, waiting = team.add(3)
    team.b.label(agreed, "RX")
    team.b.label(disputed, "IDE")
    take(
        team, "l.tsv", "document\ttable\tlabel\n" + "".join(f"DOC{n}\tT1\tRX\n" for n in range(3)), group="a"
    )
    assert column(team, "status") == ["gold", "disputed", "open"]
    assert (team.a.next(), team.b.next()) == ([], [waiting])


def test_nothing_is_overwritten(team):
    worked_on(team)
    before = exported(team.project, answers=True)
    sheet = "document,table,labels\n" + "".join(f"DOC{n},T1,PROPERTY\n" for n in (0, 1, 2, 4))
    assert (
        len(take(team, "l.csv", sheet).problems) == len(take(team, "l.csv", sheet, group="A").problems) == 4
    )
    assert exported(team.project, answers=True) == before


@pytest.mark.parametrize(("format", "name"), [("jsonl", "e.jsonl"), ("csv", "e.csv"), ("xlsx", "e.zip")])
def test_our_own_exports(team, format, name):
    ids = worked_on(team)
    Item.objects.filter(id=ids["harmonized"]).update(gold_origin="accepted")
    data, other = exported(team.project, format=format, answers=True), Team("other")
    other.add([*map(table, range(7)), table(1)])
    assert not any(take(other, name, data, group=group).problems for group in "AB")
    assert column(other, "answers") == column(team, "answers")
    (problem,) = take(other, name, data).problems
    assert "model" in problem.reason
    assert column(other, "gold")[:3] == [["SPECT", "PHYS"], ["RX"], None]


def task(data, *answers):
    annotations = [
        {
            "completed_by": user,
            "result": [{"type": "choices", "value": {"choices": labels}}],
            "was_cancelled": not labels,
        }
        for user, labels in enumerate(answers, 1)
    ]
    return {"id": 1, "data": data, "annotations": annotations}


def test_label_studio(team):
    team.add(3)
    html = (
        "<table><caption>No. 2</caption><tr><td>TABLE 1<tr><th>Example<th>Yield ( % )<tr><td>1<td>71</table>"
    )
    tasks = json.dumps(
        [
            task({"document": "DOC0", "table": "T1"}, ["RX"], []),
            task({"html": html}, ["SPECT", "PHYS"], ["PHYS", "SPECT"]),
            task({"document": "DOC2", "table": 1}, ["RX"], ["IDE"]),
            task({"html": html.replace("71", "72")}, ["RX"]),
        ]
    )
    assert [problem.row for problem in take(team, "ls.json", tasks).problems] == [3, 4]
    assert column(team, "gold") == [["RX"], ["SPECT", "PHYS"], None]
    assert take(team, "ls.json", tasks, group="B", annotator="2").added == 1
    assert column(team, "answers")[2]["B"]["labels"] == ["IDE"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("l.csv", "a,b\n1,2\n", "no header row"),
        ("l.csv", "", "empty"),
        ("l.json", "[1]", "not a Label Studio"),
        ("l.jsonl", "{}", "lack the fields"),
        ("l.jsonl", "{", "Line 1"),
        ("l.pdf", "x", "Labels are read from"),
    ],
)
def test_bad_files_are_named(team, name, data, cause):
    with pytest.raises(UserError, match=f"{name}: .*{cause}"):
        take(team, name, data)


def test_a_manager_in_a_group_may_not(team):
    assert upload(team.join("lead", Role.MANAGER, "A"), SHEET).status_code == 403


def test_the_command_lists_rows_and_fails(team, tmp_path):
    team.add(4)
    (tmp_path / "l.csv").write_text(SHEET)
    with pytest.raises(CommandError, match="6 of its rows"):
        call_command(
            "importlabels", tmp_path / "l.csv", project=team.project.slug, stdout=(out := StringIO())
        )
    assert "Row 7: The project has no document 'DOC9'." in out.getvalue()


def test_labels_typed_without_quotation_marks_all_count(team):
    team.add(2)
    take(team, "l.csv", "document,table,labels\nDOC0,T1,RX\nDOC1, T1, SPECT, PHYS\n")
    assert column(team, "gold") == [["RX"], ["SPECT", "PHYS"]]


def test_label_studios_csv_and_an_annotation_with_nothing_ticked(team):
    team.add(2)
    take(team, "l.csv", '"id","document","label","table"\n1,"DOC0","{""choices"":[""SPECT"",""PHYS""]}","T1"')
    done = [{"result": []}, {"result": [{"value": {"choices": ["RX"]}}]}]
    take(team, "l.json", json.dumps([{"data": {"document": "DOC1", "table": "T1"}, "annotations": done}]))
    assert column(team, "gold") == [["SPECT", "PHYS"], ["RX"]]
