"""Who is shown suggestions, and what follows from it."""

import pytest

from annotation.models.work import Annotation
from tests.support.steps import patch, remove_group, state, suggest


def test_the_last_group_is_assisted_under_any_policy(team):
    team.add(1)
    suggest(team)
    patch(team, "effort/", policy="second-annotator")
    remove_group(team, team.b)
    assert team.a.post("next/").json()["items"][0]["suggestion"]


@pytest.mark.parametrize("group", ["B", "A"])
def test_whoever_has_seen_the_suggestion_is_never_seconded_by_it(team, group):
    [item] = team.add(1)
    suggest(team)
    assert team.b.post("next/").json()["items"][0]["suggestion"]
    patch(team, "effort/", policy="second-annotator")
    patch(team, f"members/{team.b.member.id}/", group=group)
    assert team.b.next() == [item]
    team.b.label(item, "RX")
    assert (state(item), Annotation.objects.get().shown) == (("open", ""), True)
