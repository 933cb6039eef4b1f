"""Training, storing, loading and scoring a project's models. The web process never imports this."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max
from numpy.typing import NDArray

from annotation.common.actions.changes import lock_project
from annotation.learning.actions.learner import learner_of
from annotation.learning.actions.versions import discard
from annotation.learning.queries.training import (
    contents,
    evaluation_gold,
    families,
    training_gold,
    training_sets_of,
)
from annotation.learning.queries.versions import imported_answers, label_ids, obstacle, version_in_use
from annotation.models.projects import Project
from annotation.models.versions import ModelVersion
from modelling.classifiers.base import Classifier, Examples
from modelling.classifiers.loading import classifier, load_model
from modelling.classifiers.predictions import in_order
from modelling.classifiers.starter import known_labels
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress
from modelling.learning.learner import Learner
from modelling.learning.training_set import Ids, Labelled
from modelling.scoring.quality import Quality, quality

AUTOMATIC_KEPT = 3
Scorer = Callable[[Ids], NDArray]  # probabilities for these items


def train_version(
    project: Project,
    name: str,
    progress: Progress,
    *,
    settings: Mapping[str, Any] | None = None,
    author_id: int | None = None,
) -> ModelVersion:
    gold = training_gold(project)
    _require_gold(project, gold)
    model = classifier(name).for_scheme(project.scheme, settings)
    model.fit(Examples(contents(gold.ids.tolist()), gold.targets), progress=progress)
    progress(1, 1)  # a job that was cancelled leaves no version
    return store_version(project, model, gold, author_id=author_id, automatic=False)


def _require_gold(project: Project, gold: Labelled) -> None:
    if not gold:
        raise UserError(
            f"The project {project.slug} has no gold to learn from yet, outside its evaluation set."
        )


def keep_automatic_version(project: Project, learner: Learner) -> None:
    """Store the learner's model, unless the last automatic version learned from the same gold."""
    gold = learner.training_set
    last = project.model_versions.filter(automatic=True).order_by("number").last()
    if gold and not _is_up_to_date(project, last, gold):
        store_version(project, learner.model, gold, learner.probabilities)


def _is_up_to_date(project: Project, version: ModelVersion | None, gold: Labelled) -> bool:
    # Release 0.1.0 could store plain `quick` as an automatic version.
    return bool(
        version and version.name != "quick" and version.training_digest == gold.digest(project.scheme)
    )


def store_version(
    project: Project,
    model: Classifier,
    gold: Labelled,
    scorer: Scorer | None = None,
    *,
    author_id: int | None = None,
    automatic: bool = True,
) -> ModelVersion:
    """Keep a model that learned from `gold`, with its scores. `scorer` may be a quicker way to get those."""
    model.scheme = project.scheme
    version = ModelVersion(
        project=project,
        name=model.name,
        author_id=author_id,
        automatic=automatic,
        settings=msgspec.to_builtins(model.settings),
        label_ids=label_ids(project),
        trained_on=len(gold),
        training_digest=gold.digest(project.scheme),
        **assessment(project, evaluation_gold(project), scorer or scorer_of(project, model)),
    )
    with TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.npz"))
        version.size = path.stat().st_size
        with path.open("rb") as file:
            default_storage.save(version.file, File(file))
    with transaction.atomic():
        save_as_next(version)
        passing = project.model_versions.filter(automatic=True, promoted=None)
        for old in passing.order_by("-number")[AUTOMATIC_KEPT:]:
            discard(old)
    return version


def save_as_next(version: ModelVersion) -> None:
    project = lock_project(version.project)
    version.number = (project.model_versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version.save()


def load_version(version: ModelVersion) -> Classifier:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"Model version {version.number}")
        try:
            with default_storage.open(version.file) as stored, path.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
        except FileNotFoundError as error:
            raise UserError(
                f"The file of model version {version.number} is missing: train it again."
            ) from error
        return load_model(path)


def scorer_of(project: Project, model: Classifier) -> Scorer:
    return lambda ids: in_order(project.scheme, model, contents(ids.tolist()))


def assessment(project: Project, gold: Labelled, scorer: Scorer) -> dict[str, Any]:
    found = (
        quality(project.scheme, scorer(gold.ids), gold.targets, families(gold.ids)) if gold else Quality(0)
    )
    return {
        "quality": msgspec.to_builtins(found, str_keys=True),
        "evaluation_digest": gold.digest(project.scheme),
    }


def imported_assessment(project: Project, gold: Labelled, masks: Mapping[int, int]) -> dict[str, Any]:
    """On as much of the evaluation set as the predictions cover."""
    covered = gold.take(np.flatnonzero(np.isin(gold.ids, list(masks))))
    bits = [label.bit for label in project.scheme.active]

    def scorer(ids: Ids) -> NDArray:
        return np.array([[bool(masks[item] & bit) for bit in bits] for item in ids.tolist()], np.float32)

    return assessment(project, covered, scorer) | {"evaluation_digest": gold.digest(project.scheme)}


def _assess(project: Project, gold: Labelled, version: ModelVersion) -> dict[str, Any]:
    if not version.imported:
        return assessment(project, gold, scorer_of(project, load_version(version)))
    masks = {item: mask for item, (mask, _) in imported_answers(project, version).items()}
    return imported_assessment(project, gold, masks)


def score_versions(project: Project, progress: Progress = no_progress) -> None:
    """The evaluation set grows, so versions are comparable only when scored together."""
    gold = evaluation_gold(project)
    behind = project.model_versions.exclude(evaluation_digest=gold.digest(project.scheme))
    usable = [version for version in behind if not obstacle(project, version)]
    for done, version in enumerate(usable):
        progress(done, len(usable))
        try:
            fields = _assess(project, gold, version)
        except UserError:  # pruned meanwhile, or of an earlier release: it shows as not scored
            fields = {"quality": None, "evaluation_digest": ""}
        project.model_versions.filter(id=version.id).update(**fields)


def promoted_version(project: Project) -> ModelVersion | None:
    """The trained version that a manager chose over the automatic one."""
    version = version_in_use(project, runnable=True)
    return version if version and version.promoted else None


def current_model(project: Project, progress: Progress) -> Classifier:
    """The model in use. Before there is gold, the automatic one rests on the first-day model, unstored."""
    first_day = project.kind == Project.Kind.TABLE and known_labels(project.scheme)
    if first_day and not promoted_version(project) and not (gold := training_gold(project)):
        model = learner_of(project, gold, progress).model
        model.scheme = project.scheme
        return model
    return load_version(current_version(project, progress))


def current_version(project: Project, progress: Progress) -> ModelVersion:
    """The version in use. Where no worker has kept the automatic one up with the gold, it is trained now."""
    version, (gold, _) = version_in_use(project, runnable=True), training_sets_of(project)
    if version and (version.promoted or _is_up_to_date(project, version, gold)):
        return version
    _require_gold(project, gold)
    learner = learner_of(project, gold, progress)
    return store_version(project, learner.model, gold, learner.probabilities)
