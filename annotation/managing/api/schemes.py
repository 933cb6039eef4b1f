from datetime import datetime

import msgspec
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from msgspec.structs import replace
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.media import json_object
from annotation.common.api.permissions import IsMember, OnlyManagersWrite
from annotation.common.api.views import SEEN, ProjectView
from annotation.managing.actions.schemes import revise_scheme
from annotation.managing.api.scheme_serializers import (
    AdoptionSerializer,
    ExclusiveSetSerializer,
    GuidelineSerializer,
    LabelChangeSerializer,
    LabelTextSerializer,
    MergeSerializer,
    SchemeFileSerializer,
    WhichVersionSerializer,
)
from modelling.core import scheme_edits as edits
from modelling.core.errors import UserError
from modelling.core.scheme import Scheme

MAX_FILE_BYTES = 2_000_000


class Version(Struct):
    number: int
    created: datetime
    note: str


class SchemeView(ProjectView):
    permission_classes = [OnlyManagersWrite, IsMember]

    @extend_schema(responses={200: Scheme})
    def get(self, request: Request, slug: str) -> Response:
        """The current scheme, with its retired and merged labels."""
        return Response(self.member.project.scheme)

    @extend_schema(parameters=[SEEN], request=GuidelineSerializer, responses={200: Scheme})
    def patch(self, request: Request, slug: str) -> Response:
        """Change the general guideline. This and every other change makes a new version."""
        body = GuidelineSerializer.read(request.data)
        return Response(
            revise_scheme(
                self.member, lambda scheme: replace(scheme, guideline=body["guideline"].strip()), self.seen
            )
        )


class SchemeLabelsView(ProjectView):
    @extend_schema(parameters=[SEEN], request=LabelTextSerializer, responses={201: Scheme})
    def post(self, request: Request, slug: str) -> Response:
        """Add a label. On items answered earlier it is unknown, not absent."""
        body = LabelTextSerializer.read(request.data)
        return Response(
            revise_scheme(self.member, lambda scheme: edits.add_label(scheme, body), self.seen), status=201
        )


class SchemeLabelView(ProjectView):
    @extend_schema(parameters=[SEEN], request=LabelChangeSerializer, responses={200: Scheme})
    def patch(self, request: Request, slug: str, label: int) -> Response:
        """Rename, describe, move, retire or restore a label. No answer is rewritten."""
        body = LabelChangeSerializer.read(request.data)
        return Response(
            revise_scheme(self.member, lambda scheme: edits.change_label(scheme, label, body), self.seen)
        )


class MergeLabelView(ProjectView):
    @extend_schema(parameters=[SEEN], request=MergeSerializer, responses={200: Scheme})
    def post(self, request: Request, slug: str, label: int) -> Response:
        """Let a label count as another, for good. Answers that then agree become gold."""
        body = MergeSerializer.read(request.data)
        return Response(
            revise_scheme(self.member, lambda scheme: edits.merge(scheme, label, body["into"]), self.seen)
        )


class ExclusiveSetView(ProjectView):
    @extend_schema(parameters=[SEEN], request=ExclusiveSetSerializer, responses={200: Scheme})
    def put(self, request: Request, slug: str, index: int) -> Response:
        """Replace the exclusive set at this index, counted from 0, or add one after the last."""
        body = ExclusiveSetSerializer.read(request.data)
        return Response(
            revise_scheme(
                self.member, lambda scheme: edits.set_exclusive(scheme, index, body["labels"]), self.seen
            )
        )

    @extend_schema(parameters=[SEEN], responses={200: Scheme})
    def delete(self, request: Request, slug: str, index: int) -> Response:
        """Let these labels be chosen together."""
        return Response(
            revise_scheme(self.member, lambda scheme: edits.set_exclusive(scheme, index, None), self.seen)
        )


class SchemeVersionsView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: list[Version]})
    def get(self, request: Request, slug: str) -> Response:
        """What changed in each version, newest first."""
        versions = self.member.project.scheme_versions.order_by("-number")
        return Response([Version(*row) for row in versions.values_list("number", "created", "note")])


class SchemeFileView(ProjectView):
    permission_classes = [OnlyManagersWrite, IsMember]
    parser_classes = [MultiPartParser]

    @extend_schema(parameters=[WhichVersionSerializer], responses={200: edits.SchemeFile})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The scheme, or an earlier version, as a JSON file that any project can import."""
        query = WhichVersionSerializer.read(request.query_params)
        project = self.member.project
        number = query.get("version")
        scheme = project.scheme_versions.get(number=number).scheme if number else project.scheme
        name = content_disposition_header(True, f"{project.slug}-scheme-{scheme.version}.json")
        json = msgspec.json.format(msgspec.json.encode(edits.to_file(scheme)))
        return HttpResponse(json, content_type="application/json", headers={"Content-Disposition": name})

    @extend_schema(parameters=[SEEN], request=AdoptionSerializer, responses={200: Scheme})
    def post(self, request: Request, slug: str) -> Response:
        """Take on the labels and rules of a scheme file.

        Labels are matched by code, and keep their answers.
        """
        body = AdoptionSerializer.read(request.data)
        [upload] = body["files"]
        try:
            if (upload.size or 0) > MAX_FILE_BYTES:
                raise UserError("It is larger than 2 MB.")
            file = SchemeFileSerializer.read(json_object(upload.read(), "It"))
        except UserError as error:
            raise UserError(f"{upload.name} is not a scheme file in UTF-8 JSON. {error}") from error
        try:
            return Response(
                revise_scheme(
                    self.member, lambda scheme: edits.adopt(scheme, file, body["retire"]), self.seen
                )
            )
        except UserError as error:
            raise type(error)(f"{upload.name} was not imported. {error}") from error
