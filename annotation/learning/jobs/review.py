"""The slower half of learning: what takes a training for each fold, or for each point of the curve."""

import msgspec
import numpy as np
from django.db.models import Max
from django.utils import timezone

from annotation.learning.actions.label_errors import replace_suspects
from annotation.learning.actions.learner import corpus_of
from annotation.learning.actions.model_store import promoted_version
from annotation.learning.actions.suggestions import Suggester, automatic_source, write_suggestions
from annotation.learning.queries.pool import pool_of, upcoming
from annotation.learning.queries.training import evaluation_gold, families, training_sets_of
from annotation.models.items import Gold, Origin
from annotation.models.jobs import Job
from annotation.models.learning import Learning, Suspect
from annotation.models.projects import Project
from modelling.core.progress import Progress, in_chunks
from modelling.learning import label_errors
from modelling.learning.corpus import CHUNK, Corpus
from modelling.learning.stopping import Point
from modelling.learning.training_set import Labelled
from modelling.learning.unfamiliar import unfamiliar_probabilities
from modelling.scoring.quality import Quality, quality, too_few

FIRST_POINT = 12


def run(job: Job, progress: Progress) -> None:
    project = job.project
    gold, training_set = training_sets_of(project)
    pool, evaluation = pool_of(project), evaluation_gold(project)
    corpus = corpus_of(project, training_set.ids, progress)
    suggester = Suggester(project, corpus, gold)
    _cross_check(project, suggester, training_set, progress)
    curve = _curve(project, corpus, gold, evaluation)
    Learning.objects.filter(project=project).update(
        curve=msgspec.to_builtins(curve),
        evaluated=len(evaluation),
        unfamiliar=msgspec.to_builtins(_on_unfamiliar(corpus, gold, evaluation), str_keys=True),
        reviewed=timezone.now(),
        reviewed_on=len(training_set),
    )
    for part in in_chunks(suggester.unseen_by_promoted(pool.ids), CHUNK):
        progress(1, 1)
        if promoted_version(project) == suggester.promoted:
            write_suggestions(suggester.by_promoted(np.intersect1d(part, pool_of(project).ids)))


def _cross_check(project: Project, suggester: Suggester, training_set: Labelled, progress: Progress) -> None:
    """Score each labelled item by a model that never saw it: gold to find errors, the rest to suggest."""
    corpus, gold, soon = suggester.corpus, suggester.gold, upcoming(project)
    source = automatic_source(project, training_set)
    unseen = np.zeros(training_set.targets.shape, np.float32)
    for fold, (others, held) in enumerate(label_errors.folds(len(training_set))):
        progress(fold, label_errors.FOLDS + 2)
        model = corpus.fit(training_set.take(others))
        unseen[held] = corpus.probabilities(model, training_set.ids[held])
        singles = held[:0] if suggester.promoted else held[held >= len(gold)]
        near = np.isin(training_set.ids[singles], soon)
        first, rest = singles[near], singles[~near]
        write_suggestions(suggester.explained(model, training_set.ids[first], unseen[first], source))
        write_suggestions(suggester.plain(training_set.ids[rest], unseen[rest], source))
    if not gold:
        return
    scores, rivals = label_errors.suspicion(unseen[: len(gold)], gold.targets, corpus.sketches(gold.ids))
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


def _on_unfamiliar(corpus: Corpus, gold: Labelled, evaluation: Labelled) -> Quality:
    ids = np.unique(np.concatenate([gold.ids, corpus.held, evaluation.ids]))
    family = dict(zip(ids.tolist(), families(ids), strict=True))
    groups = [family[item] for item in evaluation.ids.tolist()]
    if not gold or too_few(len(evaluation), groups):
        return Quality(len(evaluation))
    probabilities = unfamiliar_probabilities(corpus, gold, evaluation.ids, family)
    return quality(corpus.scheme, probabilities, evaluation.targets, groups)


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
    groups, curve = families(evaluation.ids), []
    for size in (len(gold) >> halvings for halvings in range(20, -1, -1)):
        if size < FIRST_POINT:
            continue
        probabilities = corpus.probabilities(corpus.fit(gold.take(order[:size])), evaluation.ids)
        score = quality(project.scheme, probabilities, evaluation.targets, groups).micro_f1
        if score is None or score.value is None:
            break
        curve.append(Point(size, score.value, *(score.interval or (score.value, score.value))))
    return curve
