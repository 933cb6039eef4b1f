"""Label Studio's JSON export. Any control whose answers are labels of the scheme counts."""

from collections import defaultdict
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.labels.rows import Labelled, Labels, Wanted, identified, names_of, plain_name, quoted
from modelling.core.errors import UserError
from modelling.core.wording import fault_in

DIFFER = "Its annotations differ. Import one annotator's at a time, each as a group's work."


class Result(Struct):
    from_name: str = ""
    type: str = "choices"
    value: dict[str, Any] = {}

    @property
    def control(self) -> str:
        return self.from_name or self.type


class Completion(Struct):
    result: list[Result]
    completed_by: int | str | dict[str, Any] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False


class Task(Struct):
    data: dict[str, Any]
    annotations: list[Completion] = []
    completions: list[Completion] = []  # their name before version 1.0


def read_tasks(records: list[Any], wanted: Wanted, by_author: bool) -> Labels:
    """`by_author` gives a row for each annotation, since only one user's will be kept."""
    try:
        tasks = msgspec.convert(records, list[Task])
    except msgspec.ValidationError as error:
        raise UserError(f"It is not a Label Studio export as we know them: {fault_in(error)}.") from error
    for task in tasks:
        task.annotations = [done for done in task.annotations + task.completions if not done.was_cancelled]
    taken, others = controls(tasks, wanted)
    rows = []
    for number, task in enumerate(tasks, 1):
        blank = identified(number, {plain_name(name): value for name, value in task.data.items()})
        counted = [
            done for done in task.annotations if done.ground_truth and not by_author
        ] or task.annotations
        answers = [answer(blank, done, taken, wanted) for done in counted]
        rows += (answers or [blank]) if by_author else [agreed(blank, answers)]
    return Labels(rows, [f"Not taken for labels: the controls {quoted(others)}."] if others else [])


def controls(tasks: list[Task], wanted: Wanted) -> tuple[list[str], list[str]]:
    """Those that hold labels, and the others."""
    given: dict[str, list[list[str]]] = defaultdict(list)
    kinds = {}
    for result in (result for task in tasks for done in task.annotations for result in done.result):
        given[result.control].append(wanted.vocabulary.codes(result.value))
        kinds[result.control] = result.type
    if wanted.column:
        taken = [name for name in given if plain_name(name) == plain_name(wanted.column)]
    else:
        taken = [name for name, codes in given.items() if wanted.vocabulary.are_mostly_labels(codes)]
        taken = taken or [name for name in given if kinds[name] == "choices" and len(given) == 1]
    if given and not taken:
        described = quoted(f"{name} ({kind.title()})" for name, kind in kinds.items())
        lacking = f"is called {quoted([wanted.column])}" if wanted.column else "holds labels of this scheme"
        raise UserError(f"None of its controls {lacking}: it has {described}.")
    return taken, [name for name in given if name not in taken]


def answer(blank: Labelled, done: Completion, taken: list[str], wanted: Wanted) -> Labelled:
    found = replace(blank, authors=names_of(done.completed_by), labels=[])
    strays = []
    for result in done.result:
        codes = wanted.vocabulary.codes(result.value)
        if result.control in taken:
            found.labels += codes
        elif wanted.vocabulary.are_labels(codes) and not wanted.column:
            strays.append(result.control)
    if strays:
        found.problem = f"The control {quoted(strays)} holds labels too: name the control to take."
    elif not found.labels and (others := [r.control for r in done.result if r.control not in taken]):
        found.problem = f"It is answered only in {quoted(others)}, which gives no label."
    return found


def agreed(blank: Labelled, answers: list[Labelled]) -> Labelled:
    given = [found for found in answers if found.labels or found.problem]  # not those with nothing ticked
    if len({frozenset(found.labels) for found in given}) > 1:
        return replace(blank, problem=DIFFER)
    return next((found for found in given if found.problem), given[0] if given else blank)
