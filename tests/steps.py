"""Steps that tests of a `Team` share."""

from datetime import timedelta

from django.utils import timezone

from annotation.models.items import Item


def state(item):
    return Item.objects.values_list("status", "gold_origin").get(id=item)


def agree(team, item, label="RX"):
    for person in (team.a, team.b):
        assert person.label(item, label).status_code == 201


def withdraw(team, person, days_ago=0):
    day = str(timezone.localdate() - timedelta(days=days_ago))
    return team.manager.post(f"members/{person.member.id}/withdrawal/", first=day, last=day).json()["count"]
