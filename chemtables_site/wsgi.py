import os
import sys

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from chemtables_site.chunked import with_chunked_bodies
from chemtables_site.supervisor import end_with_parent


def _spare_optional_libraries() -> None:
    """REST framework loads these where they are installed: 14 MB, for features that we don't use."""
    hidden = {"django.contrib.postgres", "requests"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden, None))  # type: ignore[arg-type]  # so that their import fails
    import rest_framework.compat  # noqa: F401

    for name in hidden:
        del sys.modules[name]


end_with_parent()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chemtables_site.settings")
application = with_chunked_bodies(get_wsgi_application())
_spare_optional_libraries()
get_resolver().url_patterns  # noqa: B018  (load every view now, not during someone's first request)
