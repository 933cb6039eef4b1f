import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.importing.actions.archives.upgrades import upgrade_project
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


def test_a_restored_label_counts_wherever_it_could_be_chosen(team):
    answer(team, *[("RX", "RX")] * 5, ("IDE", "IDE"))
    edit(team, RX, retired=True)
    answer(team, ("IDE", "IDE"))
    edit(team, RX, retired=False)
    answer(team, ("PHYS", "PHYS"))
    counted = team.manager.get("statistics/").json()["labels"]["RX"]
    assert len(team.manager.get("items/", label="RX").json()["results"]) == counted["count"] == 5
    assert counted["share"]["value"] == pytest.approx(5 / 7)


def test_a_label_once_restored_as_new_gets_its_past_back(team):
    for retired in (True, False):
        edit(team, RX, retired=retired)
    team.project.refresh_from_db()
    true = team.project.scheme_definition
    stored = json.loads(true)
    stored["labels"][RX] |= {"since": 3, "retired_in": []}
    migration = import_module("annotation.migrations.0005_stored_projects")
    for upgrade in (lambda: migration.date_labels(apps, None), lambda: upgrade_project(1, team.project)):
        team.configure(scheme_definition=json.dumps(stored))
        team.project.scheme_versions.filter(number=3).update(definition=json.dumps(stored))
        upgrade()
        team.project.refresh_from_db()
        assert team.project.scheme_definition == team.project.scheme_versions.get(number=3).definition == true


@pytest.mark.parametrize("through_a_file", [False, True])
def test_an_exclusive_set_keeps_its_retired_labels(team, through_a_file):
    team.manager.send("put", "scheme/exclusive/1/", labels=["SPECT", "RX", "IDE"])
    edit(team, RX, retired=True)
    if through_a_file:
        file = json.loads(team.manager.get("scheme/file/").content)
        file["exclusive"][1] = ["SPECT", "PHYS"]
        upload(team, json.dumps(file).encode())
    else:
        team.manager.send("put", "scheme/exclusive/1/", labels=["SPECT", "PHYS"])
    assert b"RX, retired" in team.manager.page("scheme/").content
    assert edit(team, RX, retired=False).json()["exclusive"][1] == [SPECT, RX, PHYS]


@pytest.mark.parametrize("kind", ["table", "paragraph"])
def test_importing_an_unchanged_scheme_makes_no_version(db, kind):
    team = Team(kind=kind)
    team.manager.post("scheme/labels/", code="TOX", cues=["N,N-dimethyl", "LD50"], measures=False)
    merge(team, 1, "TOX")
    for label in (0, team.project.scheme.exclusive[0][-1]):
        scheme = edit(team, label, retired=True).json()
    file = json.loads(team.manager.get("scheme/file/").content)
    assert upload(team, json.dumps(file).encode()).json() == scheme
    for label in file["labels"]:
        del label["measures"]  # as release 0.1.0 wrote it
    assert upload(team, json.dumps(file).encode()).json() == scheme
    file["guideline"] = "Changed"
    assert upload(team, json.dumps(file).encode()).json()["exclusive"] == scheme["exclusive"]


@pytest.mark.parametrize(
    ("typed", "cues"),
    [
        ("LD50,LC50", ["LD50", "LC50"]),
        ("IC50,50% inhibition ; Ki,Kd", ["IC50", "50% inhibition", "Ki", "Kd"]),
        ("LD50,1,2-diol,N,N'-dimethyl", ["LD50", "1,2-diol", "N,N'-dimethyl"]),
        ("α,β-unsaturated,(2R,3S),1,000 ppm,", ["α,β-unsaturated", "(2R,3S)", "1,000 ppm"]),
        ("1H,13C", ["1H", "13C"]),
        ("収率、融点，毒性", ["収率", "融点", "毒性"]),
    ],
)
def test_cue_words_are_parted_at_commas_but_not_inside_a_name(team, typed, cues):
    assert edit(team, RX, cues=[typed]).json()["labels"][RX]["cues"] == cues


def train(team, *gold):
    items = team.add(len(gold), gold=[[code] for code in gold])
    team.manager.post("items/bulk/", action="train", items=items)
    team.manager.send("patch", f"members/{team.a.member.id}/", trainee=True)
    return items


def scores(team):
    own, [told] = team.a.get("training/next/").json(), team.manager.get("training/").json()["scores"]
    assert (own["correct"], own["answered"]) == (told["correct"], told["answered"])
    return told["correct"], told["answered"]


def test_a_trainee_is_not_judged_on_a_label_that_the_gold_could_not_have(team):
    items = train(team, "RX", "RX", "OTHER")
    team.manager.post("scheme/labels/", code="TOX")
    team.manager.send("put", "scheme/exclusive/0/", labels=["PROPERTY", "OTHER", "TOX"])
    answers = zip(items, [["RX", "TOX"], ["IDE", "TOX"], ["TOX"]], strict=True)
    verdicts = [team.a.post("training/answers/", item=item, labels=labels).json() for item, labels in answers]
    assert [verdict["correct"] for verdict in verdicts] == [True, False, True]
    assert scores(team) == (2, 3)


def test_a_trainee_is_judged_by_the_gold_as_it_is_now(team):
    corrected, extended = train(team, "RX", "IDE")
    for item in (corrected, extended):
        team.a.post("training/answers/", item=item, labels=["IDE"])
    assert scores(team) == (1, 2)
    team.manager.post("scheme/labels/", code="TOX")
    team.harmonizer.post("gold/", item=corrected, labels=["IDE"])
    team.harmonizer.post("gold/", item=extended, labels=["IDE", "TOX"])
    assert scores(team) == (2, 2)
    team.manager.post("items/bulk/", action="reopen", items=[corrected])
    assert scores(team) == (1, 1)
