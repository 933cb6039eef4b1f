import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from chemtables_site.chunked import with_chunked_bodies
from chemtables_site.supervisor import end_with_parent

end_with_parent()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chemtables_site.settings")
application = with_chunked_bodies(get_wsgi_application())
get_resolver().url_patterns  # noqa: B018  (load every view now, not during someone's first request)
