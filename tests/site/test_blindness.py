"""What a member of a group can read must not depend on the labels that are hidden from them."""

import io
import re
import zipfile

import pytest

from annotation.models.projects import Role
from tests.site.routes import furnished, project_reads, values_of


def everything_seen(person, items, within=""):
    """Each page and API read with that in its route, for each of these items."""
    routes = [route for route in project_reads() if within in route.pattern]
    seen, values = {}, values_of(person.project)
    for item in items:
        place = dict.fromkeys(["item", "item_id"], item.id)
        place |= dict.fromkeys(["document", "document_id"], item.document_id)
        for url in (url for route in routes for url in route.urls(values | place)):
            if url not in seen:
                seen[url] = _steady(person.client.get(url).getvalue())
    return seen


def _steady(body):
    """Without what differs each time."""
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            return [archive.read(name) for name in archive.namelist() if "docProps" not in name]
    return re.sub(
        rb'name="csrfmiddlewaretoken" value="\w+"|(\d+|a)(\xc2\xa0| )(second|minute)s?( ago)?|\bnow\b'
        rb'|data-seen="\d{4}-[^"]+"',
        b"",
        body,
    )


@pytest.mark.parametrize("role", [Role.ANNOTATOR, Role.HARMONIZER, Role.MANAGER])
@pytest.mark.parametrize(("own", "other"), ["AB", "BA"])
def test_hidden_labels_change_no_response(db, settings, role, own, other):
    settings.JOB_SILENCE_SECONDS = 0  # or Overview stops saying "just started" halfway
    team = furnished()
    observer, rival = team.join("observer", role, own), team.join("rival", Role.ANNOTATOR, other)
    queued, decided, correctable = team.add(3)
    for item in (queued, decided, correctable):
        rival.label(item, "PHARM", comment="potency")
    team.harmonizer.post("gold/", item=decided, labels=["PHARM"], reason="plainly potency")
    team.harmonizer.post("gold/", item=decided, verdict="return")
    observer.label(correctable, "RX")
    items = team.project.items.filter(id__in=[queued, decided, correctable])
    before, control = everything_seen(observer, items), everything_seen(team.manager, items, "/items/")

    assert rival.label(queued, "OTHER", comment="sequences").status_code == 201
    assert team.harmonizer.post("gold/", item=decided, labels=["OTHER"], reason="no").status_code == 201
    assert team.harmonizer.post("gold/", item=decided, verdict="return").status_code == 201
    assert rival.label(correctable, "RX").status_code == 201  # even that the other group agrees is hidden

    after = everything_seen(observer, items)
    assert [url for url in before if before[url] != after[url]] == []
    later = everything_seen(team.manager, items, "/items/")
    assert sum(later[url] != control[url] for url in control) > 5  # so this test can fail
