import msgspec

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions.sharing import Offer, read_offer
from annotation.models.jobs import Job
from modelling.core.progress import Progress


def run(job: Job, progress: Progress) -> SourceDocument:
    return read_offer(msgspec.convert(job.arguments, Offer), progress)
