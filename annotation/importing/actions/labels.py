"""Taking in labels that were made elsewhere, as gold or as one group's work. Nothing is overwritten."""

from collections import defaultdict
from collections.abc import Iterable
from typing import IO

from django.core.files import File
from msgspec import Struct

from annotation.common.actions.events import COUNT, CountingEntry
from annotation.common.actions.jobs import start_job
from annotation.common.actions.scheme_lock import hold_scheme
from annotation.common.actions.transactions import in_short_transactions
from annotation.common.actions.uploads import store_uploads
from annotation.common.errors import ForbiddenError
from annotation.formats.labels.rows import Labelled, Vocabulary, Wanted
from annotation.importing.queries.matching import Finder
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
    annotator: str = ""  # only this user's: their id or e-mail address
    column: str = ""  # the column or control to take, where several hold labels


class Problem(Struct):
    row: int
    reason: str
    sheet: str = ""  # in a workbook of several

    def __str__(self) -> str:
        return f"{f'Sheet {self.sheet}, row' if self.sheet else 'Row'} {self.row}: {self.reason}"


class Report(Struct):
    added: int = 0
    unchanged: int = 0
    blank: int = 0
    problems: list[Problem] = []
    notes: list[str] = []  # what else the file holds, and was not taken

    def refuse(self, rows: Iterable[Labelled], reason: str) -> None:
        self.problems += [Problem(row.row, reason, row.sheet) for row in rows]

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
    from annotation.formats.labels.reading import read_labels

    scheme, group = actor.project.scheme, _target(actor, options)
    labels = read_labels(
        file, name, Wanted(Vocabulary(scheme), options.group, options.column), options.annotator
    )
    report = Report(notes=labels.notes)
    wanted = _by_item(Finder(actor.project), labels.rows, report)
    role = f"the work of group {group.name}" if group else "gold"
    entry = CountingEntry.begin(actor, f"Imported labels from {name} as {role}: {COUNT}.", actor.project.kind)

    def write(chunk: list[tuple[int, list[Labelled]]]) -> None:
        hold_scheme(actor.project)
        before = report.added
        items = {item.id: item for item in lock_items(dict(chunk))}
        by_gold: defaultdict[int | None, list[Item]] = defaultdict(list)
        for item_id, rows in chunk:
            if (given := _agreed(scheme, rows, bool(group), report)) is None:
                continue
            try:
                item = items.get(item_id)
                if item is None:
                    raise UserError("Its item changed during the import: import the file again.")
                if group:
                    added = _answer(actor, item, group, given)
                elif added := _lacks_gold(scheme, item, given[0]):
                    by_gold[given[0]].append(item)
                report.added += added
                report.unchanged += len(rows) - added
            except UserError as error:
                report.refuse(rows, str(error))
        for mask, lacking in by_gold.items():
            gold = Gold(labels=mask, origin=Origin.IMPORTED, scheme_version=actor.project.scheme.version)
            gold.author_id, gold.reason = actor.user_id, f"From {name}"
            record_outcomes(actor.project, lacking, gold)
        entry.add(report.added - before)

    in_short_transactions(reporting(sorted(wanted.items()), len(wanted), progress), write, first=10)
    report.problems.sort(key=lambda problem: (problem.sheet, problem.row))
    return report


def _target(actor: Member, options: Options) -> Group | None:
    if actor.group_id:
        raise ForbiddenError(
            "A member of a group can't import labels: the report would tell them of others' work."
        )
    return find_group(actor.project, options.group) if options.group else None


def _by_item(finder: Finder, rows: list[Labelled], report: Report) -> dict[int, list[Labelled]]:
    found = defaultdict(list)
    for row in rows:
        if not (row.labels or row.cannot_label or row.problem):
            report.blank += 1
            continue
        try:
            found[finder.find(row)].append(row)
        except UserError as error:
            report.refuse([row], row.problem or str(error))
    return found


def _agreed(scheme: Scheme, rows: list[Labelled], for_group: bool, report: Report) -> Given | None:
    """What an item's rows say. If one can't be used, the others may be half its labels, so none is."""
    answers, usable = set(), []
    for row in rows:
        try:
            answers.add(_given(scheme, row, for_group))
            usable.append(row)
        except UserError as error:
            report.refuse([row], str(error))
    if len(answers) == 1 and len(usable) == len(rows):
        return answers.pop()
    listed = ", ".join(f"{row.row} of {row.sheet}" if row.sheet else str(row.row) for row in rows[:10])
    report.refuse(usable, f"Rows {listed} give different labels to the same or identical content.")
    return None


def _given(scheme: Scheme, row: Labelled, for_group: bool) -> Given:
    if row.problem:
        raise UserError(row.problem)
    if not row.cannot_label:
        return scheme.mask(row.labels), ""
    if not (for_group and row.cannot_label in CannotLabel.values):
        raise UserError(f"“Cannot label: {row.cannot_label}” is not an answer that can be imported here.")
    return None, row.cannot_label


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
