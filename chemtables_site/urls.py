from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import TemplateView

from annotation.common.api import site
from annotation.importing.api import urls as importing
from annotation.managing.api import urls as managing
from chemtables_site.health import health

in_project = [
    path("", include("annotation.labelling.api.urls")),  # first: the expert waits for these
    path("", include("annotation.common.api.urls")),
    path("", include("annotation.learning.api.urls")),
    path("", include("annotation.reports.api.urls")),
    path("", include("annotation.managing.api.urls")),
    path("", include("annotation.records.api.urls")),
    path("", include("annotation.exporting.api.urls")),
    path("", include("annotation.manuscripts.api.urls")),
    path("", include("annotation.importing.api.urls")),
    path("", include("annotation.correcting.api.urls")),
]
api: list[URLPattern | URLResolver] = [
    path("projects/<slug:slug>/", include(in_project)),
    *managing.outside_projects,
    *importing.outside_projects,
    path("schema/", site.SchemaView.as_view(), name="schema"),
]
urlpatterns = [
    path("api/", include((api, "api"))),
    path("api/docs/", TemplateView.as_view(template_name="api_docs.html"), name="api_docs"),
    path("health/", health),
    path("health/all/", health, {"everything": True}),
    path("", include("frontend.urls")),
]
handler400 = site.bad_request
handler404 = site.not_found
handler500 = site.server_error
