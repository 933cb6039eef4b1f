from django.core.files.storage import default_storage
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.schema import FILE
from annotation.common.api.views import SEEN, ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.queries.paging import Page
from annotation.learning.actions import versions as actions
from annotation.learning.api.serializers import NewModelSerializer, PredictionsSerializer
from annotation.learning.queries.versions import Version, check_unblinded, versions
from modelling.core.errors import UserError


class ModelsView(ProjectView):
    @extend_schema(responses={200: Page[Version]})
    def get(self, request: Request, slug: str) -> Response:
        """Every version, newest first, with its scores on the evaluation set."""
        return Response(Page(versions(self.member), None))

    @extend_schema(request=NewModelSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Train a new version on the project's gold, in the background."""
        body = NewModelSerializer.read(request.data)
        return Response(
            job_status(self.member, actions.start_training(self.member, body["name"], body["epochs"])),
            status=202,
        )


class PredictionsView(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PredictionsSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Start a job that makes a version of another model's labels. It takes the whole file, or none."""
        body = PredictionsSerializer.read(request.data)
        job = actions.start_predictions(self.member, body["files"][0], body["name"])
        return Response(job_status(self.member, job), status=202)


class ModelScoresView(ProjectView):
    @extend_schema(request=None, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Score every version on today's evaluation set, in the background."""
        return Response(job_status(self.member, actions.start_scoring(self.member)), status=202)


class ModelPromotionView(ProjectView):
    @extend_schema(parameters=[SEEN], request=None, responses={204: None})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Use this version for suggestions and for `classify`."""
        actions.promote(self.member, number, self.seen)
        return Response(status=204)


class ModelRollbackView(ProjectView):
    @extend_schema(parameters=[SEEN], request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Undo the last promotion."""
        actions.roll_back(self.member, self.seen)
        return Response(status=204)


class ModelView(ProjectView):
    @extend_schema(parameters=[SEEN], responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Delete a version that is not in use."""
        actions.delete_version(self.member, number, self.seen)
        return Response(status=204)


class ModelFileView(ProjectView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        """The version's file, for `classify --model`."""
        check_unblinded(self.member)
        version = self.member.project.model_versions.get(number=number)
        if version.imported:
            raise UserError(f"Version {number} holds imported predictions, and has no model file.")
        if not default_storage.exists(version.file):
            raise UserError(f"The file of model version {number} is missing: train it again.")
        name = f"{self.member.project.slug}-{version.name}-{number}.npz"
        return FileResponse(default_storage.open(version.file), as_attachment=True, filename=name)
