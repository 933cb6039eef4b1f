"""A project with an item in every state, for the tests of exports."""

import json
from io import BytesIO

from annotation.exporting.actions.exports import write_export
from annotation.exporting.queries.exports import Export
from annotation.models.projects import Member
from annotation.models.suggestions import Suggestion
from modelling.core.progress import no_progress
from tests.support.team import table


def worked_on(team):
    """The items' ids by what became of them."""
    (imported,) = team.add(1, gold=[["SPECT", "PHYS"]])
    agreed, harmonized, disputed, excluded, half, fresh = team.add(6)
    (twin,) = team.add([table(1)])
    for item in (agreed, harmonized, disputed, half):
        team.a.label(item, "RX")
    for item, label in ((agreed, "RX"), (harmonized, "IDE"), (disputed, "PHARM"), (excluded, "OTHER")):
        team.b.label(item, label)
    team.a.label(excluded, cannot_label="garbled")
    team.harmonizer.post("gold/", item=harmonized, labels=["IDE"])
    team.harmonizer.post("gold/", item=excluded, verdict="exclude", reason="Unreadable")
    labels = team.project.scheme.mask(["PHARM"])
    Suggestion.objects.create(
        item_id=fresh, labels=labels, confidence=0.75, source="quick", neighbours=[agreed]
    )
    names = ["imported", "agreed", "harmonized", "disputed", "excluded", "half", "fresh", "twin"]
    return dict(
        zip(names, (imported, agreed, harmonized, disputed, excluded, half, fresh, twin), strict=True)
    )


def exported(project, **choices):
    out = BytesIO()
    write_export(Member.operator(project), Export(**choices), out, no_progress)
    return out.getvalue()


def lines_of(data):
    return {line["id"]: line for line in map(json.loads, data.splitlines())}
