"""What each release stored must open, whole. Never regenerate these files: write a migration."""

import json
from pathlib import Path

import pytest

from tests.support.install import Install
from tests.support.shared import ROOT

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.jsonl"))
KEPT = ("document", "table", "label", "caption", "notes", "rows", "spans", "gold", "gold_origin", "answers")


def kept(text):
    return [{name: line[name] for name in KEPT} for line in map(json.loads, text.splitlines())]


@pytest.mark.parametrize("stored", ["database", "backup", "archive"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_stored_work_opens_whole(tmp_path, release, stored):
    install = Install(tmp_path / "home")
    if stored == "database":
        install.leave_as_stored(release / "backup.zip")
    elif stored == "backup":
        install.command("restore", release / "backup.zip")
    else:
        install.command("import", release / "archive.zip", "--project", "demo")
    output = tmp_path / "now.jsonl"
    for frozen in ([], ["--release", "First"]):
        install.command(
            "export", "--project", "demo", "--format", "jsonl", "--answers", "--output", output, *frozen
        )
        assert kept(output.read_text()) == kept((release / "expected.jsonl").read_text())


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_model_still_knows_its_training_tables(tmp_path, release):
    printed = Install(tmp_path / "home").command(
        "classify", ROOT / "annotation/importing/demo/patents.xml", "--model", release / "model.npz"
    )
    labels = {
        (line["document"], line["table"]): line["labels"]
        for line in map(json.loads, printed.stdout.splitlines())
    }
    gold = [line for line in kept((release / "expected.jsonl").read_text()) if line["gold"]]
    assert sum(labels[line["document"], line["table"]] == line["gold"] for line in gold) >= 0.8 * len(gold)
