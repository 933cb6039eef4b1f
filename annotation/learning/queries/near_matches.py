from annotation.models.alignments import TableMatch
from annotation.models.items import SCORED_ORIGINS, Status
from annotation.models.projects import Project


def near_match_gold(project: Project) -> dict[int, tuple[int, float, int]]:
    """For each open item that nearly matches one with gold: that gold, their similarity and that item.

    The evaluation set neither gives nor takes.
    """
    found: dict[int, tuple[int, float, int]] = {}
    matches = TableMatch.objects.filter(
        comparison__a__project=project, a__evaluation=False, b__evaluation=False
    )
    for own, other in (("a", "b"), ("b", "a")):
        wanted = matches.filter(
            **{f"{own}__status": Status.OPEN, f"{other}__gold_origin__in": SCORED_ORIGINS}
        )
        for item, twin_of, *offer in wanted.values_list(
            own, f"{own}__twin_of", f"{other}__gold", "similarity", other
        ):
            gold, similarity, source = offer
            if (labels := project.scheme.current(gold)) and similarity > found.get(
                twin_of or item, (0, 0, 0)
            )[1]:
                found[twin_of or item] = labels, similarity, source
    return found
