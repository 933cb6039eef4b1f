import os

import pytest

from tests.support import services


@pytest.fixture(scope="session")
def servers_installed():
    if not all(services.SERVERS):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(services.HOW_TO_GET)
