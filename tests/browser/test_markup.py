"""Users' markup stays text on every page."""

from xml.sax.saxutils import escape

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models.projects import Role
from tests.site.routes import project_reads, values_of
from tests.support.documents.patents import RULE, tables, tgroup, us_patent
from tests.support.team import run_jobs

MARKUP = "\"'></script><x-injected>"


def test_markup_stays_text(team, visit):
    text = escape(MARKUP)
    body = "".join(
        f"<heading>{text}</heading><p>Table {n} {text}</p>"
        + tables(
            tgroup("99 99", f"{text}|{n}", RULE, f"={text}", head=[f"=TABLE {n}", f"={text}", RULE]),
            id=f"T{n}",
        )
        for n in range(1, 5)
    )
    patent = us_patent(body).replace(b"Invented", text.encode())
    files = [SimpleUploadedFile("<x-injected>.xml", data) for data in (patent, b"<cut")]
    team.manager.client.post(f"/api{team.manager.root}imports/", {"files": files, "batch": MARKUP})
    run_jobs()
    changes = [
        team.manager.send("patch", "settings/", name=MARKUP),
        team.manager.send("patch", f"groups/{team.a.member.group_id}/", name=MARKUP),
        team.manager.send("patch", "scheme/labels/0/", name=MARKUP, guideline=MARKUP),
        team.manager.send("patch", "scheme/", guideline=MARKUP),
        team.manager.post("releases/", name=MARKUP),
    ]
    run_jobs()
    for item in team.a.next(2):
        changes += [team.a.label(item, "SPECT", comment=MARKUP), team.b.label(item, "RX", comment=MARKUP)]
    changes.append(team.harmonizer.post("gold/", item=item, labels=["SPECT"], reason=MARKUP))
    assert not [response.json() for response in changes if response.status_code >= 300]
    run_jobs()

    values = values_of(team.project)
    pages = [route.url(values) for route in project_reads() if not route.pattern.startswith("api/")]
    team.join(team.manager.user.username, Role.ANNOTATOR, "B")
    page, shown = visit(team.manager), 0
    for url in pages:
        page.goto(url, wait_until="networkidle")
        assert page.locator("x-injected").count() == 0, url
        shown += MARKUP in page.locator("main").inner_text()
    assert shown >= 8
