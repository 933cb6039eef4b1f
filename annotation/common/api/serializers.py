"""What users send is checked by serializers, for the API, pages and commands alike."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.settings import api_settings

from annotation.common.api.fields import IdField
from annotation.common.queries.paging import Paging
from modelling.core.errors import UserError


class InputSerializer(serializers.Serializer[Any]):
    """Refuses fields that it doesn't know. In a query string or a form, an empty field counts as left out.

    `struct` is what `read` makes of the fields. Its defaults stand for those that are left out.
    """

    struct: Callable[..., Any] = dict
    default_error_messages = {"invalid": "Give an object, with fields in braces."}

    @classmethod
    def read(cls, data: Any, *, ignore_unknown: bool = False) -> Any:
        """The checked value, or a UserError that names the field."""
        serializer = cls(data=data, context={"ignore_unknown": ignore_unknown})
        try:
            if not serializer.is_valid():
                raise UserError(first_error(serializer.errors))
        except RecursionError as error:
            raise UserError("A value is nested too deeply.") from error
        return cls.struct(**serializer.validated_data)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, QueryDict):
            data = self._filled_in(data)
        if isinstance(data, Mapping) and not self.context.get("ignore_unknown"):
            self._refuse_unknown(data)
        return super().to_internal_value(data)

    def _filled_in(self, form: QueryDict) -> dict[str, Any]:
        filled = {name: given for name, sent in form.lists() if (given := [v for v in sent if v != ""])}
        lists = {name for name, field in self.fields.items() if isinstance(field, serializers.ListField)}
        return {name: given if name in lists else given[-1] for name, given in filled.items()}

    def _refuse_unknown(self, data: Mapping[str, Any]) -> None:
        for name in data:
            if name not in self.fields:
                message = f"There is no field {name[:100]!r}. Choose from {', '.join(self.fields)}."
                raise serializers.ValidationError({api_settings.NON_FIELD_ERRORS_KEY: [message]})


def first_error(errors: Any, place: str = "") -> str:
    """One of a serializer's errors, after its place: "labels[2].code: This field is required."."""
    if isinstance(errors, str):
        return f"{place.lstrip('.')}: {errors}" if place else str(errors)
    if isinstance(errors, list):
        return first_error(next(filter(None, errors)), place)
    key, inner = next(iter(errors.items()))
    if key == api_settings.NON_FIELD_ERRORS_KEY:
        return first_error(inner, place)
    return first_error(inner, f"{place}[{key}]" if isinstance(key, int) else f"{place}.{key}")


class PagingSerializer(InputSerializer):
    struct: Callable[..., Any] = Paging
    after = IdField(required=False, help_text="The `next` of the page before.")
    limit = serializers.IntegerField(min_value=1, max_value=500, required=False)
