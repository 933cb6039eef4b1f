from collections.abc import Callable
from typing import Any, get_args

from rest_framework import serializers

from annotation.common.api.fields import (
    ChoiceField,
    CodesField,
    IdField,
    ListField,
    NameField,
    TextField,
)
from annotation.common.api.serializers import InputSerializer
from annotation.managing.actions.batches import BatchChange, NewBatch
from annotation.managing.actions.bulk import Action, BulkAction, Period
from annotation.managing.actions.groups import MAX_GROUPS, GroupChange, NewGroup
from annotation.managing.actions.members import Invitation, InvitedRole, MemberChange
from annotation.managing.actions.settings import SettingsChange
from annotation.models.documents import Batch
from annotation.models.projects import Project


class GroupNameField(NameField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=50, **options)


class NewProjectSerializer(InputSerializer):
    name = NameField()
    slug = TextField(default="", help_text="Made from the name, if left out.")
    kind = ChoiceField(Project.Kind.values, default="table")
    groups = ListField(child=GroupNameField(), min_length=1, max_length=MAX_GROUPS, default=["A", "B"])


class JoiningSerializer(InputSerializer):
    slug = NameField()


class SettingsChangeSerializer(InputSerializer):
    """A field that is left out stays as it is."""

    struct = SettingsChange
    name = NameField(required=False)
    lease_minutes = serializers.IntegerField(min_value=1, max_value=7 * 24 * 60, required=False)
    self_harmonization = serializers.BooleanField(required=False)


class NewTokenSerializer(InputSerializer):
    name = NameField(max_length=100)


class NewBatchSerializer(InputSerializer):
    struct: Callable[..., Any] = NewBatch
    name = NameField()
    priority = serializers.IntegerField(
        min_value=-1000, max_value=1000, required=False, help_text="Higher comes first."
    )
    due = serializers.DateField(required=False, allow_null=True)
    paused = serializers.BooleanField(required=False)
    order = ChoiceField(Batch.Order, required=False)


class BatchChangeSerializer(NewBatchSerializer):
    """A field that is left out stays as it is."""

    struct = BatchChange
    name = NameField(required=False)


class NewGroupSerializer(InputSerializer):
    struct: Callable[..., Any] = NewGroup
    name = GroupNameField()
    assisted = serializers.BooleanField(required=False)


class GroupChangeSerializer(NewGroupSerializer):
    """A field that is left out stays as it is."""

    struct = GroupChange
    name = GroupNameField(required=False)


class InvitationSerializer(InputSerializer):
    struct = Invitation
    name = NameField()
    role = ChoiceField(get_args(InvitedRole), required=False)
    group = TextField(help_text="For an annotator; the smallest by default.")
    trainee = serializers.BooleanField(required=False)
    existing = serializers.BooleanField(required=False, help_text="The account of that name is theirs.")


class MemberChangeSerializer(InputSerializer):
    """A field that is left out stays as it is."""

    struct = MemberChange
    group = GroupNameField(required=False, allow_null=True)
    harmonizes = serializers.BooleanField(required=False)
    manages = serializers.BooleanField(required=False)
    trainee = serializers.BooleanField(required=False)
    active = serializers.BooleanField(required=False)


class PeriodSerializer(InputSerializer):
    struct = Period
    first = serializers.DateField()
    last = serializers.DateField()


class BulkActionSerializer(InputSerializer):
    struct = BulkAction
    action = ChoiceField(get_args(Action))
    items = ListField(child=IdField(), max_length=500, required=False)
    everything = serializers.BooleanField(required=False, help_text="All that match, in place of `items`.")
    batch = IdField(required=False, allow_null=True, help_text="Where to move their documents.")
    reason = TextField()


class ExerciseAnswerSerializer(InputSerializer):
    item = IdField()
    labels = CodesField()


class SeenAtSerializer(InputSerializer):
    seen = serializers.DateTimeField()
