import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.common.actions import transactions
from annotation.common.errors import ConflictError
from annotation.managing.actions.accounts import create_token
from annotation.managing.actions.groups import remove_group
from annotation.models.work import Annotation
from annotation.worker.dispatching import forget_messages
from tests.support.team import Team, run_jobs


def change(team, person, **fields):
    return team.manager.send("patch", f"members/{person.member.id}/", **fields)


def test_an_invitation_link_signs_in_once_and_then_no_other_can_be_had(team):
    invited = team.manager.post("members/", name="nora", group="b").json()
    newer = team.manager.post(f"members/{invited['id']}/link/").json()["link"]
    client = Client()
    assert client.get(invited["link"]).status_code == 410
    assert client.post(newer).status_code == 302
    assert client.get("/api/projects/").json()[0]["group"] == "B"
    assert team.manager.post(f"members/{invited['id']}/link/").status_code == 403
    assert team.manager.post("members/", name="NORA").status_code == 409


@pytest.mark.parametrize("use", ["token", "password", "administrator"])
def test_an_account_in_use_is_added_without_a_link(team, use):
    user = User.objects.create_user(
        "omar", password="benzene" if use == "password" else None, is_superuser=use == "administrator"
    )
    if use == "token":
        create_token(user, "script")
    assert team.manager.post("members/", name="omar").status_code == 409
    assert not user.memberships.exists()
    invited = team.manager.post("members/", name="omar", existing=True).json()
    assert invited["link"] is None
    assert team.manager.post(f"members/{invited['id']}/link/").status_code == 403


def test_an_invitation_outlives_being_added_to_a_second_project(team):
    link = team.manager.post("members/", name="nora").json()["link"]
    assert Team("other").manager.post("members/", name="nora", existing=True).json()["link"] is None
    client = Client()
    assert client.post(link).status_code == 302
    assert [project["slug"] for project in client.get("/api/projects/").json()] == ["other", "patents"]


def test_an_archived_project_lets_people_leave_but_not_move(team):
    team.manager.post("archived/")
    for moved in ({"group": "B"}, {"group": None}, {"trainee": True}, {"harmonizes": True}):
        assert change(team, team.a, **moved).status_code == 409
    assert change(team, team.a, group="A", active=False).status_code == 204
    assert change(team, team.b, manages=True).status_code == 204


def test_a_project_may_be_named_in_any_script(team):
    def create(name):
        return team.manager.client.post("/api/projects/", {"name": name}, content_type="application/json")

    names = ["特許の表", "Патенты", "Патенты 2024", "Отчёты 2024"]
    assert [create(name).json()["slug"] for name in names] == ["project", "project-2", "2024", "2024-2"]
    assert create("патенты").status_code == 409


def test_no_manager_gets_a_link_to_an_account_that_the_company_signs_in(team, settings):
    settings.OIDC = settings.OIDC | {"issuer": "https://sign-in.example"}
    assert team.manager.post("members/", name="nora@example.com").json()["link"] is None
    assert team.manager.post("members/", name="guest").json()["link"]


def test_the_administrator_can_reset_anyone(team):
    User.objects.filter(id=team.manager.user.id).update(is_superuser=True)
    assert team.manager.post(f"members/{team.a.member.id}/link/").status_code == 201
    assert "sign-in link for patents-a" in team.manager.get("log/").json()["results"][0]["text"]


def test_a_project_keeps_a_manager(team):
    assert change(team, team.manager, manages=False).status_code == 409
    assert change(team, team.manager, active=False).status_code == 409
    change(team, team.harmonizer, manages=True)
    assert change(team, team.manager, manages=False).status_code == 204
    assert team.manager.get("members/").status_code == 403


def test_who_moves_gets_what_they_only_held_but_never_what_they_answered(team):
    answered, held = team.add(2)
    team.a.next(2)
    team.a.label(answered, "RX")
    change(team, team.b, active=False)
    change(team, team.a, group="B")
    assert team.a.next(2) == [held]
    assert team.join("newcomer", group="A").next(2) == [held]
    assert team.manager.get("dashboard/").json()["nobody_can_label"] == {"B": 1}
    assert [row["id"] for row in team.manager.get("items/", stuck="label").json()["results"]] == [answered]


def test_a_departed_member_loses_access_but_their_work_counts(team):
    [item] = team.add(1)
    team.a.label(item, "RX")
    change(team, team.a, active=False)
    team.b.label(item, "RX")
    assert team.a.get("items/").status_code == 404
    assert team.manager.get("items/").json()["results"][0]["gold"] == ["RX"]
    assert Annotation.objects.count() == 2


def test_released_leases_go_to_a_colleague(team):
    items, colleague = team.add(2), team.join("colleague", group="A")
    team.a.next(2)
    assert colleague.next() == []
    assert team.manager.send("delete", f"members/{team.a.member.id}/leases/").json() == {"count": 2}
    assert colleague.next(2) == items


def test_an_archived_project_is_read_only_until_restored(team):
    [item] = team.add(1)
    team.manager.post("archived/")
    assert team.a.label(item, "RX").status_code == 409
    assert all(team.manager.page(path).status_code == 200 for path in ["", "members/", "log/", "settings/"])
    team.manager.send("delete", "archived/")
    team.manager.send("patch", "settings/", lease_minutes=5, name="Patents")
    assert team.a.label(item, "RX").status_code == 201
    assert team.a.page().status_code == 200
    assert [entry["text"] for entry in team.manager.get("log/", limit=3).json()["results"]] == [
        "Changed the project: lease minutes from 30 to 5.",
        "Restored the project.",
        "Archived the project.",
    ]


@pytest.mark.parametrize("interruption", ["death", "newcomer"])
def test_a_group_whose_removal_is_cut_short_gets_its_queue_back(team, monkeypatch, settings, interruption):
    items = team.add(3)
    group = team.manager.post("groups/", name="C").json()["id"]

    def interrupt(seconds):
        monkeypatch.undo()
        if interruption == "death":
            raise SystemExit
        team.join("early", group="C")

    monkeypatch.setattr(transactions.time, "sleep", interrupt)
    with pytest.raises((SystemExit, ConflictError)):
        remove_group(team.manager.member, group)
    forget_messages("files")  # as when a worker wakes: the removal might still be at work
    run_jobs()
    assert team.project.jobs.get(kind="rework").state == "waiting"
    settings.JOB_SILENCE_SECONDS = 0
    run_jobs()
    assert sorted(team.join("cleo", group="C").next(3)) == items
