from typing import Any, get_args

import msgspec
from rest_framework import serializers

from annotation.common.api.fields import ChoiceField, IdField, ListField, TextField
from annotation.common.api.serializers import InputSerializer, PagingSerializer
from annotation.formats.exchange.record_files import RecordFormat
from annotation.records.actions.reviewing import Reviewed
from annotation.records.queries.series import DocumentFilter
from modelling.records.proposal import Correction, Role

UNIT, CELL = 50, 10_000


class DocumentFilterSerializer(PagingSerializer):
    struct = DocumentFilter
    limit = serializers.IntegerField(min_value=1, max_value=50, required=False)
    search = TextField(200, help_text="Part of a document's name or title.")
    document = IdField(required=False)


class RecordFileSerializer(InputSerializer):
    format = ChoiceField(get_args(RecordFormat), default="jsonl")


class CellTextSerializer(InputSerializer):
    table = TextField(1000, required=True, help_text="The table's id in its document.")
    row = serializers.IntegerField(min_value=0, max_value=2**31)
    column = serializers.IntegerField(min_value=0, max_value=2**31)
    was = TextField(CELL, required=True)
    text = serializers.CharField(max_length=CELL, allow_blank=True)


class CorrectionSerializer(InputSerializer):
    test = serializers.CharField(max_length=500, allow_blank=True, allow_null=True, required=False)
    roles = serializers.DictField(
        child=ChoiceField(get_args(Role)), required=False, help_text="By column key."
    )
    units = serializers.DictField(
        child=serializers.CharField(max_length=UNIT, allow_blank=True),
        required=False,
        help_text="By column key.",
    )
    row_units = serializers.DictField(
        child=serializers.CharField(max_length=UNIT, allow_blank=True),
        required=False,
        help_text="By a record's `label`.",
    )
    cells = ListField(child=CellTextSerializer(), max_length=2000, required=False)


class ReviewedSerializer(InputSerializer):
    struct = Reviewed
    seen = TextField(100, required=True, help_text="As the series gave it.")
    correction = CorrectionSerializer(required=False, help_text="It replaces the present one.")
    confirm = serializers.BooleanField(required=False, help_text="Without it, a confirmation is withdrawn.")
    seen_repeats = TextField(100, help_text="As the series gave it, to give its repeats its roles and units.")

    def validate_correction(self, fields: dict[str, Any]) -> Correction:
        if any("\0" in label for label in fields.get("row_units", ())):
            raise serializers.ValidationError("A label can't hold the character NUL.")
        return msgspec.convert(fields, Correction)
