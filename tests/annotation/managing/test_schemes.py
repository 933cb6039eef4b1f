import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models.items import Item
from tests.support.team import Team

SPECT, PHYS, IDE, RX, PHARM, COMPOSITION, PROPERTY, OTHER = range(8)


def edit(team, label, **fields):
    return team.manager.send("patch", f"scheme/labels/{label}/", **fields)


def merge(team, label, into):
    return team.manager.post(f"scheme/labels/{label}/merge/", into=into)


def outcomes(team):
    return [row["gold"] or row["status"] for row in team.manager.get("items/").json()["results"]]


def answer(team, *pairs):
    for item, (a, b) in zip(team.add(len(pairs)), pairs, strict=True):
        team.a.label(item, *a.split())
        team.b.label(item, *b.split())


def upload(team, data, **fields):
    file = SimpleUploadedFile("ours.json", data)
    return team.manager.client.post(f"/api{team.manager.root}scheme/file/", {"files": file, **fields})


def test_renaming_keeps_the_work_and_annotators_learn_of_it(team):
    answer(team, ("RX", "RX"))
    edit(team, RX, code=" REACTION ", cues=["yield, 1,2-diol\nreflux"], position=1)
    assert outcomes(team) == [["REACTION"]]
    assert team.a.post("next/").json()["scheme_version"] == 2
    first = team.a.get("scheme/").json()["labels"][0]
    assert (first["id"], first["cues"]) == (RX, ["yield", "1,2-diol", "reflux"])
    assert edit(team, RX, code="REACTION", position=1).json()["version"] == 2
    assert team.a.get("scheme/versions/").json()[0]["note"].startswith("Renamed RX to REACTION.")


def test_merges_settle_disagreements_through_a_chain(team):
    answer(team, ("SPECT", "PHYS"), ("SPECT", "IDE"), ("SPECT", "RX"))
    merge(team, SPECT, "PHYS")
    assert outcomes(team) == [["PHYS"], "disputed", "disputed"]
    merge(team, PHYS, "IDE")
    assert outcomes(team) == [["IDE"], ["IDE"], "disputed"]
    assert len(team.manager.get("items/", label="IDE").json()["results"]) == 2
    assert b"Merged into IDE" in team.manager.page("scheme/").content


def test_gold_that_a_merge_makes_invalid_goes_to_a_harmonizer(team):
    answer(team, ("RX OTHER", "RX OTHER"), ("RX", "RX"))
    merge(team, RX, "PROPERTY")
    assert outcomes(team) == ["disputed", ["PROPERTY"]]
    item = Item.objects.get(status="disputed")
    assert team.harmonizer.post("gold/", item=item.id, labels=["OTHER"]).status_code == 201


def test_restoring_a_label_brings_back_every_outcome(team):
    answer(team, ("RX", "RX"), ("RX IDE", "IDE"), ("IDE", "PHYS"))
    team.harmonizer.post("gold/", item=Item.objects.last().id, labels=["RX"])
    team.add(1, gold=[["RX"]])
    before = team.manager.get("items/").json()
    edit(team, RX, retired=True)
    assert outcomes(team) == ["disputed", ["IDE"], "disputed", "disputed"]
    edit(team, PHARM, retired=True)
    assert edit(team, RX, retired=False).json()["labels"][RX]["since"] == 1
    assert team.manager.get("items/").json() == before


def test_a_label_is_unknown_on_what_was_answered_without_it(team):
    edit(team, RX, retired=True)
    answer(team, ("IDE", "IDE"))
    edit(team, RX, retired=False)
    team.manager.post("scheme/labels/", code="TOX", hotkey="T")
    team.project.refresh_from_db()
    scheme = team.project.scheme
    assert not {"RX", "TOX"} & set(scheme.codes(scheme.known(Item.objects.get().gold_version)))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hotkey": "1"}, "share the hotkey 1"),
        ({"hotkey": "S"}, "reserved"),
        ({"hotkey": "F1"}, "single character"),
        ({"code": "spect"}, "taken"),
        ({"code": "A+B"}, "can't be a code"),
    ],
)
def test_clashes_are_refused(team, fields, message):
    assert message in edit(team, RX, **fields).json()["detail"]
    assert team.a.get("scheme/").json()["version"] == 1


def test_exclusive_sets_bind_new_answers(team):
    [item] = team.add(1)
    assert team.manager.send("put", "scheme/exclusive/1/", labels=["RX", "OTHER"]).status_code == 400
    team.manager.send("put", "scheme/exclusive/1/", labels=["RX", "IDE"])
    team.manager.send("delete", "scheme/exclusive/0/")
    assert team.a.label(item, "RX", "IDE").status_code == 400
    assert team.a.label(item, "OTHER", "PROPERTY").status_code == 201


@pytest.mark.parametrize("kind", ["table", "paragraph"])
def test_a_scheme_travels_to_another_project(db, kind):
    source, target = Team("source", kind=kind), Team("target", kind=kind)
    assert upload(target, target.manager.get("scheme/file/").content).json()["version"] == 1
    source.manager.post("scheme/labels/", code="TOX", guideline="Toxicity")
    edit(source, 0, retired=True)
    file = source.manager.get("scheme/file/").content
    assert "ours.json was not imported. It lacks" in upload(target, file).json()["detail"]
    assert upload(target, b"\xef\xbb\xbf" + file, retire="true").status_code == 200
    assert json.loads(target.manager.get("scheme/file/").content) == json.loads(file)
    assert ("TOX" in json.loads(file)["exclusive"][0]) == (kind == "paragraph")


@pytest.mark.parametrize("data", [b"", b'{"labels": [', b'{"format": 2, "labels": [{"code": "A"}]}', b"\xff"])
def test_a_foreign_file_is_named(team, data):
    assert "ours.json is not a scheme file" in upload(team, data).json()["detail"]
