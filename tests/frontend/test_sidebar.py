import pytest

from annotation.models.projects import Role
from frontend.routing import PAGES
from tests.support.team import Team


def titles(response, name="navigation", *, current=False):
    return [link["title"] for link in response.context[name] if link["current"] or not current]


@pytest.mark.parametrize("kind", ["table", "paragraph"])
def test_a_manager_has_at_most_twelve_entries_and_they_lead_everywhere(db, kind):
    team = Team(kind=kind)
    for manager in (team.manager, team.join("both", Role.MANAGER, "A")):
        entries = manager.page().context["navigation"]
        assert len(entries) <= 12
        pages = "".join(manager.client.get(entry["url"]).text for entry in entries)
        member = manager.member
        offered = [p.route for p in PAGES if p.nav and member.has(p.role) and p.nav.when(member)]
        assert [route for route in offered if f'href="{manager.root}{route}"' not in pages] == []


def test_a_page_inside_an_entry_marks_it_and_is_its_own_entry_for_those_who_lack_that(team):
    page = team.manager.page("guidelines/")
    assert titles(page, current=True) == ["Scheme"]
    assert titles(page, "siblings") == ["Scheme", "Guidelines"]
    assert titles(team.manager.page("members/training/"), "siblings", current=True) == ["Members"]
    assert titles(team.a.page("guidelines/"), current=True) == ["Guidelines"]


def test_origins_are_explained_where_they_show(team):
    [item] = team.add(1)
    assert "every group gave" not in team.manager.page("items/").text
    team.a.label(item, "RX"), team.b.label(item, "RX")
    assert "<b>Agreed</b>: every group gave these labels." in team.manager.page("items/").text
    assert "Every group gave these labels." in team.manager.page(f"items/{item}/").text
