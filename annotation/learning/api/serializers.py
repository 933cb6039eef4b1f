from rest_framework import serializers

from annotation.common.api.fields import (
    ChoiceField,
    NameField,
    OneFileField,
)
from annotation.common.api.serializers import InputSerializer
from annotation.learning.actions.policy import Changes
from annotation.models.learning import Learning
from annotation.models.projects import Project


class PolicyChangeSerializer(InputSerializer):
    struct = Changes
    policy = ChoiceField(Project.Policy, required=False, allow_null=True)
    strategy = ChoiceField(Learning.Strategy, required=False, allow_null=True)
    error_limit = serializers.FloatField(min_value=0.005, max_value=0.3, required=False, allow_null=True)
    confidence = serializers.FloatField(min_value=0.5, max_value=0.999, required=False, allow_null=True)


class HowManySerializer(InputSerializer):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=20)


class NewModelSerializer(InputSerializer):
    name = NameField()
    epochs = serializers.IntegerField(
        min_value=1, max_value=50, allow_null=True, default=None, help_text="At most; for the neural models."
    )


class PredictionsSerializer(InputSerializer):
    files = OneFileField()
    name = NameField(help_text="What to call the model.")
