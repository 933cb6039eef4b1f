import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.exporting.actions.releases import create_release
from annotation.exporting.queries.archive import LEFT_OUT, links, name_of, project_lookups, rows_of
from annotation.formats.base.archives import on_disk
from annotation.importing.actions.archives.restoring import restore
from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.managing.actions.accounts import create_token
from annotation.models.accounts import digest
from annotation.models.documents import Import, image_path
from annotation.models.projects import Event, Member, Project
from annotation.models.suggestions import Suggestion
from annotation.worker.running import run_job
from modelling.core.errors import UserError
from modelling.core.progress import no_progress
from tests.support.exporting import exported, worked_on
from tests.support.team import Team, run_jobs


@pytest.fixture
def archive(team):
    worked_on(team)
    default_storage.save(image_path(team.project.id, "abc"), ContentFile(b"drawing"))
    pdf = default_storage.save(f"projects/{team.project.id}/pdfs/a.pdf", ContentFile(b"%PDF-"))
    team.project.documents.filter(name="DOC0").update(pdf=pdf)
    create_release(team.manager.member, "v1", no_progress)
    team.configure(lease_minutes=7)
    return exported(team.project, format="archive")


def restored(data):
    other = Team("copy")
    restore(other.manager.member, BytesIO(data), no_progress)
    other.project.refresh_from_db()
    return other


def changed(data, name, change):
    source, out = ZipFile(BytesIO(data)), BytesIO()
    with ZipFile(out, "w") as copy:
        for inside in source.namelist():
            copy.writestr(inside, change(source.read(inside)) if inside == name else source.read(inside))
    return out.getvalue()


def rows(project):
    """Every archived row, with each link replaced by its target's place in its own list."""
    models = [model for model in project_lookups() if model not in (Project, Member, Event, Import)]
    places = {m: list(rows_of(project, m).order_by("pk").values_list("pk", flat=True)) for m in models}
    found = {}
    for model in models:
        found[model] = list(rows_of(project, model).order_by("pk").values())
        for row in found[model]:
            for link in (link for link in links(model) if row[link.attname]):
                if link.related_model is User:
                    row[link.attname] = User.objects.get(id=row[link.attname]).username.removesuffix("+2")
                else:
                    row[link.attname] = places.get(link.related_model, [row[link.attname]]).index(
                        row[link.attname]
                    )
            for own in ("id", "pdf", "neighbours"):
                row.pop(own, None)
    return found


def test_no_model_is_forgotten():
    models = set(apps.get_app_config("annotation").get_models(include_auto_created=True))
    assert {name_of(model) for model in models - set(project_lookups())} == LEFT_OUT
    for model in project_lookups():
        for link in links(model):
            assert link.related_model in {*project_lookups(), User}, link


def test_a_project_is_restored_whole(team, archive):
    copy = restored(archive).project
    assert rows(copy) == rows(team.project)
    assert (copy.slug, copy.name, copy.lease_minutes, copy.archived) == ("copy", "Patents", 7, False)
    assert exported(copy, release="v1") == exported(team.project, release="v1")
    assert default_storage.open(image_path(copy.id, "abc")).read() == b"drawing"
    pdf = copy.documents.get(name="DOC0").pdf
    assert pdf == f"projects/{copy.id}/pdfs/a.pdf" and default_storage.exists(pdf)
    assert Suggestion.objects.get(item__project=copy).neighbours == [copy.items.get(document__name="DOC1").id]
    assert Project.objects.count() == 2


def test_a_table_is_one_line_however_an_archive_spaces_it(team, archive):
    spaced = changed(archive, "rows/itemcontent.jsonl", lambda data: data.replace(b"[[", rb"[\n["))
    lines = exported(restored(spaced).project).splitlines()
    assert [json.loads(line)["rows"] for line in lines] == [
        json.loads(line)["rows"] for line in exported(team.project).splitlines()
    ]


def test_work_goes_on_and_a_namesake_gets_nothing(team, archive):
    other = restored(archive)
    assert [other.project.items.get(id=item).document.name for item in other.b.next(5)] == ["DOC5", "DOC6"]
    assert team.manager.client.get("/api/projects/copy/export/").status_code == 404
    namesake = other.project.members.get(user__username="patents-manager+2")
    assert not (namesake.active or namesake.manages or namesake.user.has_usable_password())


def test_by_upload_with_all_that_was_learned(team):
    worked_on(team)
    team.add(40, gold=[["RX"], ["IDE"]] * 15)
    run_jobs()
    upload = SimpleUploadedFile("a.zip", exported(team.project, format="archive"))
    other = Team("copy")
    other.configure(stale=False)
    job = other.manager.client.post("/api/projects/copy/imports/", {"files": upload}).json()["id"]
    run_job(job)
    assert rows(other.project) == rows(team.project)
    run_jobs()
    assert other.project.jobs.get(kind="learn").state == "done"


def test_no_secrets(team):
    token = create_token(team.manager.user, "script")
    User.objects.update(password="a password's hash")
    bundle = ZipFile(BytesIO(exported(team.project, format="archive")))
    whole = b"".join(map(bundle.read, bundle.namelist())).decode()
    assert "patents-manager" in whole and digest(token) not in whole and "password" not in whole


def test_only_into_an_empty_project(team, archive):
    with pytest.raises(UserError, match="empty project"):
        restore(team.manager.member, BytesIO(archive), no_progress)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (
            "chemtables-archive.json",
            lambda data: json.dumps(json.loads(data) | {"version": 99}),
            "later release",
        ),
        ("rows/annotation.jsonl", lambda data: data[:-20], "damaged"),
        ("rows/item.jsonl", lambda data: data.partition(b"\n")[2], "damaged"),
        ("rows/itemcontent.jsonl", lambda data: data.replace(b"table", b"chair"), "damaged"),
        ("rows/item.jsonl", lambda data: data.replace(b"source_id", b"sauce"), "field of it is missing"),
        ("rows/item.jsonl", lambda data: data.replace(b'"rows":', b'"rows":"x","columns":'), "“x”"),
        ("rows/document.jsonl", lambda data: data.replace(b"pdfs/", b"../1/"), "no place for a file"),
    ],
)
def test_a_damaged_archive_leaves_nothing(archive, name, change, cause):
    other = Team("copy")
    before = [model._base_manager.count() for model in (User, *project_lookups())]
    with pytest.raises(UserError, match=cause):
        restore(other.manager.member, BytesIO(changed(archive, name, change)), no_progress)
    assert [model._base_manager.count() for model in (User, *project_lookups())] == before


def test_from_the_folder_that_it_was_exported_to(archive, tmp_path):
    (folder := tmp_path / "moved").mkdir()
    (folder / "project.zip").write_bytes(archive)
    report = import_files(Team("copy").manager.member, on_disk([folder]), ImportOptions())
    assert report.restored.startswith("Restored 8 tables")
