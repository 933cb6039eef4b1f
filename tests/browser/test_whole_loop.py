"""From an empty install to an export, in the browser, against a real server and real workers."""

import io
import json
import re
import zipfile
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from tests.browser.workbench import follow
from tests.support.documents.patents import RULE, tables, tgroup, us_patent
from tests.support.install import Install, wait_until

PASSWORD = "a long benzene ring"
HEADERS = {"4": "Starting material|Yield (%)", "5": "Compound|IC<sub>50</sub> (nM)"}  # by their label's key


def patents(first, count):
    def patent(n):
        header = list(HEADERS.values())[n % 2]
        table = tables(tgroup("100 100", f"A-{n}|{n + 20}", RULE, head=["=TABLE 1", RULE, header, RULE]))
        return {"name": f"{n}.xml", "mimeType": "text/xml", "buffer": us_patent(table, number=f"{n:08}")}

    return [patent(n) for n in range(first, first + count)]


def go(page, name):
    page.goto("/projects/kinases/")
    follow(page, name)


def upload(page, files):
    go(page, "Import")
    page.get_by_label("Files", exact=True).set_input_files(files)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text(f"Added {len(files)} tables")).to_be_visible(timeout=60_000)


def invite(manager, role, name, new_page, url):
    go(manager, "Members")
    manager.get_by_label("User name").fill(name)
    manager.locator("select[name=role]").select_option(role)
    manager.get_by_role("button", name="Invite").click()
    page = new_page(url)
    page.goto(manager.get_by_label("To copy").input_value())
    with page.expect_navigation():
        page.get_by_role("button", name=f"Sign in as {name}").click()
    return page


def label_all(page, count, mistakes=0):
    go(page, "Label")
    current = page.locator("[data-current-item]")
    for number in range(count):
        item = current.get_attribute("data-current-item")
        right = "4" if "Yield" in current.inner_text() else "5"
        page.keyboard.press("8" if number < mistakes else right)
        page.keyboard.press("Enter")
        expect(page.locator(f'[data-current-item="{item}"]')).to_have_count(0)
    expect(page.get_by_role("heading", name="All done")).to_be_visible(timeout=30_000)


def test_the_whole_loop(tmp_path, new_page):
    with Install(tmp_path / "home") as install:
        install.serve()
        manager = new_page(install.url)
        manager.goto(wait_until(lambda: re.search(r"http\S+/setup/\S+", install.log.read_text()))[0])
        manager.get_by_label("Username").fill("lead")
        manager.get_by_label("Password", exact=True).fill(PASSWORD)
        manager.get_by_label("Password confirmation").fill(PASSWORD)
        manager.get_by_role("button", name="Create account").click()
        manager.get_by_label("Name").fill("Kinases")
        with manager.expect_navigation():
            manager.get_by_role("button", name="Create project").click()
        roles = {"first": "annotator", "second": "annotator", "third": "harmonizer"}
        a, b, harmonizer = (
            invite(manager, role, name, new_page, install.url) for name, role in roles.items()
        )

        upload(manager, patents(1, 12))
        label_all(a, 12)
        label_all(b, 12, mistakes=1)

        go(harmonizer, "Agreement")
        expect(harmonizer.get_by_text(re.compile("1 disagreement"))).to_be_visible()
        go(harmonizer, "Harmonize")
        harmonizer.wait_for_selector("[data-current-item]")
        harmonizer.keyboard.press("a")
        harmonizer.keyboard.press("Enter")
        expect(harmonizer.get_by_role("heading", name="All decided")).to_be_visible()
        api = "/api/projects/kinases/"
        scores = harmonizer.request.get(f"{api}agreement/").json()["groups"]
        assert scores["A"]["macro_f1"] == 1 > scores["B"]["macro_f1"]

        upload(manager, patents(13, 4))

        def learned():
            offered = b.evaluate(
                "async () => (await import('/static/js/common/api.js')).api('POST', 'next/', {count: 4})"
            )
            return [item for item in offered["items"] if (item["suggestion"] or {}).get("source") == "quick"]

        for item in wait_until(learned):
            assert item["suggestion"]["labels"] == (["RX"] if "Yield (%)" in item["rows"][0] else ["PHARM"])

        go(manager, "Export")
        with manager.expect_download() as download:
            manager.get_by_role("link", name="Download").click()
        lines = [json.loads(line) for line in Path(download.value.path()).read_text().splitlines()]
        origins = sorted(str(line["gold_origin"]) for line in lines)
        assert origins == ["None"] * 4 + ["agreed"] * 11 + ["harmonized"]
        manager.get_by_label("Excel").check()
        manager.get_by_role("button", name="Prepare the file").click()
        with manager.expect_download(timeout=60_000) as download:
            manager.get_by_role("link", name="kinases-xlsx.zip").click(timeout=60_000)
        with zipfile.ZipFile(download.value.path()) as archive:
            workbook = openpyxl.load_workbook(io.BytesIO(archive.read("US1B2.xlsx")))
        assert "TABLE 1" in [sheet["A1"].value for sheet in workbook]
    assert "Traceback" not in install.log.read_text()
