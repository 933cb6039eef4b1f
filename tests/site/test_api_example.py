import subprocess
import sys

from annotation.managing.actions.accounts import create_token
from annotation.models.work import Annotation
from tests.support.shared import ROOT
from tests.support.team import Team


def test_the_worked_example_labels_five_tables(live_server, transactional_db):
    team = Team()
    team.add(7)
    arguments = [f"{live_server.url}/api{team.a.root}", create_token(team.a.user, "example")]
    printed = subprocess.check_output([sys.executable, ROOT / "docs/examples/label_by_api.py", *arguments])
    assert len(printed.splitlines()) == Annotation.objects.count() == 5
