from collections.abc import Callable
from typing import Any, get_args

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
from annotation.reports.queries.documents import Basis, Order, PatentDownload, PatentFilter, Sort


class ItemFilterSerializer(PagingSerializer):
    struct = ItemFilter
    search = TextField(200, help_text="Part of a cell, caption, note or paragraph, in any letter case.")
    label = TextField(200, help_text="The code of a gold label.")  # type: ignore[assignment]
    predicted = TextField(200, help_text="The code of a predicted label. With `label`, either will do.")
    status = ChoiceField(Status, required=False)
    origin = ChoiceField(Origin, required=False)
    document = TextField(200, help_text="Part of its name.")
    document_id = IdField(required=False)
    ipc = TextField(200, help_text="The start of a class, such as C07D.")
    batch = IdField(required=False)
    stuck = ChoiceField(get_args(Stuck), required=False, help_text="For managers: what nobody may or can do.")


class PatentFilterSerializer(PagingSerializer):
    struct: Callable[..., Any] = PatentFilter
    search = TextField(200, help_text="Part of the name, title or applicant.")
    ipc = TextField(200, help_text="The start of a class, such as C07D.")
    since = serializers.DateField(required=False, help_text="Published on this day or later.")
    until = serializers.DateField(required=False, help_text="Published on this day or earlier.")
    batch = IdField(required=False)
    label = TextField(200, help_text="Only documents in which a table has it.")  # type: ignore[assignment]
    basis = ChoiceField(get_args(Basis), required=False, help_text="Whether that label is gold or predicted.")
    sort = ChoiceField(
        get_args(Sort), required=False, help_text="`tables` counts those with `label`, if any."
    )
    order = ChoiceField(
        get_args(Order), required=False, help_text="By default the newest, the most, or A to Z."
    )


class PatentDownloadSerializer(PatentFilterSerializer):
    struct = PatentDownload
    format = ChoiceField(["xlsx", "csv"], required=False)


class ConfusionQuerySerializer(PagingSerializer):
    struct = ConfusionQuery
    first = NameField()
    second = TextField(help_text="Empty where the other group chose nothing in place of `first`.")
    evaluation = serializers.BooleanField(required=False, help_text="Only the evaluation set.")


class TwoDocumentsSerializer(InputSerializer):
    a = TextField(default="")
    b = TextField(default="")
