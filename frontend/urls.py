import pkgutil
from importlib import import_module

from django.contrib.auth.decorators import login_required
from django.urls import include, path
from django.views.decorators.http import require_safe

from frontend import pages
from frontend.routing import PAGES

for module in pkgutil.walk_packages(pages.__path__, f"{pages.__name__}."):
    import_module(module.name)

urlpatterns = [
    path("", include("frontend.accounts")),
    *(path(page.path, require_safe(login_required(page.view)), name=page.name) for page in PAGES),
]
