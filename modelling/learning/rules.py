"""How a project spends its experts."""

from dataclasses import dataclass

TWO_GROUPS, SECOND_ANNOTATOR, BOUNDED = POLICIES = "two-groups", "second-annotator", "bounded"
# From what confidence the model seconds an answer. Under bounded acceptance an audit checks the outcome.
SURE = {SECOND_ANNOTATOR: 0.8, BOUNDED: 0.0}


@dataclass(frozen=True, kw_only=True)
class Rules:
    strategy: str = "coverage"
    policy: str = TWO_GROUPS
    error_limit: float = 0.03
    confidence: float = 0.95
    groups: int = 2
    fixed_evaluation_set: bool = False  # audits may not stand in for its items

    @property
    def one_expert_may_do(self) -> bool:
        return self.policy in SURE and self.groups > 1


def confirms(policy: str, answer: int, predicted: int, confidence: float) -> bool:
    """Whether the model seconds an unassisted expert's answer, so that no other expert is asked."""
    return policy in SURE and answer == predicted and confidence >= SURE[policy]
