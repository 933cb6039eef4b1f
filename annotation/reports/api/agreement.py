from django.http import FileResponse

from annotation.common.api.routing import endpoint
from annotation.common.api.spreadsheets import SheetChoice, spreadsheet
from annotation.common.queries.paging import Page
from annotation.models.projects import Member, Role
from annotation.reports.queries.agreement import Agreement, agreement
from annotation.reports.queries.agreement_breakdowns import AnnotatorAgreement, Trend, by_annotator, trend
from annotation.reports.queries.agreement_sheets import agreement_sheets
from annotation.reports.queries.confusions import ConfusedItem, ConfusionQuery, confused_items


@endpoint("GET", "agreement/", Role.HARMONIZER)
def group_agreement(member: Member) -> Agreement:
    """Each group against gold and against the others, over all items and over the evaluation set.

    Figures are fractions, or null where undefined. They cover only the items revealed to you.
    """
    return agreement(member)


@endpoint("GET", "agreement/annotators/", Role.HARMONIZER)
def annotator_agreement(member: Member) -> list[AnnotatorAgreement]:
    """Each annotator against gold and against the other groups."""
    return by_annotator(member)


@endpoint("GET", "agreement/trend/", Role.HARMONIZER)
def agreement_trend(member: Member) -> Trend:
    """Agreement over time, and by the version of the guidelines."""
    return trend(member)


@endpoint("GET", "agreement/confused/", Role.HARMONIZER)
def confused(member: Member, query: ConfusionQuery) -> Page[ConfusedItem]:
    """The items on which one group chose `first` and another `second`, decided or not."""
    return confused_items(member, query)


@endpoint("GET", "agreement/download/", Role.HARMONIZER)
def download_agreement(member: Member, query: SheetChoice) -> FileResponse:
    """All figures as xlsx. With `csv`, one of groups, alpha, confusions, annotators, over_time and notes."""
    return spreadsheet(f"{member.project.slug}-agreement", agreement_sheets(member), query)
