from typing import Any

from rest_framework import serializers

from annotation.common.api.fields import ChoiceField, IdField, TextField
from annotation.common.api.serializers import InputSerializer
from annotation.correcting.actions.correcting import NEEDS, Edit
from annotation.formats.base import limits

USES = " ".join(f"`{action}`: {', '.join(fields)}." for action, fields in NEEDS.items())


class EditSerializer(InputSerializer):
    struct = Edit
    action = ChoiceField(NEEDS, help_text=f"Each needs its fields. {USES}")
    seen = TextField(100, required=True, help_text="As the table's GET gave it.")
    row = serializers.IntegerField(min_value=0, max_value=limits.CELLS, required=False, help_text="From 0.")
    column = serializers.IntegerField(min_value=0, max_value=limits.COLUMNS, required=False)
    text = serializers.CharField(max_length=100_000, allow_blank=True, required=False)
    label = serializers.CharField(max_length=500, allow_blank=True, required=False)  # type: ignore[assignment]
    notes = serializers.ListField(
        child=serializers.CharField(max_length=100_000, allow_blank=True),
        max_length=1000,
        required=False,
        help_text="With `heading`: all of its notes. They stay unless given.",
    )
    rows = serializers.IntegerField(min_value=0, max_value=limits.CELLS, required=False)
    columns = serializers.IntegerField(min_value=1, max_value=limits.COLUMNS, required=False)
    revision = IdField(required=False, help_text="The table comes back as it was before this change.")
    following_seen = TextField(100, help_text="The `seen` of the following table.")
    repeat_header = serializers.BooleanField(required=False, help_text="After a split. True unless given.")
    label_again = serializers.BooleanField(required=False, help_text="Set its answers and gold aside.")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        for name in NEEDS[fields["action"]]:
            if name not in fields:
                raise serializers.ValidationError({name: "This action needs it."})
        return fields


class PdfPageSerializer(InputSerializer):
    page = serializers.IntegerField(min_value=1, max_value=limits.PAGES, default=1)


class MarkedSerializer(InputSerializer):
    page = serializers.IntegerField(min_value=1, max_value=limits.PAGES)
    left = serializers.FloatField(min_value=0, max_value=1, help_text="All four are shares of the page.")
    top = serializers.FloatField(min_value=0, max_value=1)
    right = serializers.FloatField(min_value=0, max_value=1)
    bottom = serializers.FloatField(min_value=0, max_value=1)
