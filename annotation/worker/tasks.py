from celery import shared_task
from django.db import close_old_connections

from annotation.worker.running import run_job


@shared_task(ignore_result=True)
def deliver(job_id: int) -> None:
    close_old_connections()
    run_job(job_id)
