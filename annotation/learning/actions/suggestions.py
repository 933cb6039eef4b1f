"""Turning a model's probabilities into stored suggestions."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotation.common.actions.transactions import in_short_transactions
from annotation.learning.actions.model_store import load_version, promoted_version, scorer_of
from annotation.learning.queries.near_matches import near_match_gold
from annotation.learning.queries.training import contents
from annotation.learning.queries.versions import imported_answers, imported_in_use
from annotation.models.items import DECIDED_ORIGINS, Gold, Item, Origin
from annotation.models.projects import Project
from annotation.models.suggestions import CUE_WORDS, FIRST_DAY, NEAR_MATCH, Suggestion
from modelling.classifiers.base import Classifier
from modelling.classifiers.quick import Quick
from modelling.classifiers.registry import AUTOMATIC
from modelling.classifiers.starter import known_labels
from modelling.core.progress import in_chunks
from modelling.core.tables import Table
from modelling.learning.corpus import Corpus
from modelling.learning.neighbours import nearest
from modelling.learning.training_set import Ids, Labelled

NEIGHBOURS, LEAST_SIMILARITY = 3, 0.2
CELLS = 5
DOUBT_DRIFT = 0.1  # a suggestion far from the head of the queue stays while its doubt changes by less
FIELDS = ["labels", "confidence", "source", "cells", "neighbours"]


def automatic_source(project: Project, training_set: Labelled) -> str:
    if training_set or project.kind != Project.Kind.TABLE:
        return AUTOMATIC[project.kind]
    return FIRST_DAY if known_labels(project.scheme) else CUE_WORDS


class Suggester:
    def __init__(self, project: Project, corpus: Corpus, gold: Labelled) -> None:
        self.project, self.corpus, self.gold = project, corpus, gold
        self.near_matches = near_match_gold(project)
        self.promoted = promoted_version(project)
        self.promoted_source = self.promoted.source if self.promoted else ""
        imported = imported_in_use(project)
        self.imported = imported_answers(project, imported) if imported else {}
        self.imported_source = imported.source if imported else ""
        self.given = {*self.near_matches, *self.imported}  # items whose suggestion no model of ours makes

    @cached_property
    def _promoted_model(self) -> Classifier:
        assert self.promoted
        return load_version(self.promoted)

    def unseen_by_promoted(self, ids: Ids, *, explain: bool = False) -> Ids:
        """A promoted model is fixed and may be slow, so it scores an item once, and once more to explain."""
        if not self.promoted:
            return ids[:0]
        done = Suggestion.objects.filter(item__project=self.project, source=self.promoted_source)
        done = done.exclude(neighbours=[]) if explain else done
        reopened = Gold.objects.filter(item__project=self.project, item__gold=None, labels__isnull=False)
        known = reopened.exclude(origin=Origin.ACCEPTED)  # it may have learned their earlier gold
        skipped = [*done.values_list("item", flat=True), *known.values_list("item", flat=True)]
        return np.setdiff1d(ids, [*skipped, *self.given]).astype(np.int64)

    def by_promoted(self, ids: Ids, marker: Classifier | None = None) -> Iterator[Suggestion]:
        """With a `marker` they are explained: it marks the cells for a model that can't."""
        given = [self._given(item) for item in ids.tolist() if item in self.given]
        yield from self._explain(marker, given) if marker and given else given
        for part in in_chunks(self.unseen_by_promoted(ids, explain=marker is not None), 100):
            model = self._promoted_model
            found = self.plain(part, scorer_of(self.project, model)(part), self.promoted_source)
            yield from (
                self._explain(model if isinstance(model, Quick) else marker, found) if marker else found
            )

    def _given(self, item: int) -> Suggestion:
        if item not in self.near_matches:
            mask, confidence = self.imported[item]
            return Suggestion(item_id=item, labels=mask, confidence=confidence, source=self.imported_source)
        mask, similarity, other = self.near_matches[item]
        return Suggestion(
            item_id=item, labels=mask, confidence=similarity, source=NEAR_MATCH, neighbours=[other]
        )

    def plain(self, ids: Ids, probabilities: NDArray[np.float32], source: str) -> Iterator[Suggestion]:
        for item, row in zip(ids.tolist(), probabilities.tolist(), strict=True):
            if item in self.given:
                yield self._given(item)
            elif source != CUE_WORDS or max(row) > min(row):
                mask, confidence = self.project.scheme.decide(row)
                yield Suggestion(item_id=item, labels=mask, confidence=confidence, source=source)

    def explained(
        self, model: Classifier, ids: Ids, probabilities: NDArray[np.float32], source: str
    ) -> list[Suggestion]:
        return self._explain(model, self.plain(ids, probabilities, source))

    def _explain(self, model: Classifier, found: Iterable[Suggestion]) -> list[Suggestion]:
        suggestions = list(found)
        ids = np.array([suggestion.item_id for suggestion in suggestions], np.int64)
        for suggestion, item, similar in zip(
            suggestions, contents(ids.tolist()), self._similar(ids), strict=True
        ):
            if suggestion.source == NEAR_MATCH or not isinstance(item, Table):
                continue
            suggestion.neighbours = similar
            if isinstance(model, Quick):
                codes = [
                    code for code in self.project.scheme.codes(suggestion.labels) if code in model.labels
                ]
                marks = (model.evidence(item, code, max(2, CELLS // len(codes))) for code in codes)
                suggestion.cells = sorted({(row, column) for cells in marks for row, column, _ in cells})
        return suggestions

    def _similar(self, ids: Ids) -> Iterator[list[int]]:
        """The nearest gold of any origin, and the nearest that annotators may see."""
        if not len(ids):
            return
        final = self.project.items.filter(gold_origin__in=DECIDED_ORIGINS)
        visible = set(final.values_list("id", flat=True))
        rows, similarities = nearest(self.corpus.sketches(ids), self.corpus.sketches(self.gold.ids), 50)
        for near, similarity in zip(rows, similarities, strict=True):
            items = self.gold.ids[near[similarity >= LEAST_SIMILARITY]].tolist()
            yield items[:NEIGHBOURS] + [item for item in items[NEIGHBOURS:] if item in visible][:NEIGHBOURS]

    def changed(self, suggestions: Iterable[Suggestion]) -> Iterator[Suggestion]:
        """Those worth writing. What the promoted model has said stays."""
        rows = Suggestion.objects.filter(item__project=self.project).values_list("item", *FIELDS[:3])
        stored = {item: rest for item, *rest in rows}
        for new in suggestions:
            labels, confidence, source = stored.get(new.item_id, (0, 0, None))
            if source == self.promoted_source and new.item_id not in self.given:
                continue
            drifted = abs(confidence - new.confidence) > DOUBT_DRIFT * (1 - new.confidence)
            if drifted or (labels, source) != (new.labels, new.source):
                yield new


def write_suggestions(suggestions: Iterable[Suggestion]) -> None:
    def write(chunk: list[Suggestion]) -> None:
        present = set(Item.objects.filter(id__in=[s.item_id for s in chunk]).values_list("id", flat=True))
        Suggestion.objects.bulk_create(
            (suggestion for suggestion in chunk if suggestion.item_id in present),
            update_conflicts=True,
            unique_fields=["item"],
            update_fields=FIELDS,
        )

    in_short_transactions(suggestions, write, first=200)
