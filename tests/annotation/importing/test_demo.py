from io import BytesIO

from django.contrib.auth.models import User

from annotation.importing.actions.archives.restoring import restore
from annotation.importing.actions.demo import create_demo
from annotation.models.items import ItemContent, decode_content
from annotation.models.projects import Member
from annotation.models.work import Annotation
from modelling.core.progress import no_progress
from tests.support.exporting import exported
from tests.support.team import Person, Team, run_jobs


def test_the_demo_has_work_for_every_role(team):
    assert team.a.client.post("/api/demo/").status_code == 403
    slug = team.manager.client.post("/api/demo/").json()["slug"]
    visitor = Person(Member.objects.get(project__slug=slug))
    assert visitor.project.demo
    assert not User.objects.filter(id__in=Annotation.objects.values("author"), is_active=True).exists()

    figures = visitor.get("agreement/").json()
    assert (figures["items"], figures["awaiting_decision"]) == (30, 5)
    assert figures["between"][0]["macro"]["intervals"]["f1"]
    assert visitor.get("statistics/").json()["uncounted"] == 0
    run_jobs()
    offers = visitor.post("next/", count=20).json()["items"]
    waiting = [offer["id"] for offer in offers if offer["suggestion"]]
    assert len(offers) == 12
    evaluation = visitor.project.items.filter(evaluation=True).values_list("id", flat=True)
    assert set(waiting) == {offer["id"] for offer in offers} - set(evaluation)
    assert visitor.label(waiting[0], "SPECT", "PHYS", "IDE", "RX").status_code == 201
    assert visitor.post("gold/", item=waiting[0], labels=["RX"]).status_code == 201


def test_its_tables_are_read_in_full_and_a_second_demo_gets_its_own_address(team):
    assert [team.manager.client.post("/api/demo/").json()["slug"] for _ in range(2)] == ["demo", "demo-2"]
    tables = [
        decode_content(c.json)
        for c in ItemContent.objects.filter(item__project__slug="demo").order_by("item")
    ]
    assert len(tables) == 42
    assert all(t.label and t.caption and t.header_rows and t.before and t.mentions for t in tables)
    merged = tables[3]
    assert (merged.header_rows, len(merged.spans), merged.notes) == (2, 5, ["a With decomposition."])


def test_the_demos_archive_can_be_restored(team):
    demo, copy = create_demo(team.manager.user).project, Team("copy").manager.member
    restore(copy, BytesIO(exported(demo, format="archive")), no_progress)
    assert copy.project.items.count() == demo.items.count()
