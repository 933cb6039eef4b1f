from django.urls import include, path
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView

from annotation.common.api import openapi
from annotation.common.api import routing as api
from chemtables_site.health import health

urlpatterns = [
    path("api/", include(api.urls())),
    path("api/schema/", require_safe(lambda request: api.json_response(openapi.schema(), 200))),
    path("api/docs/", TemplateView.as_view(template_name="api_docs.html"), name="api_docs"),
    path("health/", health),
    path("health/all/", health, {"everything": True}),
    path("", include("frontend.urls")),
]
