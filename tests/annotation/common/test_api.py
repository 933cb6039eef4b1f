"""What all calls share: how input is read, and how it is refused."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation.common.api import jobs
from annotation.managing.actions.accounts import create_token
from tests.support.team import Team


@pytest.fixture
def team(db):
    return Team()


def refusal(response, status=400):
    assert response.status_code == status
    assert list(response.json()) == ["detail"]
    return response.json()["detail"]


def raw(person, path, body, content_type="application/json", **more):
    return person.client.generic("POST", f"/api{person.root}{path}", body, content_type, **more)


def test_a_misspelt_field_is_named_and_nothing_changes(team):
    response = team.manager.send("patch", f"members/{team.a.member.id}/", trainee=True, activ=False)
    assert refusal(response) == (
        "There is no field 'activ'. Choose from group, harmonizes, manages, trainee, active."
    )
    assert not team.a.member.trainee


def test_a_misspelt_filter_does_not_widen_a_bulk_action(team):
    team.add(2)
    response = team.manager.post("items/bulk/?serach=none", action="exclude", everything=True)
    assert "'serach'" in refusal(response)
    assert not team.project.items.filter(status="excluded").exists()


def test_a_misspelt_field_of_an_upload_is_named(team):
    fields = {"files": SimpleUploadedFile("a.csv", b"a,b"), "bacth": "Later"}
    assert "'bacth'" in refusal(team.manager.client.post(reverse("api:imports", args=["patents"]), fields))


def test_a_page_overlooks_unknown_parameters_but_not_bad_values(team):
    assert team.manager.page("items/", utm_source="mail").status_code == 200
    response = team.manager.page("items/", status="glod")
    assert response.status_code == 400
    assert "status: Choose from " in response.text


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        ({"name": "Late", "order": "random"}, "order: Choose from model, printed."),
        ({"name": "  "}, "name: This field may not be blank."),
        ({}, "name: This field is required."),
        ({"name": "a\0b"}, "name: Null characters are not allowed."),
        ({"name": "Late", "priority": "high"}, "priority: A valid integer is required."),
        ({"name": "Late", "priority": 1001}, "priority: Ensure this value is less than or equal to 1000."),
    ],
)
def test_a_bad_value_is_refused_in_a_sentence(team, body, sentence):
    assert refusal(team.manager.post("batches/", **body)) == sentence


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        (b'{"count":\n}', "The body is not valid JSON at line 2, column 1."),
        (b"[1]", "The body must be a JSON object."),
        (b'{"count": "\xe9"}', "The body is not text in UTF-8."),
        (b"[" * 100_000, "The body is nested too deeply"),
        (b'{"\\ud800": 1}', "There is no field '\\ud800'."),
        (b'{"count": NaN}', "count: A valid integer is required."),
        (b'{"holding": [1, "x"]}', "holding[1]: A valid integer is required."),
        (b'{"holding": [%s0]}' % (b"0," * 500), "holding: Ensure this field has no more than 500 elements."),
    ],
    ids=range(8),
)
def test_a_bad_body_is_refused_in_a_sentence(team, body, sentence):
    assert refusal(raw(team.a, "next/", body)).startswith(sentence)


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", ""])
def test_a_body_is_json_whatever_its_headers_say(team, content_type):
    team.add(3)
    response = raw(team.a, "next/", '{"count": "2"}', content_type, headers={"Accept": "text/html"})
    assert len(response.json()["items"]) == 2


def test_no_body_and_empty_parameters_stand_for_the_defaults(team):
    team.add(3)
    assert len(raw(team.a, "next/", b"").json()["items"]) == 1
    assert len(team.manager.get("items/", status="", batch="", limit="").json()["results"]) == 3
    assert "Null characters" in refusal(team.manager.get("items/", search="a\0"))


def test_a_body_over_the_limit_is_refused(team):
    assert "2.5 MB" in refusal(raw(team.a, "next/", b" " * 3_000_000), 413)


def test_an_upload_needs_its_files(team):
    for path in ("imports/", "labels/", "scheme/file/"):
        assert "Choose" in refusal(team.manager.client.post(f"/api{team.manager.root}{path}", {"files": ""}))
        assert "multipart/form-data" in refusal(team.manager.post(path))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"labels": [{"code": "A"}, {"name": "B"}]}, "labels[1].code: This field is required."),
        ({"labels": [{"code": "A", "hotky": "1"}]}, "labels[0]: There is no field 'hotky'."),
        ({"labels": ["A"]}, "labels[0]: Give an object"),
        ({"format": 2, "labels": [{"code": "A"}]}, "format: It needs a later ChemTables."),
    ],
)
def test_a_bad_scheme_file_is_named_with_the_place(team, content, cause):
    file = SimpleUploadedFile("ours.json", json.dumps(content).encode())
    detail = refusal(team.manager.client.post(reverse("api:scheme-file", args=["patents"]), {"files": file}))
    assert detail.startswith("ours.json is not a scheme file") and cause in detail


def test_an_unknown_path_or_method_gives_a_sentence(team):
    assert "no such path" in refusal(team.a.get("nxet/"), 404)
    assert "no such path" in refusal(Client().post("/api/nothing/"), 404)
    assert refusal(team.a.get("skips/"), 405) == "Use POST or DELETE here."
    assert team.a.page("nxet/")["Content-Type"].startswith("text/html")


def test_a_fault_of_ours_gives_a_sentence_and_none_of_its_details(team, monkeypatch):
    monkeypatch.setattr(jobs, "recent_jobs", lambda member: 1 / 0)
    team.manager.client.raise_request_exception = False
    assert refusal(team.manager.get("jobs/"), 500) == "The server failed; its log says why."


def test_a_page_left_open_does_not_act_for_the_next_person(team):
    def as_page_of(person):
        return raw(team.a, "next/", "{}", headers={"X-Page-User": str(person.user.pk)})

    assert as_page_of(team.a).status_code == 200
    assert "Someone else has signed in" in refusal(as_page_of(team.b), 401)


def test_a_token_counts_before_a_cookie(team):
    def with_token(secret):
        return raw(team.manager, "next/", "{}", headers={"Authorization": f"Token {secret}"})

    assert with_token(create_token(team.a.user, "script")).status_code == 200
    assert "revoked" in refusal(with_token("wrong"), 401)
    assert with_token("wrong")["WWW-Authenticate"] == "Token"


def test_a_write_that_misses_its_call_does_not_look_like_success(team):
    assert "end in a slash" in refusal(team.manager.post("batches", name="New"), 404)
    assert team.manager.get("batches").status_code == 301
    assert "'active'" in refusal(team.manager.send("patch", f"members/{team.a.member.id}/?active=false"))


def test_an_unknown_host_name_is_told_which_setting_admits_it(db):
    client = Client(headers={"Host": "lab"})
    assert "CHEMTABLES_HOSTS" in refusal(client.get("/api/projects/"))
    assert "CHEMTABLES_HOSTS" in client.get("/").text
