"""Every route, as each role, as a member of another project, and as a stranger."""

import re
from pathlib import Path

import pytest
from django.test import Client

from annotation.importing.actions.demo import create_demo
from tests.site.routes import PROJECT, all_routes, furnished, undone, values_of
from tests.support.team import Person, Team

_, *_SECTIONS = re.split(r"\n\[(.+)\]\n", Path(__file__).with_name("access.txt").read_text())
ACCESS = {
    route: needed
    for needed, routes in zip(_SECTIONS[::2], _SECTIONS[1::2], strict=True)
    for route in routes.splitlines()
}
NOT_OBJECTS = {"label", "index", "number"}  # counted within the project


@pytest.fixture
def team(db):
    return furnished()


def call(client, route, values):
    with undone():
        return client.generic(route.method, route.urls(values)[0], "{}", "application/json")


def test_no_route_is_unknown():
    assert sorted(map(str, all_routes())) == sorted(ACCESS)


def test_each_role_reaches_its_routes_and_no_others(team):
    values = values_of(team.project)
    roles = {
        team.a: {"member", "annotator"},
        team.harmonizer: {"member", "harmonizer"},
        team.manager: {"member", "harmonizer", "manager"},
    }
    wrong = []
    for route in (route for route in all_routes() if PROJECT in route.pattern):
        for person, held in roles.items():
            response = call(person.client, route, values)
            refused = response.status_code == 403 and b"Only the project" in response.content
            if refused == (ACCESS[str(route)] in held) or response.status_code in (401, 500):
                wrong.append((str(route), person.user.username, response.status_code))
    assert not wrong


def test_to_outsiders_and_those_who_left_the_project_does_not_exist(team):
    values, outsider = values_of(team.project), Team("other").manager
    team.project.members.filter(user=team.manager.user).update(active=False)
    for route in (route for route in all_routes() if PROJECT in route.pattern):
        assert call(outsider.client, route, values).status_code == 404, route
        assert call(team.manager.client, route, values).status_code == 404, route


def test_a_stranger_must_sign_in(team):
    values = values_of(team.project)
    for route in all_routes():
        response = call(Client(), route, values)
        sent_away = response.status_code == 401 or response.get("Location", "").startswith("/sign-in/")
        assert sent_away == (ACCESS[str(route)] != "anyone"), route
        assert "default-src 'self'" in response["Content-Security-Policy"]


def test_another_projects_ids_open_nothing_in_ones_own(team):
    outsider = Person(create_demo(Team("other").manager.user))
    foreign = values_of(team.project) | {"slug": outsider.project.slug}
    answered = {
        str(route): status
        for route in all_routes()
        if PROJECT in route.pattern and set(route.parameters) - NOT_OBJECTS
        if (status := call(outsider.client, route, foreign).status_code) not in (400, 404)
    }
    assert not answered
