"""Takes the manual's screenshots from the demo project: python -m tests.support.screenshots"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.browser.chromium import chromium
from tests.support.caller import Caller
from tests.support.documents.patents import simple, us_patent
from tests.support.install import Install
from tests.support.shared import ROOT

PAGES = {"label": "label/", "harmonize": "harmonize/", "agreement": "agreement/", "dashboard": ""}

with TemporaryDirectory() as folder, Install(Path(folder, "home")) as install, chromium() as browser:
    Path(folder, "patent.xml").write_bytes(us_patent(simple()))
    install.command("import", Path(folder, "patent.xml"), "--project", "first")
    install.serve()
    manager = Caller.joining(install, "first", "manager", "manager")
    manager.http.post(f"{install.url}/api/demo/").raise_for_status()
    manager.url = manager.url.replace("/first/", "/demo/")
    manager.wait_for_quiet()
    page = browser.new_page(viewport={"width": 1280, "height": 680})
    install.sign_in(page, "manager", "demo", "manager")
    for name, path in PAGES.items():
        page.goto(f"{install.url}/projects/demo/{path}", wait_until="networkidle")
        page.screenshot(path=ROOT / f"docs/images/{name}.png")
