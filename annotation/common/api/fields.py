"""Serializer fields that several calls share."""

from collections.abc import Iterable
from typing import Any

from rest_framework import serializers

from modelling.core.scheme import MAX_LABELS


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**53, **options)


class NameField(serializers.CharField):
    def __init__(self, max_length: int = 200, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)


class TextField(serializers.CharField):
    """Text as it was typed. It may be empty, or left out."""

    def __init__(self, max_length: int = 10_000, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(max_length=max_length, allow_blank=True, trim_whitespace=False, **options)


class ChoiceField(serializers.ChoiceField):
    """One of some strings, or a member of an enum. Its refusal lists them."""

    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        messages = {"invalid_choice": f"Choose from {', '.join(choices)}."}
        super().__init__(list(choices), error_messages=messages, **options)


class ListField(serializers.ListField):
    """Refuses a list that is too long before it looks at the entries."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


class CodesField(ListField):
    """Labels, by their codes."""

    child = serializers.CharField(max_length=100, trim_whitespace=False)

    def __init__(self, max_length: int = MAX_LABELS, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)


class FilesField(ListField):
    # An empty file among many is for the import's report to name.
    child = serializers.FileField(allow_empty_file=True)


class OneFileField(FilesField):
    def __init__(self, **options: Any) -> None:
        messages = dict.fromkeys(["required", "max_length"], "Choose one file.")
        super().__init__(max_length=1, error_messages=messages, **options)
