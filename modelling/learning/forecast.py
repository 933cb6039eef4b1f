"""What each policy would cost from here on."""

from modelling.learning.lots import Candidates, Proposal, Record
from modelling.learning.rules import BOUNDED, SECOND_ANNOTATOR, SURE, TWO_GROUPS, Rules


def forecast(
    unlabelled: int, candidates: Candidates, proposal: Proposal, rules: Rules, record: Record
) -> dict[str, float]:
    """Decisions by policy. Unlabelled items that are no candidates need every group under any."""
    all_groups = rules.groups * (1 + record.disputes)
    confidences = 1 - candidates.doubt[~candidates.confirmed & ~candidates.evaluation]
    confirmed = float(confidences[confidences >= SURE[SECOND_ANNOTATOR]].sum())
    return {
        TWO_GROUPS: all_groups * unlabelled,
        SECOND_ANNOTATOR: all_groups * unlabelled - (all_groups - 1) * confirmed,
        BOUNDED: all_groups * (unlabelled - len(confidences)) + proposal.decisions,
    }
