from django.core.files.storage import default_storage
from django.http import FileResponse, Http404

from annotation.models.documents import image_path
from annotation.models.projects import Member, Role
from frontend.routing import page


def _stored(name: str, content_type: str, filename: str = "") -> FileResponse:
    if not name or not default_storage.exists(name):
        raise Http404
    return FileResponse(default_storage.open(name), content_type=content_type, filename=filename)


@page("images/<slug:digest>", Role.MEMBER)
def image(member: Member, digest: str) -> FileResponse:
    response = _stored(image_path(member.project_id, digest), "image/png")
    response["Cache-Control"] = "private, max-age=31536000, immutable"  # it is named by its content
    return response
