from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.actions.jobs import cancel_job, retry_job
from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status, recent_jobs


class JobsView(ProjectView):
    @extend_schema(responses={200: list[JobStatus]})
    def get(self, request: Request, slug: str) -> Response:
        """The latest background jobs."""
        return Response(recent_jobs(self.member))


class JobView(ProjectView):
    @extend_schema(responses={200: JobStatus})
    def get(self, request: Request, slug: str, job: int) -> Response:
        """A job's state, progress, and result or reason for failing."""
        return Response(job_status(self.member, self.member.project.jobs.get(id=job)))


class CancelJobView(ProjectView):
    writable_when_archived = True  # since an export can be started there

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, job: int) -> Response:
        """Stop a waiting or running job."""
        cancel_job(self.member, job)
        return Response(status=204)


class RetryJobView(ProjectView):
    @extend_schema(request=None, responses={202: JobStatus})
    def post(self, request: Request, slug: str, job: int) -> Response:
        """Run a failed job again."""
        return Response(job_status(self.member, retry_job(self.member, job)), status=202)
