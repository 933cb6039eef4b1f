from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from annotation.common.api.fields import (
    FilesField,
    NameField,
    OneFileField,
    TextField,
)
from annotation.common.api.serializers import InputSerializer
from annotation.importing.actions.imports import ImportOptions
from annotation.importing.actions.stand_ins import Account


class ImportOptionsSerializer(InputSerializer):
    struct: Callable[..., Any] = ImportOptions
    batch = NameField(required=False)
    unlabelled = serializers.BooleanField(required=False, help_text="Leave out the files' own labels.")
    ipc = TextField(2000, help_text='Classes such as "C07, A61K", or "chemistry".')
    earliest = serializers.BooleanField(required=False, help_text="Only each family's first publication.")
    sample = serializers.IntegerField(
        min_value=1,
        max_value=10**9,
        required=False,
        allow_null=True,
        help_text="This many tables, at random.",
    )
    seed = serializers.IntegerField(min_value=0, max_value=2**53, required=False)
    one_manuscript = serializers.BooleanField(required=False, help_text="The Word files are its parts.")
    replace = serializers.BooleanField(
        required=False, help_text="A document that differs replaces the project's of that name."
    )


class ImportUploadSerializer(ImportOptionsSerializer):
    struct = dict
    files = FilesField(error_messages={"required": "Choose at least one file."})


class LabelUploadSerializer(InputSerializer):
    files = OneFileField()
    group = TextField(help_text="Whose work the labels are. Without one they are gold.")
    annotator = TextField(help_text="Only this user's labels: their id or e-mail address.")
    column = TextField(help_text="The column or control to take, where several hold labels.")


class ReceiverSerializer(InputSerializer):
    project = NameField(help_text="Its slug.")


class AccountSerializer(InputSerializer):
    struct = Account
    name = NameField()
    existing = serializers.BooleanField(required=False, help_text="The account of that name is theirs.")


class ExclusionSerializer(InputSerializer):
    reason = TextField(10_000)
