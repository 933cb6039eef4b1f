from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer
from annotation.common.api.views import SEEN, ProjectView
from annotation.learning.actions import acceptance, label_errors, policy
from annotation.learning.api.serializers import HowManySerializer, PolicyChangeSerializer
from annotation.learning.queries import effort
from annotation.learning.queries.candidates import Outlook
from annotation.learning.queries.label_errors import LikelyErrors, likely_errors
from annotation.learning.queries.lots import LotReport, lot_reports
from modelling.learning.anchoring import Anchoring


class Effort(Struct):
    choices: effort.Choices
    spent: effort.Spent
    outlook: Outlook | None
    seen: str


class EffortView(ProjectView):
    @extend_schema(responses={200: Effort})
    def get(self, request: Request, slug: str) -> Response:
        """The policy, the expert decisions spent so far, and those that each policy would still need."""
        choices = effort.choices_of(self.member.project)
        return Response(
            Effort(
                choices,
                effort.spent(self.member),
                effort.outlook_for(self.member),
                effort.seen_of_policy(self.member.project, choices),
            )
        )

    @extend_schema(parameters=[SEEN], request=PolicyChangeSerializer, responses={200: effort.Choices})
    def patch(self, request: Request, slug: str) -> Response:
        """Choose the policy, its error limit and the queue's order.

        New terms end an audit that is under way.
        """
        body = PolicyChangeSerializer.read(request.data)
        return Response(policy.change_policy(self.member, body, self.seen))


class LearningCurveView(ProjectView):
    @extend_schema(responses={200: effort.Curve})
    def get(self, request: Request, slug: str) -> Response:
        """The model's micro-F1 on the evaluation set as the gold grew, and whether more labels will help."""
        return Response(effort.learning_curve(self.member))


class AnchoringView(ProjectView):
    @extend_schema(responses={200: Anchoring})
    def get(self, request: Request, slug: str) -> Response:
        """How much more often annotators give a wrong answer when it is suggested, and the time saved."""
        return Response(effort.anchoring_in(self.member))


class AuditsView(ProjectView):
    @extend_schema(responses={200: list[LotReport]})
    def get(self, request: Request, slug: str) -> Response:
        """Frozen lots of the model's labels, newest first, with what their audits found."""
        return Response(lot_reports(self.member))

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Have the worker freeze the labels that the model is sure of, and queue a random draw of them."""
        policy.ask_for_audit(self.member)
        return Response(status=204)


class RevokeAuditView(ProjectView):
    @extend_schema(parameters=[SEEN], request=None, responses={204: None})
    def post(self, request: Request, slug: str, lot: int) -> Response:
        """Stop a lot's audit, or withdraw all its accepted gold. Its items return to the queue.

        `X-Seen` is `auditing` to stop an audit, or `certified` to withdraw gold.
        """
        acceptance.revoke(self.member, lot, self.seen)
        return Response(status=204)


class LabelErrorsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[HowManySerializer], responses={200: LikelyErrors})
    def get(self, request: Request, slug: str) -> Response:
        """Gold that is likely to be wrong, the likeliest first. Change it with `POST gold/`."""
        query = HowManySerializer.read(request.query_params)
        return Response(likely_errors(self.member, query["limit"]))


class KeepGoldView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[SEEN], request=None, responses={204: None})
    def post(self, request: Request, slug: str, item: int) -> Response:
        """Say that an item's gold is right, so that it leaves the list."""
        label_errors.keep_gold(self.member, item, self.seen)
        return Response(status=204)
