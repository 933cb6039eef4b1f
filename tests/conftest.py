import pytest
from hypothesis import settings as property_settings
from numpy.random import default_rng

from tests.support.team import Team

property_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
property_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path_factory):
    """Ids repeat between tests, so stored files must not outlive one."""
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")


@pytest.fixture(autouse=True)
def _same_audits(monkeypatch):
    """The order of a lot is the only draw that has no seed."""
    monkeypatch.setattr(
        "annotation.learning.actions.acceptance.default_rng", lambda seed=0: default_rng(seed)
    )


@pytest.fixture
def team(db):
    return Team()


def pytest_collection_modifyitems(items):
    """`-m database` picks the tests whose outcome may depend on the kind of database."""
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
