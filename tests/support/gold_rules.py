"""What must be true of every item, whatever has happened to it."""

from annotation.labelling.actions.outcomes import MIRRORED, NO_LONGER_VALID
from annotation.models.work import Assignment

UNANSWERED = set(Assignment.UNANSWERED)


def check_record(item):
    """The item repeats its history, its twins the item, and each assignment its answer or batch."""
    last = max(item.history.all(), key=lambda row: row.id, default=None)
    assert (item.gold, item.gold_origin) == ((last.labels, last.origin) if last else (None, ""))
    assert (item.status == "gold") == (item.gold is not None)
    assert not (item.evaluation and item.gold_origin in ("confirmed", "accepted"))
    for twin in item.twins.all():
        assert all(getattr(twin, name) == getattr(item, name) for name in MIRRORED)
    batches = [each.document.batch for each in (item, *item.twins.all())]
    foremost = min((batch.paused, -batch.priority) for batch in batches)
    authors = []
    for assignment in item.assignments.all():
        counted = sorted((a for a in assignment.annotations.all() if not a.refusal), key=lambda a: a.id)
        authors += {a.author_id for a in counted} - {None}
        if assignment.state == "answered":
            assert (assignment.labels, assignment.annotator_id) == (counted[-1].labels, counted[-1].author_id)
        elif assignment.state in UNANSWERED:
            assert (assignment.paused, -assignment.priority) == foremost
            assert assignment.unassisted or not item.evaluation
    assert len(authors) == len(set(authors))


def check_outcome(scheme, item, groups):
    states = {assignment.state for assignment in item.assignments.all()}
    answers = {
        scheme.current(assignment.labels or 0)
        for assignment in item.assignments.all()
        if assignment.state == "answered"
    }
    assert item.gold is None or scheme.allows(item.gold)
    if item.status == "open":
        assert states & UNANSWERED
        assert "dropped" not in states
        assert len(item.assignments.all()) == groups
    elif item.gold_origin in ("agreed", "confirmed"):
        assert states <= {"answered"} or item.gold_origin == "confirmed"
        assert answers == {scheme.current(item.gold)}
    elif item.status == "disputed" and not item.history.filter(reason=NO_LONGER_VALID).exists():
        assert states == {"answered"}
        assert len(answers) > 1 or not scheme.allows(*answers)
    if item.status in ("held", "excluded") or item.gold_origin in ("imported", "confirmed"):
        assert not states & UNANSWERED


def check_terms(item):
    """Worked out here a second time, from the rules as the manual gives them."""
    assignments = item.assignments.all()
    waiting = [assignment for assignment in assignments if assignment.state in UNANSWERED]
    standing = [
        c for c in item.candidacies.all() if c.acceptance.state in ("freezing", "auditing", "certified")
    ]
    audit = any(c.position < c.acceptance.drawn for c in standing)
    if item.status != "open" and not (audit and item.gold_origin in ("accepted", "confirmed")):
        assert not waiting
    for assignment in waiting:
        assert assignment.unassisted == (item.evaluation or bool(standing))
        assert (assignment.lane == Assignment.Lane.AUDIT) == audit
        printed = assignment.lane == Assignment.Lane.PRINTED
        assert standing or printed == (item.document.batch.order == "printed")
        assert assignment.awaited == (any(a.state == "answered" for a in assignments) and not printed)
