from django.urls import path

from annotation.manuscripts.api import manuscripts

urlpatterns = [
    path("manuscripts/", manuscripts.ManuscriptsView.as_view(), name="manuscripts"),
    path("manuscripts/<int:document>/", manuscripts.ManuscriptView.as_view(), name="manuscript"),
    path(
        "manuscripts/<int:document>/outline/",
        manuscripts.ManuscriptOutlineView.as_view(),
        name="manuscript-outline",
    ),
    path("alignments/", manuscripts.AlignmentsView.as_view(), name="alignments"),
    path("alignments/thresholds/", manuscripts.ThresholdsView.as_view(), name="thresholds"),
]
