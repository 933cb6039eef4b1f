from playwright.sync_api import expect

from annotation.models.items import Item
from annotation.models.projects import Member
from annotation.models.suggestions import Suggestion
from annotation.models.work import Annotation, Assignment
from modelling.core.paragraphs import Neighbour, Paragraph
from tests.browser.workbench import answers_of, expect_item, expect_saved, press, ticked
from tests.support.steps import withdraw
from tests.support.team import Team


def test_an_annotators_day_by_keyboard(team, visit):
    items = team.add(7)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    expect(page.get_by_text("Plain order: no model yet")).to_be_visible()
    press(page, "Enter")
    expect(page.locator("#message")).to_contain_text("Choose at least one label")
    press(page, "1", "2", "3", "3", "6", "8")
    assert ticked(page) == ["SPECT", "PHYS", "OTHER"]
    press(page, "Enter")
    expect_item(page, items[1])
    assert ticked(page) == []

    press(page, "4", "f")
    page.keyboard.type("1 of 2 <b>yields</b> is missing")
    press(page, "Enter", "Enter", "c", "2", "s", "5")
    expect_item(page, items[4])
    press(page, "Backspace", "Backspace", "Backspace")
    expect_item(page, items[1])
    assert ticked(page) == ["RX"]
    press(page, "3", "Enter")
    expect_item(page, items[4])
    assert ticked(page) == ["PHARM"]
    for item in items[5:]:
        press(page, "Enter")
        expect_item(page, item)
        press(page, "7")
    press(page, "Enter")

    page.get_by_role("button", name="Take back what I skipped").click()
    expect_item(page, items[3])
    press(page, "8", "Enter")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    expect(page.locator("#own-progress")).to_have_text("You: 7 today, 7 in all")
    expected = [
        ["SPECT", "PHYS", "OTHER"],
        ["IDE", "RX"],
        [],
        ["OTHER"],
        ["PHARM"],
        ["PROPERTY"],
        ["PROPERTY"],
    ]
    assert answers_of(team.a) == dict(zip(items, expected, strict=True))
    assert Assignment.objects.get(cannot_label="garbled").item_id == items[2]
    assert not Annotation.objects.filter(seconds=None).exists()

    press(page, "h")
    page.get_by_role("row").filter(has_text="1 of 2 <b>yields</b> is missing").get_by_text("Correct").click()
    expect_item(page, items[1])
    press(page, "4", "Enter")
    expect_saved(page)
    assert answers_of(team.a)[items[1]] == ["IDE"]


def test_a_suggestion_is_explained_but_never_ticked_and_only_the_assisted_see_it(team, visit):
    gold, item = team.add(2, gold=[["RX"]])
    Item.objects.update(evaluation=False)
    Assignment.objects.update(unassisted=False)
    Suggestion.objects.create(
        item_id=item, labels=0b1000, confidence=0.83, source="quick", cells=[[0, 1]], neighbours=[gold]
    )
    page = visit(team.b, "label/")
    expect(page.get_by_role("group", name="Suggestion")).to_contain_text("RX 83% confident")
    expect(page.locator("[data-current-item] .driving")).to_have_text("Yield (%)")
    assert ticked(page) == []
    page.locator("#context").get_by_role("button", name="RX TABLE 1 DOC0").click()
    expect(page.locator("#preview table")).to_contain_text("Yield (%)")
    press(page, "Escape", " ", "g")
    assert ticked(page) == ["RX"]
    expect(page.locator("#guide [data-label=RX]").get_by_role("button")).to_contain_text("DOC0")

    page = visit(team.a, "label/")
    expect(page.locator("#context")).to_contain_text("Nothing more is known")
    press(page, " ")
    assert ticked(page) == []
    expect(page.locator(".driving")).to_have_count(0)


def test_a_mouse_click_does_not_capture_enter(team, visit):
    items = team.add(3)
    page = visit(team.a, "label/")
    expect_item(page, items[0])
    page.get_by_role("button", name="Skip").click()
    page.get_by_role("checkbox", name="RX").click()
    page.get_by_role("button", name="Context").click()
    press(page, "Enter")
    expect_item(page, items[2])
    expect_saved(page)
    assert answers_of(team.a) == {items[1]: ["RX"]}


def test_work_held_by_a_colleague_is_not_called_done(team, visit):
    team.add(2)
    team.join("colleague", group="A").next(2)
    page = visit(team.a, "label/")
    expect(page.locator("#vacancy")).to_contain_text("Colleagues in your group hold 2 tables")
    expect(page.get_by_text("All done")).to_have_count(0)


def test_a_trainee_is_sent_to_training(team):
    Member.objects.filter(user=team.a.user).update(trainee=True)
    assert team.a.page("label/").url == "/projects/patents/training/"


def test_a_changed_scheme_is_shown_and_used(team, visit):
    items = team.add(7)
    page = visit(team.a)
    page.route("**/scheme/", lambda route: route.abort())  # so only the answer's exchange tells of the change
    with page.expect_response("**/guidelines/"):
        page.goto(f"{team.a.root}label/")
    expect_item(page, items[0])
    assert team.manager.send("patch", "scheme/labels/3/", code="SYNTH").status_code == 200
    press(page, "4", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("SYNTH")
    press(page, "4", "Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Escape", "4")
    assert ticked(page) == ["SYNTH"]
    assert list(answers_of(team.a)) == items[:1]


def test_a_change_is_shown_while_a_table_is_being_read(team, visit):
    items = team.add(7)
    team.a.label(items[0], "RX")
    team.b.label(items[0], "PHYS")
    annotator, harmonizer = visit(team.a, "label/"), visit(team.harmonizer, "harmonize/")
    expect_item(annotator, items[1])
    expect_item(harmonizer, items[0])
    assert team.manager.post("scheme/labels/", code="TOX", hotkey="9").status_code == 201
    for page, item in ((annotator, items[1]), (harmonizer, items[0])):
        expect(page.get_by_role("dialog")).to_contain_text("Added TOX.")
        press(page, "Escape")
        expect(page.get_by_role("checkbox", name="TOX")).to_be_visible()
        expect_item(page, item)
        press(page, "9")
        assert ticked(page) == ["TOX"]
        expect(page.locator("#label-keys")).to_contain_text("9")


def test_a_paragraph_stands_among_its_neighbours(visit):
    team = Team("papers", kind="paragraph")
    before = [Neighbour(text="Second", words=1), Neighbour(text="First", words=1)]
    [item] = team.add([Paragraph(id="p3", text="Third", index=2, count=3, before=before)])
    page = visit(team.a, "label/")
    expect(page.locator("[data-current-item] .page p")).to_have_text(["First", "Second", "Third"])
    press(page, "1", "7", "Enter")
    expect_saved(page)
    assert answers_of(team.a) == {item: [team.project.scheme.active[6].code]}


def test_a_withdrawal_is_not_called_a_skip(team, visit):
    [item] = team.add(1)
    team.a.label(item, "RX")
    withdraw(team, team.a)
    page = visit(team.a, "label/")
    expect(page.get_by_role("heading", name="The rest is for colleagues")).to_be_visible()
    expect(page.get_by_role("button", name="Take back")).to_have_count(0)
    notice = visit(team.manager).get_by_text("Nobody in group A can label")
    expect(notice).to_contain_text("each member has had their answer withdrawn.")
