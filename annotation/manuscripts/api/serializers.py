from typing import get_args

from rest_framework import serializers

from annotation.common.api.fields import (
    ChoiceField,
    IdField,
    NameField,
    TextField,
)
from annotation.common.api.serializers import InputSerializer, PagingSerializer
from annotation.manuscripts.queries.matches import MatchFilter, Show
from modelling.alignment.matches import FLOOR


class MatchFilterSerializer(PagingSerializer):
    struct = MatchFilter
    show = ChoiceField(get_args(Show), required=False)
    role = TextField()
    least = serializers.FloatField(
        min_value=0, max_value=1, required=False, help_text="The lowest similarity."
    )


class VerdictSerializer(InputSerializer):
    item = IdField()
    right = serializers.BooleanField()


class NewThresholdSerializer(InputSerializer):
    role = NameField()
    value = serializers.FloatField(min_value=FLOOR, max_value=1)
