"""Files of labels as other tools and people write them. Each is taken whole, or refused with its cause."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook

from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.importing.actions.labels import Options, import_labels
from modelling.core.errors import UserError
from modelling.core.progress import no_progress
from tests.support.documents.patents import entries, ep_patent, simple, us_patent

FILES = Path(__file__).parent / "label_files"
FIRST, SECOND, OTHER = ("US9999901B2", "TABLE 1"), ("US9999901B2", "TABLE 2"), ("US9999902B2", "TABLE 1")
BOTH = {FIRST: "SPECT+PHYS"}


@pytest.fixture
def take(team):
    files = {
        "patents.xml": (FILES / "patents.xml").read_bytes(),
        "lettered.xml": us_patent(simple("3", label="TABLE1A"), "07642330"),
        "grant.xml": ep_patent(simple("4"), "0990001"),
        "application.xml": ep_patent(simple("5"), "0990001").replace(b'"B1"', b'"A1"'),
    }
    import_files(team.manager.member, entries(files), ImportOptions())

    def take(name, data=None, **options):
        data = (FILES / name).read_bytes() if data is None else data
        file = BytesIO(data.encode() if isinstance(data, str) else data)
        report = import_labels(team.manager.member, file, name, Options(**options), no_progress)
        gold = team.project.items.exclude(gold=None).values_list("document__name", "label", "gold")
        return report, {
            (name, label): "+".join(team.project.scheme.codes(mask)) for name, label, mask in gold
        }

    return take


def workbook(**sheets):
    book, file = Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row.split(","))
    book.save(file)
    return file.getvalue()


def task(*results, user=3):
    controls = [{"from_name": name, "type": kind, "value": value} for name, kind, value in results]
    data = {"document": "US9999901B2", "table": 1}
    return json.dumps([{"data": data, "annotations": [{"completed_by": user, "result": controls}]}])


@pytest.mark.parametrize(
    ("name", "gold"),
    {
        "labels-two-label-columns.csv": BOTH,
        "labels-label-1-2.csv": BOTH,
        "labels-two-sheets.xlsx": {FIRST: "RX", OTHER: "PHARM"},
        "ls-taxonomy.json": {FIRST: "RX"},
        "ls-labels-control.json": {FIRST: "RX"},
        "labels-doccano.jsonl": {FIRST: "RX"},
        "ls-csv-control-name.csv": {FIRST: "RX"},
        "ls-second-control.json": {FIRST: "RX"},
        "ls-escaped.csv": BOTH,
        "labels-doccano.csv": BOTH,
        "labels-no-kind.csv": {FIRST: "RX", OTHER: "RX"},
        "labels-pandas-float.csv": {FIRST: "RX"},
        "labels-merged-document.xlsx": {FIRST: "RX", SECOND: "PHYS"},
    }.items(),
)
def test_files_that_are_taken_whole(take, name, gold):
    report, found = take(name)
    assert (found, report.added, report.problems, report.blank) == (gold, len(gold), [], 0)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("l.csv", "document,table,label,label.1,label_3\nUS9999901B2,1,SPECT,,PHYS"),
        ("l.csv", "document,table,primary class,secondary class\nUS9999901B2,1,SPECT,PHYS"),
        ("l.csv", "document,table,SPECT,PHYS,RX\nUS9999901B2,1,x,1,0"),
        ("l.csv", "document,label,verdict\nUS9999901B2,Table 1,SPECT and PHYS"),
        ("l.csv", "document,table,labels,predicted\nUS9999901B2,01,\"['SPECT', 'PHYS']\",RX"),
        ("l.csv", "patent,table,labels\npatent,table,labels\n9999901.0,Tabelle 1,SPECT PHYS"),
        (
            "l.jsonl",
            '{"meta": {"document": "US9999901", "table": 1}, "label": [[0, 2, "SPECT"], [3, 4, "PHYS"]]}',
        ),
        ("l.json", '[{"document": "US9999901B2", "table": 1.0, "kind": {"choices": ["SPECT", "PHYS"]}}]'),
        ("l.json", task(("a", "choices", {"choices": ["SPECT"]}), ("b", "choices", {"choices": ["PHYS"]}))),
        ("l.json", task(("a", "taxonomy", {"taxonomy": [["Data", "SPECT", "NMR"], ["Data", "PHYS"]]}))),
        (
            "l.json",
            task(
                ("a", "hypertextlabels", {"text": "RX", "hypertextlabels": ["SPECT", "PHYS"]}),
                ("stars", "rating", {"rating": 3}),
            ),
        ),
        (
            "l.xlsx",
            workbook(Key=["RX,Reactions"], List=["document,table,labels", "US9999901B2,1,SPECT,PHYS"]),
        ),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_other_ways_to_give_two_labels(take, name, data):
    report, found = take(name, data)
    assert (found, report.problems) == (BOTH, [])


def test_one_annotator_of_a_csv(take):
    report, found = take("ls-csv-annotator.csv", annotator="3")
    assert (found, report.notes) == ({FIRST: "RX"}, ["Passed over: 1 annotation by others."])


@pytest.mark.parametrize(
    ("name", "data", "options", "cause"),
    [
        (
            "ls-wrong-annotator.json",
            None,
            {"annotator": "ana@example.org"},
            "No annotation is by .* only by “3”",
        ),
        ("ls-csv-annotator.csv", None, {"annotator": "5"}, "No annotation is by"),
        ("labels-no-kind.csv", None, {"annotator": "3"}, "does not say who"),
        (
            "l.csv",
            "patent,table,label,patent,table,label\nUS9999901,1,RX,US9999902,1,IDE",
            {},
            "side by side",
        ),
        (
            "l.jsonl",
            '{"document": "D", "gold": null, "answers": {"B": {"labels": []}}}',
            {"group": "A"},
            "only of",
        ),
        ("l.json", task(("stars", "rating", {"rating": 3})), {}, r"stars \(Rating\)"),
        ("l.csv", "document,table,ana,ben\nUS9999901B2,1,RX,IDE", {}, "“ana”, “ben” all hold labels"),
        ("l.csv", "document,table,labels\nUS9999901B2,1,RX", {"column": "ana"}, "no column “ana”"),
        ("l.jsonl", '{"document": "US9999901B2", "header_rows": 1, "labels": ["RX"]}', {}, "no expert's"),
        (
            "l.xlsx",
            workbook(Spring=["document,table,labels", "US9999901B2,1,RX"], Autumn=["US9999902B2,1,RX"]),
            {},
            "sheet Autumn",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_files_that_are_refused(take, team, name, data, options, cause):
    with pytest.raises(UserError, match=f"{name}: .*{cause}"):
        take(name, data, **options)
    assert not team.project.items.exclude(gold=None).exists()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("document,table,labels,checked\nUS9999901B2,1,RX,IDE", "“checked” holds labels too"),
        ("document,which,labels\nUS7642330B2,Table 7,RX", "has no table 'Table 7'"),
        ("document,Nr,labels\nUS7642330B2,7,RX", "“Nr” names the table"),
        ("document,table,labels\nUS7642330B2,Table,RX", "has no table"),
        ("document,table,labels\nUS7642330B1,1A,RX", "no document"),
        ("document,table,labels\nEP990001,1,RX", "fits “EP0990001A1”, “EP0990001B1”"),
        ("document,table,labels\nUS9999901B2,1,RX\nUS9999901B2,1,NMR", "different labels"),
        ("document,table,RX,IDE\nUS9999901B2,1,x,?", "neither a yes nor a no"),
        ("document,class,table,source\nUS9999901B2,RX,1,predicted", "model had a hand"),
    ],
)
def test_rows_that_are_refused(take, data, cause):
    report, found = take("l.csv", data)
    assert found == {} and cause in report.problems[0].reason


def test_a_named_column_settles_which_to_take(take):
    assert take("l.csv", "document,table,ana,ben\nUS9999901B2,1,RX,IDE", column="Ben")[1] == {FIRST: "IDE"}


@pytest.mark.parametrize(
    "row", ["US07642330B2,Table 1A", "US7642330,1a", "US07642330-20100105.XML,", "7642330,1(a)"]
)
def test_loose_names_match_where_one_thing_fits(take, row):
    assert take("l.csv", f"document,table,labels\n{row},RX")[1] == {("US7642330B2", "TABLE1A"): "RX"}


def test_a_problem_names_its_sheet(take):
    header = "document,table,labels"
    report, _ = take(
        "l.xlsx", workbook(Spring=[header, "US9999901B2,1,RX"], Autumn=[header, "US9999901B2,9,RX"])
    )
    assert list(map(str, report.problems)) == ["Sheet Autumn, row 2: US9999901B2 has no table '9'."]


@pytest.mark.parametrize(
    "row",
    [
        "1.00,SPECT+PHYS",
        "Tab 1,SPECT+PHYS",
        "1,\"{'choices': ['SPECT', 'PHYS']}\"",
        '1,"{""SPECT"": true, ""PHYS"": true, ""RX"": false}"',
        '1,"[{""value"": [""SPECT"", ""PHYS""], ""user_id"": 3}]"',
    ],
)
def test_tables_and_labels_as_other_programs_spell_them(take, row):
    assert take("l.csv", f"document,table,label\nUS9999901B2,{row}")[1] == BOTH


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("document,table,label,also\nUS9999901B2,1,,RX\nUS9999901B2,9,PHYS,", "“also” holds labels too"),
        ('document,table,label\nUS9999901B2,1,"{""rating"": 3}"', "gives no label"),
        (
            "document,caption,label\nUS7642330B2,Table 7. Yields of all the compounds of Example 3,RX",
            "caption",
        ),
    ],
)
def test_an_answer_that_is_not_taken_never_counts_as_blank_or_lands_elsewhere(take, text, reason):
    report, gold = take("l.csv", text)
    assert (gold, report.blank) == ({}, 0)
    assert reason in report.problems[0].reason


def test_a_task_that_names_another_table_in_an_unknown_field_misses_the_only_one(take):
    tasks = json.loads(task(("kind", "choices", {"choices": ["RX"]})))
    tasks[0]["data"] = {"document": "US7642330B2", "which": "Table 7"}
    report, gold = take("l.json", json.dumps(tasks))
    assert (gold, report.problems[0].reason) == ({}, "US7642330B2 has no table 'Table 7'.")


def test_a_misspelt_column_of_ticks_is_named(take):
    report, _ = take("l.csv", "document,table,SPECT,Phram,remark\nUS9999901B2,1,x,x,odd")
    assert report.notes == ["Not taken for labels: the columns “Phram”."]


def test_labels_above_the_header_or_on_a_sheet_named_after_a_patent_are_not_passed_over(take):
    rows = ["document,table,label", "US9999901B2,1,RX"]
    with pytest.raises(UserError, match="row 1 seems to hold labels"):
        take("l.csv", "\n".join(["US9999901B2,2,PHYS", *rows]))
    with pytest.raises(UserError, match="sheet US9999902B2 seems to hold labels"):
        take("l.xlsx", workbook(all=rows, US9999902B2=["table,label", "1,PHYS"]))
