import json
import sys
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db.models import Q
from django.utils import timezone

from annotation.formats.patents import corpus
from annotation.importing.actions import corrections, imports, storing
from annotation.models.documents import image_path
from annotation.models.items import decode_content
from annotation.models.projects import Project
from tests.support.documents.patents import (
    drawing,
    ep_patent,
    picture,
    simple,
    tables,
    tgroup,
    us_patent,
    zipped,
)
from tests.support.exporting import exported
from tests.support.importing import IMAGE_ONLY, bring, column, counts, patent
from tests.support.team import Team, run_jobs


@pytest.fixture
def team(db):
    return Team()


def fold(*classes, text="x{}"):
    tables = [{"annotations": c, "data": [[["T"]], [[text.format(n)]]]} for n, c in enumerate(classes)]
    return json.dumps(tables).encode()


def test_a_patent_is_stored_whole_queued_for_each_group_and_never_twice(team):
    report = bring(team, patent(1, 5), patent(1, 5), files={"0.pdf": b"%PDF-1"}, batch="Spring")
    document = team.project.documents.get()
    assert (document.name, document.batch.name, document.date) == ("US9900001B2", "Spring", "2020-01-07")
    assert (document.ipc, document.priorities) == ("C07D 213/04", ["US 62000005"])
    assert default_storage.open(document.pdf).read() == b"%PDF-1"
    assert team.a.next(5) == team.b.next(5) == column(team, "id")
    assert (report.items, counts(report)) == (1, {corrections.ALREADY_THERE: 1})
    assert bring(team, patent(1, 5)).items == 0


def test_another_file_of_the_same_name_is_not_lost(team):
    first, second = ({"data.csv": f"Ex,Yield\n1,{value}\n".encode()} for value in (70, 80))
    assert [bring(team, files=files).items for files in (first, second, second, first)] == [1, 1, 0, 0]


def test_no_document_is_half_imported(team, monkeypatch):
    monkeypatch.setattr(storing.Writer, "open_items", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bring(team, patent(1))
    assert not team.project.documents.exists()


def test_identical_tables_are_labelled_once_and_share_their_gold(team):
    bring(team, patent(1, body=simple("4 mg")), patent(2, body=simple("4mg", label="TABLE 9")), patent(3))
    first, _, other = column(team, "id")
    assert team.a.next(5) == team.b.next(5) == [first, other]
    team.a.label(first, "RX"), team.b.label(first, "RX")
    assert bring(team, patent(4, body=simple("4 mg"))).twins == 1
    assert column(team, "twin_of") == [None, first, None, first]
    assert column(team, "gold_origin") == ["agreed", "agreed", "", "agreed"]


@pytest.mark.parametrize(("shades", "twins"), [((0, 0), 1), ((0, 9), 0), ((), 0)])
def test_images_count_in_identity_and_a_missing_one_never_matches(team, shades, twins):
    files = {f"{n}/p.xml": patent(n, body=simple(drawing("c.tif"))) for n in (1, 2)}
    files |= {f"{n}/c.tif": picture(shade) for n, shade in enumerate(shades, 1)}
    assert bring(team, files=files).twins == twins


def test_folds_keep_their_labels_unless_unlabelled(team):
    assert bring(team, files={"a.json": fold("RX", "SPECT|PHYS")}).gold == 2
    assert [team.project.scheme.codes(mask) for mask in column(team, "gold")] == [["RX"], ["SPECT", "PHYS"]]
    assert team.a.next() == []
    bring(team, files={"b.json": fold("RX", text="y")}, unlabelled=True)
    assert team.a.next(5) == column(team, "id")[2:]
    report = bring(team, files={"c.json": fold("NOPE", text="z")})
    assert report.failed and "NOPE" in report.remarks[0].reason and not report.items


def test_imported_labels_reach_an_open_twin_and_never_overwrite_each_other(team):
    bring(team, files={"a.json": fold("RX", text="same")}, unlabelled=True)
    bring(team, files={"b.json": fold("RX", "IDE", text="same")})
    assert [team.project.scheme.codes(mask) for mask in column(team, "gold")] == [["RX"], ["RX"], ["IDE"]]
    assert (team.a.next(), len(set(column(team, "evaluation")))) == ([], 1)


def test_a_patent_can_show_that_two_families_are_one(team):
    bring(team, patent(1, 101), patent(2, 102))
    bring(team, patent(3, 101, 999))
    bring(team, patent(4, 999))
    assert len(set(column(team, "document__family"))) == 2
    bring(team, patent(5, 999, 102))
    assert len(set(column(team, "document__family"))) == 1


@pytest.mark.parametrize(
    "later",
    [
        {"imgb0001.tif": picture()},
        {"images.zip": zipped({"EP9900001/imgb0001.png": picture(format="PNG")})},
        {"again.zip": zipped({"p.xml": ep_patent(IMAGE_ONLY), "imgb0001.tif": picture()})},
    ],
)
def test_a_table_without_its_image_is_held_until_it_arrives(team, later):
    assert counts(bring(team, ep_patent(IMAGE_ONLY))) == {storing.HELD: 1}
    assert team.a.next() == []
    assert bring(team, files=later).released == 1
    item = team.project.items.get()
    assert team.a.next() == team.b.next() == [item.id]
    assert default_storage.exists(
        image_path(team.project.id, decode_content(item.content.json).images[0].digest)
    )


def test_a_late_image_goes_to_no_patent_on_a_guess(team):
    bring(team, ep_patent(IMAGE_ONLY))
    foreign = zipped({"p.xml": ep_patent(simple(), "9900003"), "imgb0001.tif": picture()})
    assert bring(team, files={"other.zip": foreign}).images == 0
    bring(team, ep_patent(IMAGE_ONLY, "9900002"))
    report = bring(team, files={"imgb0001.tif": picture()})
    assert (report.images, report.remarks[0].names) == (0, ["imgb0001.tif"])


def test_tables_that_turn_out_identical_once_their_images_arrive_are_linked(team):
    bring(team, *(patent(n, body=simple(drawing("c.tif"))) for n in (1, 2)))
    bring(team, files={f"US990000{n}/c.tif": picture() for n in (1, 2)})
    first, _ = column(team, "id")
    assert (column(team, "twin_of"), team.a.next(5)) == ([None, first], [first])


def test_a_table_without_cells_is_excluded_and_reported(team):
    report = bring(team, us_patent(tables(tgroup("9", ""))))
    assert (counts(report), column(team, "status"), team.a.next()) == (
        {storing.NO_CELLS: 1},
        ["excluded"],
        [],
    )


@pytest.mark.parametrize(("ipc", "kept"), [("chemistry", 2), ("g03, c07d 213", 2), ("C07D 21", 0), ("", 3)])
def test_ipc_filter(team, ipc, kept):
    report = bring(team, patent(1), patent(2, ipc="A61K"), patent(3, ipc="G03G"), ipc=ipc)
    assert (report.documents, counts(report).get(corpus.OTHER_CLASS, 0)) == (kept, 3 - kept)


def test_only_the_earliest_of_a_family_is_kept(team):
    family = patent(1, 7), patent(2, 7, 8, date="20190101"), patent(3, 8)
    assert counts(bring(team, *family, patent(4), earliest=True)) == {corpus.LATER_MEMBER: 2}
    assert counts(bring(team, patent(5, 8), earliest=True)) == {corpus.LATER_MEMBER: 1}
    assert column(team, "document__name") == ["US9900002B2", "US9900004B2"]


def test_a_sample_depends_on_its_seed_alone_and_can_grow(db):
    patents = [patent(n, body="".join(simple(f"{n}.{t}", f"T{t}") for t in range(5))) for n in range(1, 7)]

    def drawn(team, order, **options):
        bring(team, *order, **options)
        return set(team.project.items.values_list("document__name", "source_id"))

    first = drawn(team := Team("one"), patents, sample=8)
    assert len(first) == 8
    assert (
        first
        == drawn(Team("two"), patents[::-1], sample=8)
        != drawn(Team("three"), patents, sample=8, seed=1)
    )
    assert first < (larger := drawn(team, patents, sample=12)) and len(larger) == 12


def upload(person, files, **fields):
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return person.client.post(f"/api{person.root}imports/", {"files": sent, **fields})


def test_an_upload_is_imported_in_the_background_and_then_deleted(team):
    job = upload(team.manager, {"week.zip": zipped({"a.xml": patent(1)}), "cut.xml": patent(2)[:400]}).json()
    assert (job["state"], team.project.items.count()) == ("waiting", 0)
    run_jobs()
    report = team.manager.get(f"jobs/{job['id']}/").json()["result"]
    assert (report["items"], report["remarks"][0]["names"]) == (1, ["cut.xml"])
    assert default_storage.listdir(f"projects/{team.project.id}/uploads") == ([], [])


def test_bad_uploads_are_refused(team):
    assert upload(team.a, {"a.xml": patent(1)}).status_code == 403
    assert upload(team.manager, {}).status_code == 400
    assert "IPC" in upload(team.manager, {"a.xml": patent(1)}, ipc="soap").json()["detail"]


def test_the_command_creates_the_project_and_fails_only_for_the_bad_file(db, tmp_path, capsys):
    (tmp_path / "good.xml").write_bytes(patent(1))
    (tmp_path / "empty.xml").touch()
    with pytest.raises(SystemExit, match="1"):
        call_command("import", tmp_path, project="new")
    assert capsys.readouterr() == (
        "Added 1 table from 1 new document.\n",
        f"{tmp_path}/empty.xml: It is empty.\n",
    )
    assert [group.name for group in Project.objects.get(slug="new").groups.all()] == ["A", "B"]
    with pytest.raises(CommandError, match="--sample"):
        call_command("import", tmp_path, project="new", sample=0)


def test_a_projects_archive_is_restored_by_importing_it(team):
    team.add(2, gold=[["RX"]])
    files, copy = {"backup.zip": exported(team.project, format="archive")}, Team("copy")
    assert bring(copy, files=files).restored
    assert column(copy, "gold") == column(team, "gold")
    assert bring(copy, files=files).failed


def test_files_of_one_name_are_sampled_apart(team):
    files = {f"{folder}/data.csv": f"Ex,Yield\n1,{n}\n".encode() for n, folder in enumerate("ab")}
    assert [bring(team, files=files, sample=n).items for n in (1, 1, 2)] == [1, 0, 1]


def test_every_document_is_counted_once(team):
    two = "".join(simple(n, f"T{n}") for n in range(2))
    bring(team, patent(1), patent(2), patent(3, body=two), sample=3, seed=1)
    patents = patent(1), patent(2, body=simple("x")), patent(3, body=two), patent(4), patent(5, ipc="G03G")
    for options in ({"sample": 1}, {"ipc": "C07"}):
        report = bring(team, *patents, us_patent("", "09900006"), files={"a.txt": b"x"}, **options)
        others = sum(remark.count for remark in report.remarks if remark.unit == "document")
        assert report.read == report.documents + others == 6
    assert "Read 6 documents: " in report.summary()


def test_an_import_that_dies_has_logged_and_marked_what_it_stored(team, monkeypatch):
    monkeypatch.setattr(imports, "LOT_BYTES", 0)
    prepare = imports.prepare
    monkeypatch.setattr(
        imports,
        "prepare",
        lambda p, source, ids: prepare(p, source, ids) if "1B" in source.name else sys.exit(),
    )
    team.configure(stale=False)
    with pytest.raises(SystemExit):
        bring(team, patent(1), patent(2))
    assert "Added 1 table from 1 new document. The import had not" in team.project.events.latest("id").text
    team.project.imports.update(written=timezone.now() - timedelta(minutes=10))
    run_jobs(), run_jobs()
    assert len(team.manager.get("items/", search="yield").json()["results"]) == 1
    assert "It stopped after 1 table" in team.manager.page("import/").text


@pytest.mark.parametrize(("format", "name"), [("jsonl", "e.jsonl"), ("xlsx", "e.zip")])
def test_our_exports_come_back_with_their_families_and_evaluation_set(team, format, name):
    bring(team, *(patent(n, n // 2) for n in range(2, 26)))
    team.project.items.update(evaluation=Q(id__in=column(team, "id")[3:8]))
    copy = Team("copy")
    bring(copy, files={name: exported(team.project, format=format)})
    run_jobs(), run_jobs()
    for field in ("document__name", "document__family", "evaluation"):
        assert column(copy, field) == column(team, field)
    assert Project.objects.get(slug="copy").fixed_evaluation_set
    bring(copy, patent(99, 1))
    assert column(copy, "document__family")[-1] == column(copy, "document__family")[0]


def test_a_bundle_gets_no_message_for_its_chemistry_files(team):
    bundle = {
        "p.xml": patent(1),
        **{f"US09900001-C{n}.{kind}": b"x" for n in range(3) for kind in ("MOL", "CDX")},
    }
    assert bring(team, files={"p.zip": zipped(bundle)}).remarks == []


def test_the_report_names_doubtful_cells(team):
    page = b"<table><tr><th>Ex<th>mp<tr><td>1<td><s>45</s>54</table>"
    report = bring(team, files={"p.html": page})
    (remark,) = report.remarks
    assert (report.items, report.failed) == (1, False)
    assert remark.reason == "Marked as doubtful: Struck text was left out."
    assert remark.names[0].endswith("table-1 (row 2, column 2)")


@pytest.mark.parametrize("words", ["点", "熔点", "化合物的熔点", "ﾋﾟﾘｼﾞﾝ", "IC50"])
def test_chinese_and_japanese_text_is_found_by_any_part(team, words):
    bring(team, patent(1, body=simple("化合物的熔 点，ピリジンのＩＣ５０")), patent(2))
    run_jobs(), run_jobs()
    assert len(team.manager.get("items/", search=words).json()["results"]) == 1
