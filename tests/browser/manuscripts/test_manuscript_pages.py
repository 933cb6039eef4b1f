import pytest
from playwright.sync_api import expect

from annotation.models.projects import Role
from annotation.models.work import Annotation
from tests.annotation.reports.test_comparisons import add_family, add_look_alikes
from tests.browser.workbench import serious_violations
from tests.support.documents.manuscripts import JATS, upload, word_file
from tests.support.team import Team, run_jobs


class TestParagraphs:
    @pytest.fixture
    def team(self, transactional_db):
        return Team(kind="paragraph")

    def test_upload_review_and_read(self, team, visit):
        page = visit(team.manager, "manuscripts/")
        files = {"m.docx": word_file(), "p.xml": JATS}
        page.set_input_files(
            "[type=file]", [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()]
        )
        page.get_by_role("button", name="Import").click()
        page.wait_for_selector("[data-job]")
        run_jobs()
        expect(page.get_by_role("cell", name="p.xml")).to_be_visible()
        page.get_by_role("link", name="Review matches").click()
        expect(page.locator(".match:focus .after mark").last).to_contain_text("outlook")
        page.keyboard.press("y")
        expect(page.get_by_role("button", name="Right")).to_have_attribute("aria-pressed", "true")
        page.get_by_text("Thresholds, and").click()
        assert not serious_violations(page)
        page.locator(".match a").click()
        expect(page.locator(".line:target a")).to_have_text("heading aligned")
        assert not serious_violations(page)

    def test_a_match_that_was_settled_meanwhile_says_so(self, team, visit):
        upload(team.manager, {"m.docx": word_file(), "p.xml": JATS})
        page = visit(team.harmonizer, "alignments/")
        item = int(page.locator(".match").get_attribute("data-item"))
        team.manager.post("gold/", item=item, labels=["body"])
        page.get_by_role("button", name="Right").click()
        expect(page.get_by_role("alert")).to_contain_text(
            "Not saved. This paragraph has the harmonized gold “body”"
        )
        expect(page.get_by_role("button", name="Right")).to_have_attribute("aria-pressed", "false")
        page.get_by_role("link", name="All").click()
        expect(page.locator(".settled")).to_contain_text("harmonized gold")

    def test_an_archived_project_takes_no_verdict(self, team, visit):
        upload(team.manager, {"m.docx": word_file(), "p.xml": JATS})
        team.configure(archived=True)
        page = visit(team.harmonizer, "alignments/")
        expect(page.locator(".match button:disabled")).to_have_text(["Right", "Wrong"])

    def test_a_threshold_that_a_colleague_has_set_is_not_replaced_unseen(self, team, visit):
        upload(team.manager, {"m.docx": word_file(), "p.xml": JATS})
        page = visit(team.manager, "alignments/?show=all")
        team.manager.post("alignments/thresholds/", role="body", value=0.93)
        page.get_by_label("Threshold for body", exact=True).fill("0.71")
        page.get_by_role("button", name="Set the threshold for body").click()
        expect(page.locator(".stale")).to_contain_text("The threshold for body is now 0.93.")
        page.get_by_role("button", name="Set the threshold for body").click()
        expect(page.locator("#outcome")).to_have_text("Done")
        assert team.project.thresholds.get().value == 0.71

    def test_send_the_tables_to_another_project(self, team, visit):
        tables = Team("tables")
        tables.join(team.manager.user.username, Role.MANAGER)
        upload(team.manager, {"m.docx": word_file()})
        page = visit(team.manager, f"manuscripts/{team.project.documents.get().id}/")
        assert not serious_violations(page)
        page.get_by_role("button", name="Import tables").click()
        page.wait_for_url("**/projects/tables/import/")
        run_jobs()
        assert tables.project.items.count() == 1

    def test_label_a_paragraph_by_key(self, team, visit):
        upload(team.manager, {"m.docx": word_file(), "p.xml": JATS})
        page = visit(team.a, "label/")
        item = page.locator("[data-current-item]").get_attribute("data-current-item")
        with page.expect_response("**/annotations/"):
            for key in ("6", "0", "Enter"):
                page.keyboard.press(key)
        assert Annotation.objects.get(assignment__item=item).labels == team.project.scheme.mask(["other"])


def test_compare_two_patents(team, visit):
    add_family(team)
    page = visit(team.manager, "compare/")
    page.get_by_label("First document").fill("US1A1")
    page.get_by_label("Second document").fill("US2B2")
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-job]")
    run_jobs()
    page.get_by_role("link", name="US1A1 and US2B2").click()
    expect(page.locator(".after mark")).to_have_text(["<b>", "27"])
    assert not serious_violations(page)


def test_a_changed_caption_and_missing_images_are_shown(team, visit):
    add_look_alikes(team)
    page = visit(team.manager, "compare/")
    page.get_by_role("link", name="US1A1 and US2B2").click()
    expect(page.locator(".after mark")).to_have_text(["25", "2"])
    expect(page.get_by_role("row", name="TABLE 4")).to_contain_text("Images are missing")
