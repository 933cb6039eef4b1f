"""Steps that tests of a `Team` share."""

from datetime import timedelta

from django.utils import timezone

from annotation.models.items import Item
from annotation.models.suggestions import Suggestion
from annotation.models.work import Assignment


def state(item):
    return Item.objects.values_list("status", "gold_origin").get(id=item)


def agree(team, item, label="RX"):
    for person in (team.a, team.b):
        assert person.label(item, label).status_code == 201


def withdraw(team, person, days_ago=0):
    day = str(timezone.localdate() - timedelta(days=days_ago))
    return team.manager.post(f"members/{person.member.id}/withdrawal/", first=day, last=day).json()["count"]


def patch(team, path, **body):
    assert team.manager.send("patch", path, **body).status_code < 300
    team.project.refresh_from_db()


def suggest(team, code="RX"):
    """As a model would that is sure of one label everywhere."""
    team.project.items.update(evaluation=False)
    Assignment.objects.update(unassisted=False)
    for item in team.project.items.filter(status="open", suggestion=None):
        Suggestion.objects.create(item=item, labels=team.project.scheme.mask([code]), confidence=0.9999)


def remove_group(team, person):
    group = person.member.group_id
    patch(team, f"members/{person.member.id}/", group=None)
    assert team.manager.send("delete", f"groups/{group}/").status_code == 204
    team.project.refresh_from_db()


def dispute(team, item):
    assert team.a.label(item, "RX").status_code == team.b.label(item, "IDE").status_code == 201


def seen(person, item):
    return person.get(f"items/{item}/").json()["case"]["seen"]
