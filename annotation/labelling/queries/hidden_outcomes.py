"""How much is hidden from a member. Apart from `visibility`, so that no command waits for NumPy to load."""

from annotation.common.queries.counting import count_of
from annotation.labelling.queries.own_work import correctable_answers
from annotation.labelling.queries.visibility import revealed, sees_everything
from annotation.models.items import Status
from annotation.models.projects import Member, Role


def hides_gold(member: Member) -> bool:
    """Whether any gold may be hidden from the member, and with it whatever rests on all of it."""
    # Disputes count too, or the answer would tell which it is.
    answered = member.project.items.filter(status__in=[Status.GOLD, Status.DISPUTED])
    return not sees_everything(member) and count_of(answered.exclude(revealed(member))) > 0


def hidden_by_own_answers(member: Member) -> int:
    """How many outcomes a harmonizer or manager would see if they made their answers final."""
    project = member.project
    if not (member.group_id and member.has(Role.HARMONIZER)) or project.self_harmonization:
        return 0
    return count_of(correctable_answers(member)) if project.groups.count() > 1 else 0
