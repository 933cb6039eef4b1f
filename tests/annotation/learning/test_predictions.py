"""Another model's labels, as a version."""

import json
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.exporting.queries.archive import write_archive
from annotation.exporting.queries.stored_files import lost_files
from annotation.formats.labels.predictions import read_predictions
from annotation.importing.actions.archives.restoring import restore
from annotation.importing.jobs.predictions import import_predictions
from annotation.learning.actions import acceptance
from annotation.learning.actions.model_store import current_version
from annotation.models.learning import Acceptance, Learning
from annotation.models.suggestions import Suggestion
from annotation.models.versions import ImportedPrediction
from annotation.worker.dispatching import start_learning
from annotation.worker.running import run_job
from modelling.core.errors import UserError
from modelling.core.progress import no_progress
from modelling.core.scheme import default_scheme
from modelling.learning import audit_plans
from tests.annotation.learning.test_versions import add_gold, listed, train
from tests.support.documents.patents import simple, us_patent
from tests.support.install import Install
from tests.support.steps import agree, patch, state
from tests.support.team import Team, run_jobs
from tests.support.toy_tables import toy_tables, write_fold

EXAMPLE = Path(__file__).parents[3] / "docs/examples/ask_llm.py"
GOOD = '{"document": "DOC0", "table": 1, "labels": ["RX"]}\n'


def upload(team, text, file="p.jsonl", name="llm"):
    body = {"files": SimpleUploadedFile(file, text.encode()), "name": name}
    job = team.manager.client.post(f"/api{team.manager.root}predictions/", body).json()["id"]
    run_job(job)
    return team.project.jobs.get(id=job)


def lines(team, ids, **fields):
    rows = team.project.items.filter(id__in=ids).values_list("document__name", "source_id", "gold")
    codes = team.project.scheme.codes
    found = ({"document": d, "table": t, "labels": codes(gold or 0)} | fields for d, t, gold in rows)
    return "".join(json.dumps(line) + "\n" for line in found)


def work():
    start_learning()
    run_jobs()
    run_jobs()


def open_tables(team, count):
    ids = team.add(toy_tables(count, seed=5)[0])
    team.project.items.filter(id__in=ids).update(evaluation=False)
    return ids


def sources(ids):
    return set(Suggestion.objects.filter(item__in=ids).values_list("source", flat=True))


def test_predictions_are_scored_on_the_evaluation_set_that_they_cover(team):
    add_gold(team, 50, evaluation=45)
    ids = list(team.project.items.order_by("id").values_list("id", flat=True))
    text = lines(team, ids[:30]) + lines(team, ids[30:40], labels=["OTHER"])
    assert upload(team, text).result == {"version": 1, "items": 40}
    scores = listed(team)[1]["quality"]
    assert (scores["items"], scores["exact"]) == (40, 0.75)
    team.project.items.filter(id__in=ids[35:]).update(evaluation=False)
    run_job(team.manager.post("models/scores/").json()["id"])
    assert listed(team)[1]["quality"]["exact"] == pytest.approx(30 / 35)
    assert team.manager.get("models/1/file/").status_code == 400


def test_promoted_predictions_suggest_and_ours_covers_the_rest(team):
    add_gold(team, 16)
    ids = open_tables(team, 8)
    upload(team, lines(team, ids[:5], labels=["OTHER"], confidence=0.9))
    team.manager.post("models/1/promotion/")
    work()
    assert (sources(ids[:5]), sources(ids[5:])) == ({"llm, version 1"}, {"quick"})
    first = Suggestion.objects.get(item=ids[0])
    assert (team.project.scheme.codes(first.labels), first.confidence) == (["OTHER"], 0.9)
    assert current_version(team.project, no_progress).automatic


def test_the_same_audit_certifies_them(team, monkeypatch):
    monkeypatch.setattr(audit_plans, "audit_plan", lambda *terms: [2, 5])
    ids = open_tables(team, 10)
    upload(team, lines(team, ids, labels=["OTHER"]))
    team.manager.post("models/1/promotion/")
    work()
    patch(team, "effort/", policy="bounded")
    Learning.objects.update(audit_wanted=True)
    acceptance.look_ahead(team.project, 0, 0)
    drawn = list(Acceptance.objects.get().candidates.order_by("position").values_list("item", flat=True))
    for item in drawn[:2]:
        agree(team, item, "OTHER")
    acceptance.advance(team.project)
    assert state(drawn[-1]) == ("gold", "accepted")
    assert team.project.scheme.codes(team.project.items.get(id=drawn[-1]).gold) == ["OTHER"]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('{"document": "DOC9", "table": 1, "labels": "RX"}', "no document"),
        ('{"document": "DOC1", "table": 1, "labels": ["XYZ"]}', "not a label"),
        ('{"document": "DOC1", "table": 1}', "at least one label"),
        ('{"document": "DOC1", "labels": "RX", "confidence": 80}', ""),
        ('{"document": "DOC0", "table": 1, "labels": ["IDE"]}', "Line 1 gives"),
        ('{"document": "DOC1", "tab', ""),
    ],
)
def test_a_file_is_refused_whole_with_the_line_and_cause(team, second, cause):
    team.add(2)
    error = upload(team, GOOD + second).error
    assert error.startswith("p.jsonl: Line 2") and cause in error
    assert not listed(team)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("p.csv", "\ufeffDocument;Table;Labels;Confidence\r\nDOC0;Table 1;rx;0,75\r\n"),
        ("p.json", '[{"document": "DOC0", "table": 1, "labels": ["RX"], "confidence": 0.75}]'),
        ("p.jsonl", '\ufeff{"document": "DOC0", "table": "T1", "probabilities": {"RX": 0.75}}\r\n\r\n'),
    ],
)
def test_lists_are_read_and_archives_carry_them(team, file, text):
    team.add(1)
    assert not upload(team, text, file).error
    assert not lost_files(team.project)
    write_archive(team.project, archive := BytesIO(), no_progress)
    copy = Team("copy")
    restore(copy.manager.member, archive, no_progress)
    kept = ImportedPrediction.objects.get(version__project=copy.project, item__project=copy.project)
    assert (kept.labels, kept.confidence) == (team.project.scheme.mask(["RX"]), 0.75)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("p.csv", ",patent,table,label,prediction,score\n0,DOC0,1.0,IDE,['RX'],0.75\n"),
        ("p.csv", "document,table,y_true,y_pred,probability\nDOC0,1,IDE,RX,75%\n"),
        ("p.tsv", "document\ttable\tRX\tIDE\tPHYS\nDOC0\t1\t0.75\t0.2\t1e-05\n"),
        ("p.json", '[{"document": "DOC0", "table": 1, "labels": "RX", "probabilities": {"rx": 0.75}}]'),
        ("p.jsonl", '{"Patent": "DOC0", "table": 1.0, "label": "RX", "confidence": "0.75"}'),
        ("p.jsonl", '{"document": "DOC0", "table": 1, "labels": "IDE", "predicted": "RX", "score": 0.75}'),
    ],
)
def test_files_are_read_as_scripts_write_them_and_the_truth_beside_is_left_alone(file, text):
    scheme = default_scheme()
    (found,) = read_predictions(BytesIO(text.encode()), file, scheme)
    assert (found.row.document, scheme.codes(found.labels), found.confidence) == ("DOC0", ["RX"], 0.75)


def test_an_import_that_is_killed_while_it_writes_leaves_nothing(tmp_path):
    (patent := tmp_path / "new.xml").write_bytes(us_patent(simple(), number="09900000"))
    (file := tmp_path / "p.csv").write_text("document,labels\nUS9900000,RX\n")
    arguments = ["importpredictions", str(file), "--project", "p", "--name", "llm"]
    dying = (
        "import os; from annotation.importing.jobs import predictions;"
        "predictions.log = lambda *_: os._exit(9);"
        f"from django.core.management import call_command; call_command(*{arguments})"
    )
    with Install(tmp_path / "home") as install:
        install.command("import", patent, "--project", "p")
        assert install.command("shell", "--command", dying, check=False).returncode == 9
        assert install.command(*arguments).stdout == "Version 1 predicts 1 table.\n"


def test_a_job_whose_worker_died_after_storing_the_version_makes_no_second(team):
    team.add(1)
    job = upload(team, GOOD)
    team.project.jobs.update(state="waiting", result=None)
    run_job(job.id)
    assert team.project.jobs.get(id=job.id).result == job.result == {"version": 1, "items": 1}
    assert upload(team, GOOD).result["version"] == 2


def test_an_import_that_is_cancelled_or_loses_a_table_leaves_no_version(team):
    team.add(1)

    def cancel(done, total):
        if done == total:
            raise InterruptedError

    def remove(done, total):
        team.project.items.all().delete()

    for progress, error in ((cancel, InterruptedError), (remove, UserError)):
        with pytest.raises(error, match="deleted meanwhile" if error is UserError else None):
            import_predictions(team.manager.member, BytesIO(GOOD.encode()), "p.jsonl", "llm", progress)
        assert not listed(team)


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200 if (self.path, asked["model"]) == ("/v1/chat/completions", "small") else 404)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "It is PHARM."}}]}).encode())


def test_the_lines_of_classify_and_of_the_example_are_taken(team, tmp_path, capsys):
    fold, slug = write_fold(tmp_path / "new.json", *toy_tables(4, seed=9)), team.project.slug
    call_command("import", fold, project=slug)
    capsys.readouterr()
    call_command("classify", fold)
    (tmp_path / "ours.jsonl").write_text(capsys.readouterr().out)
    call_command("extract", fold)
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        command = [sys.executable, EXAMPLE, f"http://127.0.0.1:{server.server_port}/v1", "small"]
        asked = subprocess.check_output(
            command, input=capsys.readouterr().out.encode(), env={"no_proxy": "*"}
        )
        server.shutdown()
    (tmp_path / "llm.jsonl").write_bytes(asked)
    for number, name in enumerate(("ours", "llm"), 1):
        call_command("importpredictions", tmp_path / f"{name}.jsonl", "--name", name, project=slug)
        assert f"Version {number} predicts 4 tables." in capsys.readouterr().out
    masks = ImportedPrediction.objects.filter(version__name="llm").values_list("labels", flat=True)
    assert set(masks) == {team.project.scheme.mask(["PHARM"])}


def test_best_keeps_the_marked_cells_and_a_roll_back_reaches_half_labelled_tables(team):
    add_gold(team, 24)
    ids = open_tables(team, 6)
    train(team, "best")
    team.manager.post("models/1/promotion/")
    work()
    assert sources(ids) == {"best, version 1"}
    assert all(Suggestion.objects.filter(item__in=ids).values_list("cells", flat=True))
    for item in team.a.next(3):
        team.a.label(item, "RX")
    work()
    team.manager.post("models/rollback/")
    assert not sources(ids)
    work()
    assert Suggestion.objects.filter(item__in=ids, source="quick").count() == 6
