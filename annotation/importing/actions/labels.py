"""Taking in labels that were made elsewhere, as gold or as one group's work. Nothing is overwritten."""

import re
from collections import defaultdict
from typing import IO

from django.core.files import File
from msgspec import Struct

from annotation.common.actions.events import log
from annotation.common.actions.jobs import start_job
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.actions.uploads import store_uploads
from annotation.common.errors import ForbiddenError
from annotation.labelling.actions.annotations import count_answer
from annotation.labelling.actions.outcomes import lock_items, record_outcomes
from annotation.managing.actions.members import find_group
from annotation.models.items import SCORED_ORIGINS, Gold, Item, Origin, Status
from annotation.models.jobs import Job, Queue
from annotation.models.projects import Group, Member
from annotation.models.work import Annotation, Assignment, CannotLabel
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting
from modelling.core.scheme import Scheme

Given = tuple[int | None, str]  # a mask, or why it can't be labelled


class Options(Struct, kw_only=True):
    group: str = ""  # whose work the labels are; without one they are gold
    annotator: str = ""  # of a Label Studio export, only this user's: their id or e-mail address


class Problem(Struct, order=True):
    row: int
    reason: str


class Report(Struct):
    added: int = 0
    unchanged: int = 0
    blank: int = 0
    problems: list[Problem] = []

    def __str__(self) -> str:
        return (
            f"{self.added:,} added, {self.unchanged:,} already there, {self.blank:,} without labels,"
            f" {len(self.problems):,} left out"
        )


def start_labels(actor: Member, file: File, options: Options) -> Job:
    _target(actor, options)
    arguments = {"uploads": store_uploads(actor.project, [file]), "options": options}
    return start_job(actor, "labels", Queue.FILES, str(file.name), arguments)


def import_labels(actor: Member, file: IO[bytes], name: str, options: Options, progress: Progress) -> Report:
    # The readers are for the worker and the command; the web process has no need of them.
    from annotation.formats.labels import read_labels
    from annotation.importing.queries.matching import Finder

    group, report = _target(actor, options), Report()
    rows = read_labels(file, name, group=options.group, annotator=options.annotator)
    finder = Finder(actor.project)
    wanted: defaultdict[int, dict[int, Given]] = defaultdict(dict)  # by item, then by row
    for row in rows:
        try:
            if row.problem:
                raise UserError(row.problem)
            if not (row.labels or row.cannot_label):
                report.blank += 1
                continue
            if row.cannot_label and not (group and row.cannot_label in CannotLabel.values):
                raise UserError(
                    f"“Cannot label: {row.cannot_label}” is not an answer that can be imported here."
                )
            mask = None if row.cannot_label else _mask(actor.project.scheme, row.labels)
            wanted[finder.find(row)][row.row] = mask, row.cannot_label
        except UserError as error:
            report.problems.append(Problem(row.row, str(error)))

    def write(chunk: list[tuple[int, dict[int, Given]]]) -> None:
        items = {item.id: item for item in lock_items(dict(chunk))}
        by_gold: defaultdict[int | None, list[Item]] = defaultdict(list)
        for item_id, by_row in chunk:
            try:
                given, *others = set(by_row.values())
                if others:
                    listed = ", ".join(map(str, list(by_row)[:10]))
                    raise UserError(f"Rows {listed} give different labels to the same or identical content.")
                item = items.get(item_id)
                if item is None:
                    raise UserError("Its item changed during the import: import the file again.")
                if group:
                    added = _answer(actor, item, group, given)
                elif added := _lacks_gold(actor.project.scheme, item, given[0]):
                    by_gold[given[0]].append(item)
                report.added += added
                report.unchanged += len(by_row) - added
            except UserError as error:
                report.problems += [Problem(number, str(error)) for number in by_row]
        for mask, lacking in by_gold.items():
            gold = Gold(labels=mask, origin=Origin.IMPORTED, scheme_version=actor.project.scheme.version)
            gold.author_id, gold.reason = actor.user_id, f"From {name}"
            record_outcomes(actor.project, lacking, gold)

    in_short_transactions(reporting(sorted(wanted.items()), len(wanted), progress), write, first=10)
    report.problems.sort()
    log(
        actor, f"Imported labels from {name} as " + (f"the work of group {group.name}." if group else "gold.")
    )
    return report


def _target(actor: Member, options: Options) -> Group | None:
    if actor.group_id:
        raise ForbiddenError(
            "A member of a group can't import labels: the report would tell them of others' work."
        )
    return find_group(actor.project, options.group) if options.group else None


def _mask(scheme: Scheme, given: list[str]) -> int:
    """People write a label's name as well as its code, and part codes by spaces or plus signs."""
    known = {text.casefold(): label.code for label in scheme.active for text in (label.name, label.code)}
    parts = (
        [known[text.casefold()]] if text.casefold() in known else re.split(r"[\s+/|]+", text)
        for text in given
    )
    return scheme.mask(known.get(code.casefold(), code) for codes in parts for code in codes if code)


def _lacks_gold(scheme: Scheme, item: Item, mask: int | None) -> bool:
    if item.status == Status.EXCLUDED:
        raise UserError("A harmonizer has excluded it.")
    if item.gold_origin in SCORED_ORIGINS and scheme.current(item.gold or 0) != mask:
        raise UserError(f"It has other gold, {' '.join(scheme.codes(item.gold or 0))}, which stays.")
    return item.gold_origin not in SCORED_ORIGINS


def _answer(actor: Member, item: Item, group: Group, given: Given) -> bool:
    scheme, assignments = actor.project.scheme, list(item.assignments.all())
    own = next((a for a in assignments if a.group_id == group.id), None)
    if own and own.state == Assignment.State.ANSWERED:
        if (scheme.current(own.labels or 0) or None, own.cannot_label) == given:
            return False
        raise UserError(f"Group {group.name} has given another answer, which stays.")
    if own is None or own.state == Assignment.State.DROPPED:
        raise UserError(f"It is not in the queue of group {group.name}.")
    labels, cannot_label = given
    answer = Annotation.objects.create(
        assignment=own, labels=labels, cannot_label=cannot_label, scheme_version=scheme.version
    )
    count_answer(actor.project, item, assignments, answer)
    return True
