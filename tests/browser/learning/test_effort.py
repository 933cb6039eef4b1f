from playwright.sync_api import expect

from annotation.models.items import Item
from annotation.models.learning import Suspect
from tests.support.corpus import invented
from tests.support.team import run_jobs


def test_a_manager_bounds_the_errors_and_revokes_and_a_harmonizer_corrects_gold(team, visit):
    tables, codes = invented(200, in_jargon=0)
    gold = [[code] for code in codes[:120]]
    ids = team.add(tables, gold)
    wrong = Item.objects.filter(id__in=ids[:120], evaluation=False).first().id
    team.manager.post("gold/", item=wrong, labels=["OTHER"])
    team.manager.send("patch", "effort/", error_limit=0.3)
    run_jobs()

    page = visit(team.manager, "effort/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Bounded acceptance").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Next audit")).to_be_visible()
    run_jobs()
    page.reload()
    expect(page.get_by_text("Nothing is accepted yet")).to_be_visible()
    for item in team.a.next(team.manager.get("effort/audits/").json()[0]["waiting"]):
        team.a.label(item, codes[ids.index(item)])
        team.b.label(item, codes[ids.index(item)])
    run_jobs()
    page.reload()
    page.get_by_role("button", name="Revoke accepted gold").click()
    expect(page.get_by_text("Revoked", exact=True)).to_be_visible()
    assert not Item.objects.filter(gold_origin="accepted").exists()

    page = visit(team.harmonizer, "label-errors/")
    page.get_by_role("button", name=f"Change to {codes[ids.index(wrong)]}").click()
    expect(page.get_by_text("Nothing to look at")).to_be_visible()
    assert team.project.scheme.codes(Item.objects.get(id=wrong).gold) == gold[ids.index(wrong)]


def test_a_likely_error_says_how_sure_it_is_and_takes_any_labels(team, visit):
    item, rival = team.add(2, gold=[["RX"], ["IDE"]])
    mask = team.project.scheme.mask
    Suspect.objects.create(
        item_id=item, gold=mask(["RX"]), predicted=mask(["IDE"]), score=0.62, rival_id=rival
    )
    page = visit(team.harmonizer, "label-errors/")
    expect(page.get_by_text("62% likely to be wrong")).to_be_visible()
    page.get_by_text("Change to other labels").click()
    page.get_by_role("button", name="Set gold").click()
    expect(page.get_by_role("alert")).to_contain_text("at least one label")
    for code in ("SPECT", "PHYS"):
        page.get_by_label(code, exact=True).check()
    page.get_by_role("button", name="Set gold").click()
    expect(page.get_by_text("Nothing to look at")).to_be_visible()
    assert Item.objects.get(id=item).gold == mask(["SPECT", "PHYS"])
