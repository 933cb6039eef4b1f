"""An import's PDFs, shared with the other workers.

Each is offered as a job. The import reads from the first on and the workers from the last, until they meet.
The import reads whatever is not being read, so it ends without workers too.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from time import sleep

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from annotation.common.actions.jobs import start_job
from annotation.common.actions.uploads import Upload, store_uploads
from annotation.common.queries.jobs import READ_PDF
from annotation.formats.base.archives import InputFile
from annotation.formats.base.document import SourceDocument
from annotation.formats.base.failures import FAILURES
from annotation.formats.pdf import batches
from annotation.formats.pdf.reader import read_pdf
from annotation.models.documents import Import
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Member
from modelling.core.progress import Progress

AT_ONCE = 64  # files on offer: the storage holds a copy of each, and other jobs wait behind them
WAIT_SECONDS = 0.2
ABANDONED = timedelta(days=1)


class Offer(Struct):
    record: int  # the id of its Import
    upload: Upload


def read_offer(offer: Offer, progress: Progress) -> SourceDocument:
    with default_storage.open(offer.upload.stored) as file:
        return replace(read_pdf(file.read(), offer.upload.name, progress), pdf=None)


def read_shared(
    record: Import, entries: Iterable[InputFile], progress: Callable[[float], None]
) -> batches.Readings:
    """As `batches.read_files`."""
    offers, entries, done = record.project.jobs.filter(kind=READ_PDF), iter(entries), 0
    own = offers.filter(arguments__record=record.id)
    _discard(own | offers.filter(created__lt=timezone.now() - ABANDONED))  # of imports that were killed
    try:
        while lot := list(islice(entries, AT_ONCE)):
            yield from _Lot(record, lot, done, progress).read()
            done += sum(entry.size for entry in lot)
    finally:
        _discard(own)


class _Lot:
    def __init__(
        self, record: Import, entries: list[InputFile], done: int, progress: Callable[[float], None]
    ) -> None:
        self.done, self.progress = done, progress
        offered = [(entry, _offer(record, entry)) for entry in reversed(entries[1:])]
        self.left = deque([(entries[0], 0), *reversed(offered)])  # with the ids of their jobs

    def read(self) -> batches.Readings:
        while self.left:
            read_here = 0
            for entry, result in batches.read_files(self.taken_back(), self.report):
                read_here += entry.size
                yield entry, result
            self.done += read_here
            if self.left:
                yield from self.take_up()

    def taken_back(self) -> Iterator[InputFile]:
        """Up to the first that a worker has read, or is reading."""
        while self.left:
            job = Job.objects.filter(id=self.left[0][1])
            since = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
            _discard(job.exclude(Q(state=Job.State.DONE) | Q(state=Job.State.RUNNING, heartbeat__gte=since)))
            if job.exists():
                return
            yield self.left.popleft()[0]

    def take_up(self) -> batches.Readings:
        entry, job_id = self.left[0]
        job = Job.objects.filter(id=job_id, state=Job.State.DONE)
        if result := job.values_list("result", flat=True).first():
            _discard(job)
            self.left.popleft()
            self.done += entry.size
            yield entry, replace(msgspec.convert(result, SourceDocument), pdf=entry.read())
        else:
            self.report(0)
            sleep(WAIT_SECONDS)

    def report(self, read_here: float) -> None:
        sizes = {job_id: entry.size for entry, job_id in self.left}
        shares = Job.objects.filter(id__in=sizes).values_list("id", "progress")
        self.progress(self.done + read_here + sum(sizes[job_id] * share for job_id, share in shares))


def _offer(record: Import, entry: InputFile) -> int:
    """The job's id; 0 for a file that can't be copied. The import meets that fault when it reads the file."""
    with suppress(*FAILURES):
        (upload,) = store_uploads(record.project, [ContentFile(entry.read(), entry.name)])
        operator, offer = Member.operator(record.project), Offer(record.id, upload)
        return start_job(operator, READ_PDF, Queue.FILES, f"Read {entry.name}", offer).id
    return 0


def _discard(offers: QuerySet[Job]) -> None:
    """But for any that ceases to be one of them meanwhile. A worker that is reading one stops."""
    for job_id, arguments in offers.values_list("id", "arguments"):
        if offers.filter(id=job_id).delete()[0]:
            default_storage.delete(arguments["upload"]["stored"])
