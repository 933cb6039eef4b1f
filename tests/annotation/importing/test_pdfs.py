"""PDFs that an import shares with other workers, and those in which it finds no table."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.exporting.queries.stored_files import folder_of, stored_files
from annotation.importing.actions import sharing
from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.models.items import decode_content
from annotation.models.jobs import Job
from annotation.models.projects import Member
from annotation.worker.running import run_job
from modelling.core.tables import Table
from tests.support.documents.patents import entries
from tests.support.documents.printing import STYLES, Printer, printed
from tests.support.importing import bring, column, patent
from tests.support.team import run_jobs


def pdf(value):
    return printed(
        Table(label="Table 1", rows=[["Example", "Yield"], ["11", value], ["12", "61"]]), style="article"
    )


FILES = {f"{n}.pdf": pdf(f"4{n}") for n in range(6)} | {"6.pdf": b"%PDF-1.4 cut off"}


def bring_while(team, act):
    """`act` gets the jobs on offer, when the import first tells its progress."""
    offers, told = Job.objects.filter(kind="read_pdf").order_by("id"), []

    def progress(done, total):
        told.append(done / total)
        if len(told) == 1:
            act(offers)

    report = import_files(Member.operator(team.project), entries(FILES), ImportOptions(), progress)
    assert [(r.names, r.reason) for r in report.remarks] == [
        (["6.pdf"], "It is cut off, damaged, or not a PDF.")
    ]
    values = [decode_content(json).rows[1][1] for json in column(team, "content__json")]
    assert values == [f"4{n}" for n in range(6)]
    assert not offers.exists()
    return told


def uploads(team):
    return list(stored_files(f"{folder_of(team.project)}uploads/"))


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(sharing.batches.processes(), "count", 1)


def test_an_import_takes_up_what_workers_have_read(team, monkeypatch):
    def work(offers):
        assert [job.title for job in offers[:3]] == ["Read 6.pdf", "Read 5.pdf", "Read 4.pdf"]
        assert team.manager.get("jobs/").json() == []
        for job in offers[:3]:
            run_job(job.id)

    read_here, reading = [], sharing.batches.FileReading
    monkeypatch.setattr(
        sharing.batches, "FileReading", lambda data, name: read_here.append(name) or reading(data, name)
    )
    told = bring_while(team, work)
    assert read_here == ["0.pdf", "1.pdf", "2.pdf", "3.pdf", "6.pdf"]
    assert told[2] > 0.3 and not uploads(team)
    assert (
        team.manager.page(f"documents/{team.project.documents.get(name='5').id}/pdf/").getvalue()
        == FILES["5.pdf"]
    )


def test_an_import_waits_for_a_worker_until_it_falls_silent(team, monkeypatch):
    waits = []

    def sleep(seconds):
        waits.append(
            Job.objects.filter(state="running").update(heartbeat=timezone.now() - timedelta(hours=1))
        )

    monkeypatch.setattr(sharing, "sleep", sleep)
    bring_while(
        team, lambda jobs: jobs.filter(title="Read 4.pdf").update(state="running", heartbeat=timezone.now())
    )
    assert waits == [1]


def test_a_stopped_import_leaves_nothing_on_offer(team):
    def stop(offers):
        assert uploads(team)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring_while(team, stop)
    assert not Job.objects.filter(kind="read_pdf").exists() and not uploads(team)


def test_a_table_can_be_marked_in_a_pdf_in_which_none_was_found(team):
    report = bring(team, files={"prose.pdf": printed()})
    assert report.summary() == "Added no tables. Kept 1 PDF in which no table was found."
    assert bring(team, files={"prose.pdf": printed()}).documents == 0
    path = f"documents/{team.project.documents.get().id}/"
    assert f"{path}mark/" in team.manager.page("import/").text
    assert "Mark a missed table" in team.manager.page(path).text
    team.manager.post(f"{path}tables/", page=1, left=0.1, top=0.1, right=0.9, bottom=0.3)
    run_jobs()
    assert len(team.a.next(5)) == 1
    assert f"{path}mark/" not in team.manager.page("import/").text


def test_pdfs_without_tables_are_told_apart_and_can_be_removed(team):
    bring(team, files={"prose.pdf": printed(style="article")})
    other = Printer(STYLES["article"])
    other.text("Other words.")
    second = bring(team, files={"prose.pdf": other.pdf(), "0.pdf": FILES["0.pdf"]})
    assert second.summary().startswith("Added 1 table from 1 new document. Kept 1 PDF")
    team.manager.send("delete", f"imports/{second.id}/")
    team.manager.send("delete", f"documents/{team.project.documents.get().id}/")
    assert not team.project.documents.exists()


def test_a_patents_xml_fills_its_pdf_in_which_no_table_was_found(team):
    bring(team, files={"prose.pdf": printed(style="us")})
    assert bring(team, patent(1)).items == 1
    assert team.project.documents.get().pdf
