from django.urls import path

from annotation.common.api import jobs

urlpatterns = [
    path("jobs/", jobs.JobsView.as_view(), name="jobs"),
    path("jobs/<int:job>/", jobs.JobView.as_view(), name="job"),
    path("jobs/<int:job>/cancel/", jobs.CancelJobView.as_view(), name="cancel-job"),
    path("jobs/<int:job>/retry/", jobs.RetryJobView.as_view(), name="retry-job"),
]
