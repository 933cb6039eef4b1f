from typing import get_args

from rest_framework import serializers

from annotation.common.api.fields import (
    ChoiceField,
    IdField,
    NameField,
    TextField,
)
from annotation.common.api.serializers import InputSerializer, PagingSerializer
from annotation.models.items import Origin, Status
from annotation.reports.queries.browsing import ItemFilter, Stuck
from annotation.reports.queries.confusions import ConfusionQuery


class ItemFilterSerializer(PagingSerializer):
    struct = ItemFilter
    search = TextField(200, help_text="Part of a cell, caption, note or paragraph, in any letter case.")
    label = TextField(200, help_text="The code of a gold label.")  # type: ignore[assignment]
    status = ChoiceField(Status, required=False)
    origin = ChoiceField(Origin, required=False)
    document = TextField(200, help_text="Part of its name.")
    ipc = TextField(200, help_text="The start of a class, such as C07D.")
    batch = IdField(required=False)
    stuck = ChoiceField(get_args(Stuck), required=False, help_text="For managers: what nobody may or can do.")


class ConfusionQuerySerializer(PagingSerializer):
    struct = ConfusionQuery
    first = NameField()
    second = TextField(help_text="Empty where the other group chose nothing in place of `first`.")
    evaluation = serializers.BooleanField(required=False, help_text="Only the evaluation set.")


class TwoDocumentsSerializer(InputSerializer):
    a = TextField(default="")
    b = TextField(default="")
