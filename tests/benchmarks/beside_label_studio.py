"""ChemTables and Label Studio on the same tables, one after the other in one run.

python -m tests.benchmarks.beside_label_studio [PATH_TO_LABEL_STUDIO]
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.benchmarks.corpus import FOLDS
from tests.benchmarks.load import label_together, percentiles
from tests.benchmarks.resting import at_rest, memory
from tests.browser.chromium import chromium
from tests.support.caller import Caller
from tests.support.install import Install
from tests.support.shared import SHARED

# From the key's own time stamp to a task queued during the first frame that holds another item: such a
# task runs once that frame has been painted.
TIME_NEXT_TABLE = """() => {
  const current = () => document.querySelector("[data-current-item]")?.dataset.currentItem;
  const before = current();
  window.waited = new Promise((resolve) => addEventListener("keydown", (key) => {
    const look = () => {
      if (!current() || current() === before) return requestAnimationFrame(look);
      scheduler.postTask(() => resolve(performance.now() - key.timeStamp), { priority: "user-blocking" });
    };
    requestAnimationFrame(look);
  }, { capture: true, once: true }));
}"""


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def keypress_to_table(install, rounds=50):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        install.sign_in(page, "typist", "tables", "annotator", "--group", "B")
        page.goto(f"{install.url}/projects/tables/label/")
        page.wait_for_selector("[data-current-item]")
        waits = []
        for _ in range(rounds):
            page.keyboard.press("5")
            page.evaluate(TIME_NEXT_TABLE)
            page.wait_for_timeout(400)
            page.keyboard.press("Enter")
            waits.append(page.evaluate("waited"))
            page.wait_for_timeout(600)
    return percentiles(waits)


def upload(manager):
    manager.wait_for(manager.upload({fold.name: fold.read_bytes() for fold in FOLDS}))


def download(manager):
    manager.call("GET", "export/", params={"format": "jsonl"})


def measure_ours(folder):
    found = {}
    with Install(folder / "home") as install:
        found["first start, s"] = timed(install.serve)
        install.command("import", *FOLDS, "--project", "tables", "--unlabelled")
        manager = Caller.joining(install, "tables", "lead", "manager")
        team = [Caller.joining(install, "tables", f"a{n}", "annotator", "--group", "A") for n in range(8)]
        manager.wait_for_quiet()

        team[0].keep_alive = manager.keep_alive = False
        _, next_ms, submit_ms = zip(*[team[0].label_one() for _ in range(103)][3:], strict=True)
        found["next, ms"], found["submit, ms"] = median(next_ms), median(submit_ms)
        pages, after = [], None
        for _ in range(20):
            response, took = manager.call("GET", "items/", params={"after": after})
            after = response.json()["next"]
            pages.append(took)
        found["list of 50, ms"] = median(pages)
        team[0].keep_alive = manager.keep_alive = True

        keypress = keypress_to_table(install)
        found["keypress to next table, ms"], found["the same at p95, ms"] = keypress.values()
        together = label_together(team, seconds=15)
        assert not together["handed_out_twice"] and not together["errors"], together
        found["8 annotators, labels/s"] = together["labels_per_s"]
        children = psutil.Process(install.processes[0].pid).children(recursive=True)
        web = [child.memory_info().rss >> 20 for child in children if "worker" not in child.cmdline()]
        found["web process memory, MB"] = max(web)
        found["all processes' memory while learning (PSS), MB"] = memory(install)
        held, used = at_rest(install, manager)
        found["all processes' memory at rest (PSS), MB"], found["idle CPU, s a minute"] = held, used

        manager.http.post(f"{install.url}/api/projects/", json={"name": "labelled"}).raise_for_status()
        manager.url = manager.url.replace("/tables/", "/labelled/")
        found["import with labels, upload, s"] = timed(upload, manager)
        manager.wait_for_quiet()
        found["export, download, s"] = timed(download, manager)
        install.kill(install.processes[0])
        found["import with labels, command, s"] = timed(
            install.command, "import", *FOLDS, "--project", "again"
        )
        export = ["export", "--project", "again", "--format", "jsonl", "--output", folder / "out.jsonl"]
        found["export, command, s"] = timed(install.command, *export)
    return found


def measure_theirs(program, folder):
    script = [sys.executable, SHARED / "label_studio_bench.py", program, folder, *FOLDS]
    found = json.loads(subprocess.run(script, check=True, stdout=subprocess.PIPE).stdout)
    print(f"Label Studio {found['version']}, {found['tables']:,} tables; at once: {found['concurrent']}")
    calls, keypress = found["new_connection"], found["browser"]["submit_key_to_next_table_ms"]
    return {
        "first start, s": found["first_start_s"],
        "next, ms": calls["next_task_ms"]["p50"],
        "submit, ms": calls["submit_ms"]["p50"],
        "list of 50, ms": calls["task_list_of_50_ms"]["p50"],
        "keypress to next table, ms": keypress["p50"],
        "the same at p95, ms": keypress["p95"],
        "8 annotators, labels/s": found["concurrent"]["labels_per_s"],
        "web process memory, MB": found["server_rss_mb"]["after_labelling"],
        "all processes' memory while learning (PSS), MB": found["server_rss_mb"]["after_labelling"],
        "all processes' memory at rest (PSS), MB": found["server_rss_mb"]["after_labelling"],
        "import with labels, upload, s": found["import_with_annotations_s"],
        "import with labels, command, s": found["import_with_annotations_s"],
        "export, download, s": found["export_json_s"],
        "export, command, s": found["export_json_s"],
    }


def main():
    if not FOLDS:
        sys.exit("This benchmark needs the reference data: name its folder in REFERENCE_DATA.")
    with TemporaryDirectory() as folder:
        theirs = measure_theirs(sys.argv[1], folder) if sys.argv[1:] else {}
        ours = measure_ours(Path(folder))
    print("| Operation | ChemTables | Label Studio | Times better |\n|---|---|---|---|")
    for name, value in ours.items():
        other = theirs.get(name, float("nan"))
        ratio = value / other if name.endswith("/s") else other / value
        print(f"| {name} | {value:.4g} | {other:.4g} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
