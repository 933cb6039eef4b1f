from django.urls import include, path

from annotation.api import routing as api
from chemtables_site.health import health
from frontend import routing as pages

urlpatterns = [
    path("api/", include(api.urls())),
    path("health/", health),
    path("health/all/", health, {"everything": True}),
    path("", include("frontend.accounts")),
    path("", include(pages.urls())),
]
