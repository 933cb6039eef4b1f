import logging
import threading
import time

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from annotation.common.queries.jobs import unattended_queues
from annotation.exporting.queries.stored_files import describe_loss, lost_files
from annotation.models.projects import Project

logger = logging.getLogger(__name__)


class FileCheck:
    """Anyone may ask, and a large install takes seconds. So an answer stands for a multiple of its cost."""

    REST = 20

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.due = time.monotonic()
        self.missing: int | None = None

    def count(self) -> int | None:
        """None if the storage does not answer."""
        if self.lock.acquire(blocking=False):
            try:
                self._refresh()
            finally:
                self.lock.release()
        return self.missing

    def _refresh(self) -> None:
        if (start := time.monotonic()) < self.due:
            return
        try:
            lost = [name for project in Project.objects.all() for name in lost_files(project)]
        except OSError as error:
            logger.error("Can't check the stored files: %s", error)
            self.missing = None
            return
        if lost:
            logger.error("%s", describe_loss(lost))
        self.missing, self.due = len(lost), start + self.REST * (time.monotonic() - start)


files = FileCheck()


def health(request: HttpRequest, everything: bool = False) -> JsonResponse:
    """200 once people can label; with `everything`, only if jobs can run and no stored file is lost."""
    try:
        unattended = unattended_queues()
        found = {"database": True, "queues_without_worker": unattended}
        if not everything:
            return JsonResponse(found)
        missing = files.count()
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    found |= {"storage": missing is not None, "missing_files": missing}
    return JsonResponse(found, status=200 if missing == 0 and not unattended else 503)
