"""Uses an installed `chemtables`, away from the checkout.

python -m tests.support.installed PATH_TO_CHEMTABLES
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from docx import Document

from tests.support.caller import Caller
from tests.support.documents.patents import simple, us_patent
from tests.support.install import Install


def check(program, folder):
    with Install(folder / "home") as install:
        install.program, install.folder = [program], folder
        (folder / "patent.xml").write_bytes(us_patent(simple()))
        install.command("import", "patent.xml", "--project", "patents")
        install.serve()

        manager = Caller.joining(install, "patents", "lead", "manager")
        manager.http.post(f"{install.url}/api/demo/").raise_for_status()
        manager.url = manager.url.replace("/patents/", "/demo/")
        manager.wait_for_quiet()
        assert {job["state"] for job in manager.get("jobs/")} == {"done"}

        browser = install.signed_in("lead", "demo", "manager")
        page = browser.get(f"{install.url}/projects/demo/label/").text
        for asset in re.findall(r'"(/static/[^"]+)"', page + browser.get(f"{install.url}/api/docs/").text):
            browser.get(install.url + asset).raise_for_status()
        assert "/static/js/" in page
        notebook = "import chemtables as c; assert len(c.records(c.read('patent.xml')).to_frame()) == 2"
        subprocess.run([Path(program).with_name("python"), "-c", notebook], cwd=folder, check=True)
        assert json.loads(install.command("classify", "patent.xml", "--project", "demo").stdout)["labels"]

        manuscript = Document()
        for text in ("Invented pyridines", "Introduction", "Pyridines are found in many drugs."):
            manuscript.add_paragraph(text)
        manuscript.save(folder / "paper.docx")
        assert len(json.loads(install.command("structure", "paper.docx", "--json").stdout)["paragraphs"]) == 3
    print("The installed program works.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        check(sys.argv[1], Path(scratch))
