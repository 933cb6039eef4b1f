"""A manager's write applies to what they saw, or is refused with the new state."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotation.learning.queries.versions import version_in_use
from annotation.models.items import Item
from annotation.models.learning import Acceptance, Suspect
from annotation.models.projects import Role
from tests.support.importing import bring, patent
from tests.support.steps import agree, dispute, patch, state
from tests.support.team import Team


def write(person, method, path, seen, **body):
    call = getattr(person.client, method)
    return call(f"/api{person.root}{path}", body, content_type="application/json", headers={"X-Seen": seen})


def refusal(response):
    assert response.status_code == 409
    return response.json()["detail"]


def row(person, path, id_):
    return next(found for found in person.get(path).json() if found["id"] == id_)


def test_an_older_form_does_not_give_access_back(team):
    ana, other = team.a.member.id, team.join("other", Role.MANAGER)
    seen = row(other, "members/", ana)["seen"]
    patch(team, f"members/{team.b.member.id}/", harmonizes=True)
    assert row(other, "members/", ana)["seen"] == seen
    patch(team, f"members/{ana}/", active=False)
    form = {"active": True, "harmonizes": True}
    assert "group A (departed)" in refusal(write(other, "patch", f"members/{ana}/", seen, **form))
    assert (team.a.member.active, team.a.member.harmonizes) == (False, False)
    fresh = row(other, "members/", ana)["seen"]
    assert write(other, "patch", f"members/{ana}/", fresh, **form).status_code == 204


@pytest.mark.parametrize(
    ("path", "change", "now"),
    [("batches/", {"paused": True}, "paused yes"), ("groups/", {"assisted": True}, "assisted yes")],
)
def test_batches_and_groups_are_changed_and_removed_as_seen(team, path, change, now):
    id_ = team.manager.post(path, name="New").json()["id"]
    seen, one = row(team.manager, path, id_)["seen"], f"{path}{id_}/"
    patch(team, one, **change)
    assert now in refusal(write(team.manager, "patch", one, seen, name="Renamed"))
    assert now in refusal(write(team.manager, "delete", one, seen))
    fresh = row(team.manager, path, id_)
    assert fresh["name"] == "New"
    assert write(team.manager, "delete", one, fresh["seen"]).status_code == 204


@pytest.mark.parametrize(
    ("path", "theirs", "ours", "now"),
    [
        ("settings/", {"lease_minutes": 5}, {"name": "Ours"}, "lease minutes 5"),
        ("effort/", {"policy": "bounded"}, {"policy": "two-groups"}, "now bounded"),
    ],
)
def test_settings_and_policy(team, path, theirs, ours, now):
    seen = team.manager.get(path).json()["seen"]
    patch(team, path, **theirs)
    current = team.manager.get(path).json()
    assert now in refusal(write(team.manager, "patch", path, seen, **ours))
    assert team.manager.get(path).json() == current
    assert write(team.manager, "patch", path, current["seen"], **ours).status_code < 300


def test_nobody_ends_an_audit_or_withdraws_its_gold_unawares(team):
    seen = team.manager.get("effort/").json()["seen"]
    lot = team.project.acceptances.create(
        state=Acceptance.State.AUDITING, error_limit=0.03, confidence=0.95, scheme_version=1, size=0, plan={}
    )
    assert "audit is under way" in refusal(write(team.manager, "patch", "effort/", seen, confidence=0.9))
    team.project.acceptances.update(state=Acceptance.State.CERTIFIED)
    revoke = f"effort/audits/{lot.id}/revoke/"
    assert "now certified" in refusal(write(team.manager, "post", revoke, "auditing"))
    assert write(team.manager, "post", revoke, "certified").status_code == 204


def add_version(team, number, **fields):
    same = {"name": "quick", "automatic": False, "label_ids": list(range(8)), "trained_on": 1}
    return team.project.model_versions.create(number=number, **same | fields)


def test_a_promotion_replaces_only_the_one_that_was_seen(team):
    def seen(number):
        return next(v["seen"] for v in team.manager.get("models/").json()["results"] if v["number"] == number)

    *_, last = (add_version(team, number) for number in (1, 2, 3))
    first, second, third = map(seen, (1, 2, 3))
    last.delete()
    add_version(team, 3, automatic=True)
    refusal(write(team.manager, "post", "models/3/promotion/", third))
    refusal(write(team.manager, "delete", "models/3/", third))
    assert write(team.manager, "post", "models/1/promotion/", first).status_code == 204
    assert "Version 1 (quick) is now in use" in refusal(
        write(team.manager, "post", "models/2/promotion/", second)
    )
    assert write(team.manager, "post", "models/2/promotion/", seen(2)).status_code == 204


def test_work_done_since_the_page_was_opened_is_not_withdrawn_unasked(team):
    early, late = team.add(2)
    team.a.label(early, "RX")
    opened, path = timezone.now().isoformat(), f"members/{team.a.member.id}/withdrawal/"
    team.a.label(late, "RX")
    today = dict.fromkeys(["first", "last"], str(timezone.localdate()))
    assert "since worked on 1 table" in refusal(write(team.manager, "post", path, opened, **today))
    assert (
        write(team.manager, "post", path, opened, first="2020-01-01", last="2020-01-31").json()["count"] == 0
    )
    assert write(team.manager, "post", path, "yesterday", **today).status_code == 400
    assert write(team.manager, "post", path, timezone.now().isoformat(), **today).json()["count"] == 2


def test_a_second_restart_does_not_wipe_the_new_attempts(team):
    [item] = team.add(1, gold=[["RX"]])
    team.manager.post("items/bulk/", action="train", items=[item])
    patch(team, f"members/{team.a.member.id}/", trainee=True)
    team.a.post("training/answers/", item=item, labels=["IDE"])
    [score], path = team.manager.get("training/").json()["scores"], f"members/{team.a.member.id}/training/"
    assert write(team.manager, "delete", path, score["training_seen"]).status_code == 204
    team.a.post("training/answers/", item=item, labels=["RX"])
    assert "answered 1 exercise" in refusal(write(team.manager, "delete", path, score["training_seen"]))
    assert team.a.member.attempts.count() == 1


def test_two_managers_roll_back_once(team):
    for number in (1, 2):
        add_version(team, number, promoted=team.project.created)
    in_use = str(version_in_use(team.project).number)
    assert write(team.manager, "post", "models/rollback/", in_use).status_code < 300
    assert "is now in use" in refusal(write(team.manager, "post", "models/rollback/", in_use))


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("patch", "scheme/", {"guideline": "Ours"}),
        ("post", "scheme/labels/", {"code": "TOX"}),
        ("patch", "scheme/labels/0/", {"retired": True}),
        ("post", "scheme/labels/0/merge/", {"into": "PHYS"}),
        ("put", "scheme/exclusive/1/", {"labels": ["SPECT", "PHYS"]}),
        ("delete", "scheme/exclusive/0/", {}),
    ],
)
def test_each_scheme_edit_applies_to_the_version_seen(team, method, path, body):
    write(team.manager, "put", "scheme/exclusive/1/", "1", labels=["RX", "IDE"])
    told = refusal(write(team.manager, method, path, "1", **body))
    assert told.endswith("opened it. Version 2: Changed the exclusive sets.")
    assert write(team.manager, method, path, "2", **body).json()["version"] == 3


def test_a_scheme_file_does_not_replace_what_its_sender_never_saw(team):
    file = SimpleUploadedFile("ours.json", team.manager.get("scheme/file/").content)
    patch(team, "scheme/", guideline="Theirs")
    path = f"/api{team.manager.root}scheme/file/"
    assert "Version 2" in refusal(team.manager.client.post(path, {"files": file}, headers={"X-Seen": "1"}))


def test_thresholds(db):
    manager, path = Team(kind="paragraph").manager, "alignments/thresholds/"
    first = manager.get(path).json()[0]
    seen, role = str(first["threshold"]), first["role"]
    assert write(manager, "post", path, seen, role=role, value=0.93).status_code == 204
    assert "is now 0.93" in refusal(write(manager, "post", path, seen, role=role, value=0.71))


def ticked(person, *ids):
    return ",".join(found["seen"] for found in person.get("items/").json()["results"] if found["id"] in ids)


@pytest.mark.parametrize("action", ["reopen", "exclude", "train", "move"])
def test_ticked_tables_are_acted_on_as_seen(team, action):
    first, second, other = team.add(3, gold=[["RX"]])
    dispute(team, second)
    seen = ticked(team.manager, first, second)
    team.harmonizer.post("gold/", item=second, labels=["IDE"])
    body = {"action": action, "items": [first, second], "batch": team.project.batches.get().id}
    told = refusal(write(team.manager, "post", "items/bulk/", seen, **body))
    assert "DOC1, TABLE 1 is now: Gold IDE" in told
    assert state(first) == ("gold", "imported")
    seen = ticked(team.manager, first, second)
    agree(team, other)
    assert write(team.manager, "post", "items/bulk/", seen, **body).status_code == 200


def test_all_that_match_means_those_that_matched(team):
    first, second = team.add(2)
    dispute(team, first)
    seen = team.manager.get("items/count/", status="disputed").json()["seen"]
    team.harmonizer.post("gold/", item=first, labels=["RX"])
    dispute(team, second)  # as many as before, but another
    path, body = "items/bulk/?status=disputed", {"action": "exclude", "everything": True}
    assert "now finds 1 table" in refusal(write(team.manager, "post", path, seen, **body))
    seen = team.manager.get("items/count/", status="disputed").json()["seen"]
    assert write(team.manager, "post", path, seen, **body).json()["count"] == 1


def test_an_explanation_does_not_replace_a_colleagues_unseen(team):
    items = team.add(1, gold=[["RX"]])
    team.manager.post("items/bulk/", action="train", items=items)
    seen = team.manager.get("training/").json()["exercises"][0]["seen"]
    body = {"action": "train", "items": items}
    assert write(team.manager, "post", "items/bulk/", seen, **body, reason="Theirs").status_code == 200
    assert write(team.manager, "post", "items/bulk/", seen, **body, reason="Ours").status_code == 409


def test_what_is_seen_of_a_hidden_outcome_never_changes(team):
    [item] = team.add(1)
    lead = team.join("lead", Role.MANAGER, "A")
    team.b.label(item, "RX")
    before = ticked(lead, item)
    lead.label(item, "RX")
    assert (state(item), ticked(lead, item)) == (("gold", "agreed"), before)


@pytest.mark.parametrize("sends_seen", [True, False])
def test_gold_that_has_changed_is_not_kept(team, sends_seen):
    [item] = team.add(1, gold=[["RX"]])
    Suspect.objects.create(item_id=item, gold=Item.objects.get().gold, predicted=1, score=1)
    seen = team.harmonizer.get("label-errors/").json()["results"][0]["seen"]
    team.manager.post("gold/", item=item, labels=["IDE"])
    path = f"label-errors/{item}/keep/"
    response = write(team.harmonizer, "post", path, seen) if sends_seen else team.harmonizer.post(path)
    assert "IDE" in refusal(response)
    assert not Suspect.objects.get().kept


@pytest.mark.parametrize(("method", "ending"), [("post", "exclude/"), ("delete", "")])
def test_an_import_is_excluded_or_removed_as_seen(team, method, ending):
    bring(team, patent(1, "12"), patent(2, "30"))
    [before] = team.manager.get("imports/").json()["results"]
    team.manager.send("delete", f"documents/{team.project.documents.first().id}/")
    path = f"imports/{before['id']}/{ending}"
    assert "now has 1 table from" in refusal(write(team.manager, method, path, before["seen"]))
    assert [item.status for item in Item.objects.all()] == ["open"]
    [now] = team.manager.get("imports/").json()["results"]
    assert f'data-seen="{now["seen"]}"' in team.manager.page("import/").text
    assert write(team.manager, method, path, now["seen"]).json()["count"] == 1


def test_a_document_is_not_excluded_over_gold_that_its_page_did_not_show(team):
    [item] = team.add(1)
    path = f"documents/{Item.objects.get().document_id}/"
    seen = team.manager.get(path).json()["seen"]
    assert f'data-seen="{seen}"' in team.manager.page(path).text
    team.harmonizer.post("gold/", item=item, labels=["RX"])
    assert "have been decided" in refusal(write(team.manager, "post", f"{path}exclude/", seen))
    assert Item.objects.get().status == "gold"
    seen = team.manager.get(path).json()["seen"]
    assert write(team.manager, "post", f"{path}exclude/", seen).json()["count"] == 1


def test_an_exercise_is_removed_as_seen(team):
    [item] = team.add(1, gold=[["RX"]])

    def explain(reason):
        team.manager.post("items/bulk/", action="train", items=[item], reason=reason)
        return team.manager.get("training/").json()["exercises"][0]["seen"]

    old, new, path = explain("A yield"), explain("A yield, so a reaction"), f"training/exercises/{item}/"
    assert "explanation" in refusal(write(team.manager, "delete", path, old))
    assert write(team.manager, "delete", path, new).status_code == 204
