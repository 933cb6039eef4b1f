"""The slower half of learning: what takes a training for each fold, or for each point of the curve."""

import msgspec
import numpy as np
from django.db.models import Max
from django.utils import timezone

from annotation.learning.actions.corpus import CHUNK, Corpus, corpus_of
from annotation.learning.actions.label_errors import replace_suspects
from annotation.learning.actions.model_store import promoted_version
from annotation.learning.actions.suggestions import Suggester, write_suggestions
from annotation.learning.queries.pool import pool_of, upcoming
from annotation.learning.queries.training import Labelled, evaluation_gold, lesson_of
from annotation.models.items import Gold, Origin
from annotation.models.jobs import Job
from annotation.models.learning import Learning, Suspect
from annotation.models.projects import Project
from modelling.core.progress import Progress, in_chunks
from modelling.learning import label_errors
from modelling.learning.stopping import Point
from modelling.scoring.quality import quality

FIRST_POINT = 12


def run(job: Job, progress: Progress) -> None:
    project = job.project
    gold, lesson = lesson_of(project)
    pool, evaluation = pool_of(project), evaluation_gold(project)
    corpus = corpus_of(project, lesson.ids, pool.ids[~pool.evaluation], progress)
    suggester = Suggester(project, corpus, gold)
    _cross_check(project, suggester, lesson, progress)
    curve = _curve(project, corpus, gold, evaluation)
    Learning.objects.filter(project=project).update(
        curve=msgspec.to_builtins(curve),
        evaluated=len(evaluation),
        reviewed=timezone.now(),
        reviewed_on=len(lesson),
    )
    for part in in_chunks(suggester.unseen_by_promoted(pool.ids[~pool.evaluation]), CHUNK):
        progress(1, 1)
        if promoted_version(project) == suggester.promoted:
            write_suggestions(suggester.by_promoted(np.intersect1d(part, pool_of(project).ids)))


def _cross_check(project: Project, suggester: Suggester, lesson: Labelled, progress: Progress) -> None:
    """Score each labelled item by a model that never saw it: gold to find errors, the rest to suggest."""
    corpus, gold, soon = suggester.corpus, suggester.gold, upcoming(project)
    unseen = np.zeros(lesson.targets.shape, np.float32)
    for fold, (others, held) in enumerate(label_errors.folds(len(lesson))):
        progress(fold, label_errors.FOLDS + 2)
        model = corpus.train(lesson.take(others))
        unseen[held] = corpus.probabilities(model, lesson.ids[held])
        singles = held[:0] if suggester.promoted else held[held >= len(gold)]
        near = np.isin(lesson.ids[singles], soon)
        first, rest = singles[near], singles[~near]
        write_suggestions(suggester.explained(model, lesson.ids[first], unseen[first], corpus.source))
        write_suggestions(suggester.plain(lesson.ids[rest], unseen[rest], corpus.source))
    if not gold:
        return
    scores, rivals = label_errors.suspicion(unseen[: len(gold)], gold.targets, suggester.gold_sketches)
    suspects = (
        Suspect(
            item_id=int(gold.ids[row]),
            gold=int(gold.masks[row]),
            predicted=project.scheme.decide(unseen[row].tolist())[0],
            score=float(scores[row]),
            rival_id=int(gold.ids[rivals[row]]) if rivals[row] >= 0 else None,
        )
        for row in np.flatnonzero(scores >= label_errors.SUSPECT)
    )
    replace_suspects(project, list(suspects))


def _curve(project: Project, corpus: Corpus, gold: Labelled, evaluation: Labelled) -> list[Point]:
    """Retrained on the gold in the order that it came, so all points are scored on the same items."""
    history = Gold.objects.filter(item__project=project).exclude(
        origin__in=[Origin.IMPORTED, Origin.ACCEPTED]
    )
    arrived = dict(history.values_list("item").annotate(Max("id")).order_by())
    # Imported gold comes first, shuffled: files are often sorted by label.
    order = np.lexsort(
        (np.random.default_rng(0).random(len(gold)), [arrived.get(i, 0) for i in gold.ids.tolist()])
    )
    families = dict(project.items.filter(evaluation=True).values_list("id", "document__family"))
    groups, curve = [families[item] for item in corpus.take_in(evaluation.ids).tolist()], []
    for size in (len(gold) >> halvings for halvings in range(20, -1, -1)):
        if size < FIRST_POINT:
            continue
        probabilities = corpus.probabilities(corpus.train(gold.take(order[:size])), evaluation.ids)
        score = quality(project.scheme, probabilities, evaluation.targets, groups).micro_f1
        if score is None or score.value is None:
            break
        curve.append(Point(size, score.value, *(score.interval or (score.value, score.value))))
    return curve
