import atexit
import os
import shutil
import tempfile

os.environ["CHEMTABLES_HOME"] = tempfile.mkdtemp(prefix="chemtables-tests-")
atexit.register(shutil.rmtree, os.environ["CHEMTABLES_HOME"], ignore_errors=True)
os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side, and threads that wait for a core spin
for inherited in ("CHEMTABLES_URL", "DATABASE_URL", "REDIS_URL"):  # never touch a real install
    os.environ.pop(inherited, None)
    if for_tests := os.environ.get(f"TEST_{inherited}"):
        os.environ[inherited] = for_tests

from chemtables_site.settings import *  # noqa: E402, F403
from chemtables_site.settings import DATABASES, HOME  # noqa: E402

JOB_TICK_SECONDS = 3600  # a heartbeat has its own connection, which can't see a test's uncommitted job
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
