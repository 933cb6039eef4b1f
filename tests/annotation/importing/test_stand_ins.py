from io import BytesIO

import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.importing.actions.archives.restoring import restore
from annotation.models.projects import Role
from modelling.core.progress import no_progress
from tests.support.exporting import exported
from tests.support.team import Person, Team


def restored_copy(team):
    """Of a project of three tables, of which `a` has labelled the first."""
    first, *_ = team.add(3)
    team.a.next(2)
    team.a.label(first, "RX")
    team.project.members.filter(user=team.a.user).update(harmonizes=True)
    team.project.members.filter(user=team.b.user).update(active=False)
    copy = Team("copy")
    restore(copy.manager.member, BytesIO(exported(team.project, format="archive")), no_progress)
    return copy


@pytest.fixture
def copy(team):
    return restored_copy(team)


def link(copy, old_name, **account):
    waiting = {row["old_name"]: row["id"] for row in copy.manager.get("members/restored/").json()}
    return copy.manager.post(f"members/{waiting[old_name]}/account/", **{"name": old_name} | account)


def served(person):
    return sorted(item["document"] for item in person.post("next/", count=5).json()["items"])


def test_a_linked_account_gets_the_work_and_roles_and_no_item_twice(team, copy):
    assert link(copy, "patents-a").status_code == 409
    assert link(copy, "patents-a", existing=True).json()["link"] is None
    member = copy.project.members.get(user=team.a.user)
    assert (member.group.name, member.harmonizes, member.manages, member.active) == ("A", True, False, True)
    assert [row["labels"] for row in Person(member).get("history/").json()["results"]] == [["RX"]]
    assert not User.objects.filter(username="patents-a+2").exists()
    assert len(team.a.get("history/").json()["results"]) == 1
    copy.manager.send("patch", f"members/{member.id}/", group="B")
    assert served(Person(member)) == ["DOC1", "DOC2"]


def test_a_new_account_comes_with_a_link_and_whoever_had_left_gets_no_access(team, copy):
    client = Client()
    client.post(link(copy, "patents-a", name="Nora").json()["link"])
    assert "harmonizer" in client.get("/api/projects/").json()[0]["roles"]
    assert link(copy, "patents-b", existing=True).status_code == 200
    assert team.b.client.get("/api/projects/copy/items/").status_code == 404
    assert copy.manager.post(f"members/{copy.a.member.id}/account/", name="Nora").status_code == 404


def test_where_the_name_was_free_the_restored_account_becomes_theirs(team):
    User.objects.filter(id=team.a.user.id).update(username="o'brien@x.org")
    first, _ = team.add(2)
    team.a.next()
    team.a.label(first, "RX")
    archive = exported(team.project, format="archive")
    User.objects.filter(id=team.a.user.id).update(username="elsewhere")
    copy = Team("copy")
    restore(copy.manager.member, BytesIO(archive), no_progress)
    client = Client()
    client.post(link(copy, "o'brien@x.org").json()["link"])
    assert len(client.get("/api/projects/copy/history/").json()["results"]) == 1


def test_someone_who_began_before_they_were_linked_gives_back_what_they_had_labelled(team, copy):
    early = copy.join("patents-a", Role.ANNOTATOR, "B")
    assert served(early) == ["DOC0", "DOC1", "DOC2"]
    assert link(copy, "patents-a").status_code == 200
    assert served(early) == ["DOC1", "DOC2"]


def test_two_answers_to_one_item_have_to_be_withdrawn_first(team, copy):
    early = copy.join("patents-a", Role.ANNOTATOR, "B")
    early.next(5)
    early.label(copy.project.items.get(document__name="DOC0").id, "RX")
    assert "have both answered 1 table" in link(copy, "patents-a").json()["detail"]
    copy.manager.post(f"members/{early.member.id}/withdrawal/", first="2000-01-01", last="2100-01-01")
    assert link(copy, "patents-a").status_code == 200
    assert "DOC0" not in served(early)
