"""Importing invented patents into a team's project."""

from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.models.projects import Member
from tests.support.documents.patents import entries, simple, us_patent

IMAGE_ONLY = '<p><tables id="t"><img file="imgb0001.tif"/></tables></p>'


def bring(team, *patents, files=None, **options):
    files = {f"{n}.xml": data for n, data in enumerate(patents)} | (files or {})
    return import_files(Member.operator(team.project), entries(files), ImportOptions(**options))


def counts(report):
    return {remark.reason: remark.count for remark in report.remarks}


def column(team, field):
    return list(team.project.items.order_by("id").values_list(field, flat=True))


def patent(number, *provisionals, body=None, **options):
    claim = "<us-provisional-application><document-id><country>US</country><doc-number>62{:06}</doc-number>"
    front = "".join(
        claim.format(n) + "<date>20170101</date></document-id></us-provisional-application>"
        for n in provisionals
    )
    front = f"<us-related-documents>{front}</us-related-documents>"
    return us_patent(body or simple(number), f"099{number:05}", front=front, **options)
