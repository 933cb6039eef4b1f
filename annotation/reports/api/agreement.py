from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer
from annotation.common.api.schema import FILE
from annotation.common.api.spreadsheets import SheetChoiceSerializer, spreadsheet
from annotation.common.api.views import ProjectView
from annotation.common.queries.paging import Page
from annotation.reports.api.serializers import ConfusionQuerySerializer
from annotation.reports.queries.agreement import Agreement, agreement
from annotation.reports.queries.agreement_breakdowns import AnnotatorAgreement, Trend, by_annotator, trend
from annotation.reports.queries.agreement_sheets import agreement_sheets
from annotation.reports.queries.confusions import ConfusedItem, confused_items


class AgreementView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: Agreement})
    def get(self, request: Request, slug: str) -> Response:
        """Each group against gold and against the others, over all items and over the evaluation set.

        Figures are fractions, or null where undefined. They cover only the items revealed to you.
        """
        return Response(agreement(self.member))


class AnnotatorAgreementView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: list[AnnotatorAgreement]})
    def get(self, request: Request, slug: str) -> Response:
        """Each annotator against gold and against the other groups."""
        return Response(by_annotator(self.member))


class AgreementTrendView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: Trend})
    def get(self, request: Request, slug: str) -> Response:
        """Agreement over time, and by the version of the guidelines."""
        return Response(trend(self.member))


class ConfusedItemsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[ConfusionQuerySerializer], responses={200: Page[ConfusedItem]})
    def get(self, request: Request, slug: str) -> Response:
        """The items on which one group chose `first` and another `second`, decided or not."""
        query = ConfusionQuerySerializer.read(request.query_params)
        return Response(confused_items(self.member, query))


class AgreementDownloadView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(parameters=[SheetChoiceSerializer], responses=FILE)
    def get(self, request: Request, slug: str) -> FileResponse:
        """All figures as xlsx.

        With `csv`, one of groups, alpha, confusions, annotators, over_time and notes.
        """
        query = SheetChoiceSerializer.read(request.query_params)
        return spreadsheet(
            f"{self.member.project.slug}-agreement", agreement_sheets(self.member), query["csv"]
        )
