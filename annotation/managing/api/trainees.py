from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsAnnotator
from annotation.common.api.views import SEEN, ProjectView
from annotation.managing.actions import trainees
from annotation.managing.api.serializers import ExerciseAnswerSerializer
from annotation.managing.queries.trainees import Lesson, Training, next_lesson, training_overview


class TrainingView(ProjectView):
    @extend_schema(responses={200: Training})
    def get(self, request: Request, slug: str) -> Response:
        """The exercises, and each trainee's score. Add exercises with the bulk action `train`."""
        return Response(training_overview(self.member))


class ExerciseView(ProjectView):
    @extend_schema(parameters=[SEEN], responses={204: None})
    def delete(self, request: Request, slug: str, item: int) -> Response:
        """Take an item out of the training and its scores."""
        trainees.remove_exercise(self.member, item, self.seen)
        return Response(status=204)


class NextExerciseView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(responses={200: Lesson})
    def get(self, request: Request, slug: str) -> Response:
        """As a trainee, your next exercise and your score so far."""
        return Response(next_lesson(self.member))


class ExerciseAnswersView(ProjectView):
    permission_classes = [IsAnnotator]

    @extend_schema(request=ExerciseAnswerSerializer, responses={201: trainees.Feedback})
    def post(self, request: Request, slug: str) -> Response:
        """Answer an exercise, and learn its gold and the reason. Only the first answer counts."""
        body = ExerciseAnswerSerializer.read(request.data)
        return Response(trainees.answer_exercise(self.member, body["item"], body["labels"]), status=201)


class MemberTrainingView(ProjectView):
    @extend_schema(parameters=[SEEN], responses={204: None})
    def delete(self, request: Request, slug: str, person: int) -> Response:
        """Forget a member's answers to the exercises."""
        trainees.restart_training(self.member, person, self.seen)
        return Response(status=204)
