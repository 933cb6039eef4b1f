"""Steps that the tests of the labelling and harmonization pages share."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from annotation.models.work import Assignment

RUN_AXE = """async () => {
  const closed = [...document.querySelectorAll("dialog:not([open])")];
  for (const dialog of closed) Object.assign(dialog, { open: true }).style.position = "static";
  const { violations } = await axe.run({ resultTypes: ["violations"], reporter: "no-passes" });
  for (const dialog of closed) Object.assign(dialog, { open: false }).style.position = "";
  return violations.filter((v) => /serious|critical/.test(v.impact)).map((v) => [v.id, v.nodes[0].target]);
}"""


def expect_item(page, item):
    expect(page.locator("[data-current-item]")).to_have_attribute("data-current-item", str(item))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def ticked(page):
    return page.locator(".picker :checked").evaluate_all("boxes => boxes.map(box => box.value)")


def expect_saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


def answers_of(person):
    assignments = Assignment.objects.filter(annotator=person.user, state="answered")
    return {
        assignment.item_id: person.project.scheme.codes(assignment.labels or 0) for assignment in assignments
    }


def serious_violations(page):
    """What is in dialogs is looked at too, laid out below the page."""
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(RUN_AXE)


INSIDE = {"Members": "Settings", "Batches": "Settings", "Audit log": "Settings", "Statistics": "Agreement"}


def follow(page, name):
    """Opens a page from the sidebar, through the entry that it shares if it has none of its own."""
    if name in INSIDE:
        follow(page, INSIDE[name])
    within = page.get_by_role("navigation", name="Related pages" if name in INSIDE else "Project")
    within.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()
