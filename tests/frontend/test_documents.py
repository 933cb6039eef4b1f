from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.models.documents import image_path
from tests.support.team import Team


def test_a_projects_items_and_files_are_for_its_own_members(team):
    [item] = team.add(1)
    document = team.project.documents.get()
    assert team.a.page(f"documents/{document.id}/pdf/").status_code == 404
    document.pdf = default_storage.save("patent.pdf", ContentFile(b"%PDF-1.4"))
    document.save()
    default_storage.save(image_path(team.project.id, "abc"), ContentFile(b"PNG"))
    stranger = Team("other").manager
    for path in (
        f"items/{item}/",
        f"documents/{document.id}/",
        f"documents/{document.id}/pdf/",
        "images/abc",
    ):
        assert (team.a.page(path).status_code, stranger.page(path).status_code) == (200, 404)
    assert team.a.page(f"documents/{document.id}/pdf/").getvalue() == b"%PDF-1.4"
