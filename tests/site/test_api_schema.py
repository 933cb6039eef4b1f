"""The OpenAPI schema is whole, and requests generated from it never meet a server error."""

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS, reset_generator_stats
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from rest_framework import serializers
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from annotation.common.api.fields import ChoiceField
from annotation.common.api.serializers import InputSerializer
from annotation.common.api.site import description
from annotation.managing.actions.accounts import create_token
from annotation.models.projects import Role
from tests.site.routes import all_routes, furnished, undone, values_of


@pytest.fixture
def team(db):
    furnished_team = furnished()
    # The test's transaction must outlive each request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield furnished_team
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def descendants(kind):
    return [found for child in kind.__subclasses__() for found in (child, *descendants(child))]


def test_every_call_is_described(client):
    description.cache_clear()
    reset_generator_stats()
    schema = client.get("/api/schema/").json()
    assert not GENERATOR_STATS, "drf-spectacular has warned: see what it wrote"
    validate_schema(schema)
    calls = [route for route in all_routes() if route.pattern.startswith("api/")]
    assert sum(map(len, schema["paths"].values())) == len(calls) - len(["docs", "schema"])


def test_each_serializer_fits_its_struct_and_lists_its_choices():
    assert list(all_routes())  # which loads them all
    for serializer in descendants(InputSerializer):
        fields = serializer().fields
        if serializer.struct is not dict:
            assert set(fields) == set(serializer.struct.__struct_fields__), serializer
        choices = [field for field in fields.values() if isinstance(field, serializers.ChoiceField)]
        assert all(isinstance(field, ChoiceField) for field in choices), serializer


def test_no_generated_request_fails_the_server(team):
    team.join(team.manager.user.username, Role.ANNOTATOR, "B")
    headers = {"Authorization": f"Token {create_token(team.manager.user, 'fuzzing')}"}
    values, statuses, failures = values_of(team.project), set(), []
    schema = schemathesis.openapi.from_wsgi("/api/schema/", WSGIHandler())
    for operation in (found.ok() for found in schema.get_all_operations()):
        modes = schemathesis.GenerationMode
        cases = operation.as_strategy(generation_mode=modes.POSITIVE)
        if operation.body or operation.query:
            cases |= operation.as_strategy(generation_mode=modes.NEGATIVE)

        @settings(max_examples=10, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(cases)
        def attempt(case):
            case.path_parameters = {name: values[name] for name in case.path_parameters or {}}
            with undone():
                response = case.call(headers=headers)
            statuses.add(response.status_code)
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])

        try:
            attempt()
        except BaseExceptionGroup as failure:
            failures.append(f"{operation.label}: {failure.exceptions[0]}"[:600])
    assert not failures, "\n".join(failures)
    assert {200, 201, 400} <= statuses
