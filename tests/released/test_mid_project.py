"""An install that 0.1.0 left in mid-project upgrades and goes on.

`mid-project.zip` is its backup, with nine jobs waiting. In `audited`, 3 of a lot's 14 audits are in, and
each table's id is its label. In `merging`, RX has just been merged into SPECT, over six disputes of the two.
"""

import json
import uuid
from pathlib import Path

import pytest

from tests.support.caller import Caller
from tests.support.install import Install, wait_until

BACKUP = Path(__file__).parent / "0.1.0/mid-project.zip"
WAITING = {"merging": range(12, 16), "audited": range(16, 21)}


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("upgraded") / "home") as install:
        install.leave_as_stored(BACKUP)
        install.serve()
        yield install


def exported(manager):
    lines = manager.call("GET", "export/", params={"format": "jsonl"})[0].text.splitlines()
    return {line["document"]: line for line in map(json.loads, lines)}


def test_waiting_jobs_are_done(install):
    managers = {slug: Caller.joining(install, slug, f"{slug}-manager", "manager") for slug in WAITING}
    for slug, jobs in WAITING.items():
        for job in jobs:
            managers[slug].wait_for(job)
    tables = exported(managers["merging"])
    assert [tables[f"DOC{n}"]["gold"] for n in range(7)] == [["SPECT"]] * 6 + [["PHYS"]]
    assert "US9900003B2" in tables
    assert [release["name"] for release in managers["audited"].get("releases/")] == ["Halfway"]
    assert managers["audited"].call("GET", "exports/16/")[0].content.startswith(b"PK")


def test_a_running_audit_ends_in_a_certificate(install):
    manager = Caller.joining(install, "audited", "audited-manager", "manager")
    (lot,) = manager.get("effort/audits/")
    assert (lot["state"], lot["waiting"], lot["findings"]["audits"]) == ("auditing", 11, 3)
    for group, left in (("A", 10), ("B", 11)):
        annotator = Caller.joining(
            install, "audited", f"audited-{group.lower()}", "annotator", "--group", group
        )
        for _ in range(left):
            (item,) = annotator.call("POST", "next/", json={"count": 1})[0].json()["items"]
            answer = {"item": item["id"], "labels": [item["source_id"]], "key": str(uuid.uuid4())}
            annotator.call("POST", "annotations/", json=answer)
    wait_until(lambda: manager.get("effort/audits/")[0]["accepted"] == lot["size"] - 14)
    assert manager.get("effort/audits/")[0]["state"] == "certified"
    accepted = [line for line in exported(manager).values() if line["gold_origin"] == "accepted"]
    assert [line["gold"] for line in accepted] == [[line["table"]] for line in accepted]
