from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from annotation.common.api.fields import CodesField, IdField, ListField, OneFileField, TextField
from annotation.common.api.serializers import InputSerializer
from modelling.core.scheme import MAX_LABELS
from modelling.core.scheme_edits import LabelChange, LabelText, SchemeFile

SHORT, PROSE = 100, 20_000


class GuidelineSerializer(InputSerializer):
    guideline = TextField(PROSE, required=True)


class LabelTextSerializer(InputSerializer):
    struct: Callable[..., Any] = LabelText
    code = TextField(SHORT, required=True)
    name = TextField(SHORT)
    guideline = TextField(PROSE)
    hotkey = TextField(SHORT)
    cues = ListField(child=TextField(PROSE), max_length=1000, required=False)
    measures = serializers.BooleanField(required=False, help_text="Whether its tables have records.")

    def validate_cues(self, cues: list[str]) -> tuple[str, ...]:
        return tuple(cues)


class LabelChangeSerializer(LabelTextSerializer):
    """A field that is left out stays as it is."""

    struct = LabelChange
    code = TextField(SHORT)
    retired = serializers.BooleanField(required=False)
    position = serializers.IntegerField(min_value=1, max_value=MAX_LABELS, required=False)


class MergeSerializer(InputSerializer):
    into = TextField(SHORT, required=True, help_text="A label's code.")


class ExclusiveSetSerializer(InputSerializer):
    labels = CodesField(help_text="By priority.")


class WhichVersionSerializer(InputSerializer):
    version = IdField(required=False)


class AdoptionSerializer(InputSerializer):
    files = OneFileField()
    retire = serializers.BooleanField(default=False, help_text="Retire the labels that the file lacks.")


class SchemeFileSerializer(InputSerializer):
    struct = SchemeFile
    format = serializers.IntegerField(
        min_value=1, max_value=1, required=False, error_messages={"max_value": "It needs a later ChemTables."}
    )
    guideline = TextField(PROSE)
    labels = ListField(child=LabelTextSerializer(), min_length=1, max_length=MAX_LABELS)
    exclusive = ListField(child=CodesField(), max_length=MAX_LABELS, required=False)

    def validate_labels(self, labels: list[dict[str, Any]]) -> list[LabelText]:
        return [LabelText(**label) for label in labels]
