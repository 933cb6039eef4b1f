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
from modelling.core.series import MOST_AT_ONCE

MOST_HELD = 500


class SeenField(serializers.CharField):
    def __init__(self) -> None:
        help_text = "The `seen` of the case that you were shown. 409 if the item is no longer so."
        super().__init__(max_length=100, required=False, allow_null=True, help_text=help_text)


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
    also = ListField(
        child=IdField(),
        max_length=MOST_AT_ONCE,
        required=False,
        help_text="Ids from the item's `series`, to get the same labels.",
    )


class SkipSerializer(InputSerializer):
    item = IdField()
    comment = TextField(default="", help_text="For the harmonizer.")
    key = serializers.UUIDField(required=False, help_text="As for an answer. A skip needs none.")


class DecisionSerializer(InputSerializer):
    struct = Decision
    item = IdField()
    labels = CodesField(required=False)
    verdict = ChoiceField(get_args(Verdict), required=False)
    reason = TextField(help_text="If it is left out, a revision keeps the reason that it had.")
    revises = IdField(required=False, allow_null=True, help_text="Someone else's decision, to replace it.")
    seen = SeenField()


class UndoSerializer(InputSerializer):
    item = IdField()
    seen = SeenField()


class RunSerializer(InputSerializer):
    struct = Run
    items = ListField(child=IdField(), min_length=1, max_length=100)
    labels = CodesField()
    reason = TextField()
    seen = serializers.DictField(
        child=serializers.CharField(max_length=100), required=False, help_text="By item."
    )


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
