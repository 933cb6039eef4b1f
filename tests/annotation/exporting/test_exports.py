import csv
import json
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import OperationalError

from annotation.exporting.actions.exports import KEPT, file_name
from annotation.exporting.queries.exports import Export
from annotation.formats.base.document import Skipped
from annotation.formats.exchange import jsonl
from annotation.formats.exchange.lines import table_line
from annotation.formats.sources import read_paths
from annotation.models.items import Item
from annotation.models.projects import Role
from modelling.core.paragraphs import Paragraph
from tests.support.exporting import exported, lines_of, worked_on
from tests.support.team import Team, run_jobs, table


def streamed(person, **query):
    return b"".join(person.get("export/", **query).streaming_content)


def test_each_item_says_how_it_stands(team):
    ids = worked_on(team)
    lines = lines_of(streamed(team.manager, answers="true"))
    assert {
        name: (lines[i]["status"], lines[i]["gold"], lines[i]["gold_origin"]) for name, i in ids.items()
    } == {
        "imported": ("gold", ["SPECT", "PHYS"], "imported"),
        "agreed": ("gold", ["RX"], "agreed"),
        "harmonized": ("gold", ["IDE"], "harmonized"),
        "disputed": ("disputed", None, None),
        "excluded": ("excluded", None, None),
        "half": ("open", None, None),
        "fresh": ("open", None, None),
        "twin": ("gold", ["RX"], "agreed"),
    }
    assert table_line("DOC0", table(0)).items() <= lines[ids["imported"]].items()
    assert lines[ids["twin"]]["twin_of"] == ids["agreed"]
    assert lines[ids["twin"]]["answers"] == dict.fromkeys("AB", {"labels": ["RX"], "cannot_label": ""})  # noqa: RUF024
    assert lines[ids["excluded"]]["reason"] == "Unreadable"
    assert (lines[ids["fresh"]]["predicted"], lines[ids["fresh"]]["confidence"]) == (["PHARM"], 0.75)
    assert "answers" not in lines_of(streamed(team.manager))[ids["agreed"]]
    rows = csv.DictReader(StringIO(streamed(team.manager, format="csv", answers="true").decode("utf-8-sig")))
    row = {int(row["id"]): row for row in rows}[ids["excluded"]]
    assert (row["answer A"], row["answer B"]) == ("cannot label: garbled", "OTHER")


@pytest.mark.parametrize(
    ("query", "count"), [({}, 8), ({"only": "gold"}, 4), ({"label": "rx"}, 2), ({"batch": 2**40}, 0)]
)
def test_the_count_stated_is_the_count_exported(team, query, count):
    worked_on(team)
    assert team.manager.get("export/scope/", **query).json()["items"] == count
    assert len(lines_of(streamed(team.manager, **query))) == count
    assert ("would be empty" in team.manager.page("export/", **query).text) == (count == 0)


def test_folds_hold_experts_gold_once(team):
    ids = worked_on(team)
    Item.objects.filter(id=ids["harmonized"]).update(gold_origin="accepted")
    bundle = ZipFile(BytesIO(exported(team.project, format="chemtables")))
    classes = [entry["annotations"] for name in bundle.namelist() for entry in json.loads(bundle.read(name))]
    assert sorted(classes) == ["RX", "SPECT|PHYS"]
    assert team.manager.get("export/scope/", format="chemtables").json()["items"] == 2


def test_a_manager_in_a_group_exports_nothing_hidden(team):
    ids = worked_on(team)
    lead = team.join("lead", Role.MANAGER, "B")
    lines = lines_of(streamed(lead, answers="true"))
    for item in (ids["half"], ids["fresh"]):
        assert [lines[item][key] for key in ("status", "answers", "predicted")] == ["hidden", {}, None]
    assert lead.get("export/scope/").json()["hidden"] == 2
    assert lead.post("exports/", format="archive").status_code == 403
    assert lead.post("releases/", name="1").status_code == 403
    team.manager.post("releases/", name="1")
    run_jobs()
    assert lead.get("export/", release="1").status_code == 403
    assert lead.get("releases/").json()[0]["summary"] is None
    assert team.a.get("export/").status_code == team.harmonizer.get("export/").status_code == 403


def test_a_prepared_file_is_its_authors_alone(team):
    worked_on(team)
    job = team.manager.post("exports/", format="xlsx").json()["id"]
    assert team.manager.get(f"exports/{job}/").status_code == 404
    expected = exported(team.project, format="xlsx")
    run_jobs()
    assert team.manager.get(f"exports/{job}/").getvalue() == expected
    assert team.join("other", Role.MANAGER).get(f"exports/{job}/").status_code == 404
    team.join(team.manager.user.username, Role.ANNOTATOR, "B")
    assert team.manager.get(f"exports/{job}/").status_code == 403


def test_old_files_are_cleared_away(team):
    for _ in range(KEPT + 2):
        team.manager.post("exports/", format="csv")
    run_jobs()
    assert len(default_storage.listdir(f"projects/{team.project.id}/exports")[1]) == KEPT


def test_a_release_exports_the_same_whatever_changes(team):
    ids = worked_on(team)
    formats = ("jsonl", "csv", "xlsx", "chemtables")
    before = [exported(team.project, format=name, answers=True) for name in formats]
    agreement = team.manager.get("agreement/").json()
    call_command("release", "v1", project=team.project.slug, stdout=StringIO())
    team.harmonizer.post("gold/", item=ids["disputed"], labels=["RX"])
    team.add(1)
    assert exported(team.project, answers=True) != before[0]
    assert [exported(team.project, format=name, answers=True, release="v1") for name in formats] == before
    summary = team.manager.get("releases/").json()[0]["summary"]
    assert summary["scope"] == {
        "items": 8,
        "gold": 4,
        "undecided": 3,
        "excluded": 1,
        "hidden": 0,
        "twins": 1,
        "uncertified": 0,
    }
    assert summary["scheme"]["version"] == 1
    assert summary["agreement"] == agreement != team.manager.get("agreement/").json()
    assert team.manager.post("releases/", name="V1").status_code == 409


def test_paragraphs(db):
    team = Team(kind="paragraph")
    (item,) = team.add([Paragraph(id="p1", text="=Methods")], gold=[["heading"]])
    line = lines_of(exported(team.project))[item]
    assert (line["paragraph"], line["text"], line["gold"]) == ("p1", "=Methods", ["heading"])
    assert b",'=Methods,heading," in exported(team.project, format="csv")
    assert ZipFile(BytesIO(exported(team.project, format="xlsx"))).namelist() == [
        "DOC0.xlsx",
        "worklist.xlsx",
    ]
    assert team.manager.post("exports/", format="chemtables").status_code == 400


def test_the_command_writes_what_the_path_suggests(team, tmp_path):
    team.add(2)
    for name in ("folder", "one.xlsx", "all.zip"):
        call_command(
            "export", project=team.project.slug, format="xlsx", output=tmp_path / name, stdout=StringIO()
        )
    books = ["DOC0.xlsx", "DOC1.xlsx", "worklist.xlsx"]
    assert sorted(path.name for path in (tmp_path / "folder").iterdir()) == books
    assert ZipFile(tmp_path / "all.zip").namelist() == books
    assert openpyxl.load_workbook(tmp_path / "one.xlsx").sheetnames == [
        "TABLE 1",
        "TABLE 1 (2)",
        "Labels",
        "Worklist",
    ]


def test_a_failed_export_leaves_the_earlier_file(team, tmp_path):
    (path := tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(CommandError, match="no release"):
        call_command("export", project=team.project.slug, output=path, release="v9")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


@pytest.mark.parametrize(
    ("format", "path"),
    [
        *[("xlsx", path) for path in ("new/out", "out.zip", "out.xlsx")],
        *[("chemtables", path) for path in ("out", "out.zip", "out.json")],
        *[("jsonl", path) for path in ("new/out.jsonl", "out/")],
    ],
)
def test_any_export_imports_again(team, tmp_path, format, path):
    team.add(2, gold=[["RX"], ["IDE"]])
    output = f"{tmp_path}/{path}"
    call_command("export", project=team.project.slug, format=format, output=output, stdout=StringIO())
    results = list(read_paths([output]))
    assert not any(isinstance(result, Skipped) and result.failed for result in results)
    golds = [gold for result in results if not isinstance(result, Skipped) for gold in result.gold.values()]
    assert sorted(golds) == [["IDE"], ["RX"]]


def test_an_export_that_fails_midway_is_a_failure_and_a_whole_one_states_its_length(team, monkeypatch):
    worked_on(team)
    whole = team.manager.get("export/")
    assert int(whole["Content-Length"]) == len(b"".join(whole.streaming_content)) > 0

    def breaking(items):
        yield b"{}\n"
        raise OperationalError("the server closed the connection")

    monkeypatch.setattr(jsonl, "encoded", breaking)
    assert team.manager.get("export/").status_code == 503


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_release_whose_file_was_cut_short_is_named(team, kept):
    worked_on(team)
    assert team.manager.post("releases/", name="1.0").status_code == 202
    assert team.manager.post("releases/", name="1.0").status_code == 409
    run_jobs()
    file = Path(default_storage.path(team.project.releases.get().path))
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    refused = team.manager.get("export/", release="1.0")
    assert refused.status_code == 503
    assert "'1.0' is lost or damaged" in refused.json()["detail"]


def test_a_releases_number_keeps_its_point_in_the_files_name(team):
    assert file_name(team.manager.member, Export(release="1.0")) == "patents-1.0.jsonl"
