from chemtables_site.settings import *  # noqa: F403
