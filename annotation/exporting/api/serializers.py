from typing import get_args

from rest_framework import serializers

from annotation.common.api.fields import (
    ChoiceField,
    IdField,
    NameField,
    TextField,
)
from annotation.common.api.serializers import InputSerializer
from annotation.exporting.actions.downloads import DownloadFormat
from annotation.exporting.queries.exports import Export, Format, Only
from annotation.formats.exchange.record_files import RecordFormat


class ExportSerializer(InputSerializer):
    struct = Export
    format = ChoiceField(get_args(Format), required=False)
    only = ChoiceField(get_args(Only), required=False)
    label = TextField(help_text="Only items whose gold has it.")  # type: ignore[assignment]
    predicted = TextField(help_text="Only items predicted to have it. With `label`, either will do.")
    document = TextField(help_text="Only the document of this name.")
    batch = IdField(required=False, allow_null=True)
    answers = serializers.BooleanField(required=False, help_text="Add each group's answers.")
    split_families = serializers.BooleanField(
        required=False, help_text="Let a family fall into several folds."
    )
    records_as = ChoiceField(
        get_args(RecordFormat), required=False, help_text="The kind of file, for records."
    )
    release = TextField(help_text="The name of a release, to export that.")


class DownloadSerializer(InputSerializer):
    format = ChoiceField(get_args(DownloadFormat), default="xlsx")


class NewReleaseSerializer(InputSerializer):
    name = NameField()
