from typing import get_args

from rest_framework import serializers

from annotation.common.api.fields import (
    ChoiceField,
    CodesField,
    IdField,
    ListField,
    TextField,
)
from annotation.common.api.serializers import InputSerializer, PagingSerializer
from annotation.labelling.actions.annotations import Submission
from annotation.labelling.actions.harmonizing import Decision, Run, Verdict
from annotation.labelling.queries.harmonizing import CaseFilter, Flag
from annotation.labelling.queries.own_work import HistoryFilter
from annotation.models.work import CannotLabel

MOST_HELD = 500


class WantedSerializer(InputSerializer):
    count = serializers.IntegerField(
        min_value=1, default=1, help_text=f"Over {MOST_HELD} counts as that many."
    )
    holding = ListField(child=IdField(), max_length=MOST_HELD, default=list)


class SubmissionSerializer(InputSerializer):
    struct = Submission
    item = IdField()
    key = serializers.UUIDField(help_text="New for each answer, and the same when it is sent again.")
    labels = CodesField(required=False)
    cannot_label = ChoiceField(CannotLabel, required=False, allow_null=True)
    comment = TextField()
    seconds = serializers.FloatField(min_value=0, max_value=10**9, required=False, allow_null=True)
    scheme_version = IdField(required=False, allow_null=True, help_text="The one you saw, if not the latest.")


class SkipSerializer(InputSerializer):
    item = IdField()
    key = serializers.UUIDField(required=False, help_text="As for an answer. A skip needs none.")


class DecisionSerializer(InputSerializer):
    struct = Decision
    item = IdField()
    labels = CodesField(required=False)
    verdict = ChoiceField(get_args(Verdict), required=False)
    reason = TextField()
    revises = IdField(required=False, allow_null=True, help_text="Someone else's decision, to replace it.")


class RunSerializer(InputSerializer):
    struct = Run
    items = ListField(child=IdField(), min_length=1, max_length=100)
    labels = CodesField()
    reason = TextField()


class CaseFilterSerializer(PagingSerializer):
    struct = CaseFilter
    pair = CodesField(
        max_length=2, required=False, help_text="A label in dispute, or two against each other."
    )
    document = TextField(help_text="Part of its name.")
    flag = ChoiceField(get_args(Flag), required=False)
    like = IdField(required=False, help_text="An item on which the groups gave the same answers.")


class HistoryFilterSerializer(PagingSerializer):
    struct = HistoryFilter
    item = IdField(required=False)
