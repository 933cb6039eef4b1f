"""Every page, API read and command, and the calls that label, on projects of growing size.

python -m tests.benchmarks.scale [TABLES…]    (default: 1000 10000 100000)
python -m tests.support.services python -m tests.benchmarks.scale 60000    (on PostgreSQL)
"""

import json
import os
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.benchmarks.corpus import write_patents
from tests.support.caller import Caller
from tests.support.install import Install

SLOW_FORMATS, SLOW_FORMATS_UP_TO = ["chemtables", "xlsx", "records"], 10_000
COUNTING_PAGES = {
    "Overview": "",
    "Agreement": "agreement/",
    "Effort": "effort/",
    "Patents": "documents/",
    "Statistics": "statistics/",
}
HALF_DONE = "from tests.benchmarks.half_done import main; main()"


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) >> 10


def largest_process(run, wait):
    """The highest peak among all that `run` starts until `wait` returns. A runner may end before then."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(wait)
        while not waiting.done():
            time.sleep(0.5)
            for process in psutil.Process(run.pid).children(recursive=True):
                with suppress(OSError, TypeError):
                    peak = max(peak, peak_megabytes(process.pid))
    waiting.result()
    return peak


def time_command(install, found, name, *arguments):
    start, process, peak = time.perf_counter(), install.start(*arguments), 0
    while process.poll() is None:
        with suppress(OSError, TypeError):  # it has just ended
            peak = peak_megabytes(process.pid)
        time.sleep(0.02)
    assert process.returncode == 0, install.log.read_text()[-2000:]
    found[f"`{name}`, s"], found[f"`{name}`, MB"] = time.perf_counter() - start, peak


def time_reads(install, found, urls):
    """The slower of a manager who sees all and one in a group, for whom every query must hide things."""
    for name in ("lead", "b"):
        browser = install.signed_in(name, "large", "manager")
        for pattern, url in urls.items():
            if "/api/" in url and "/export/?" in url:
                continue  # batch work, timed as a command
            responses = [browser.get(install.url + url) for _ in range(4)][1:]
            assert responses[0].status_code < 500, url
            if responses[0].ok:
                key = f"{pattern}, ms"
                took = 1000 * median(response.elapsed.total_seconds() for response in responses)
                found[key] = max(found.get(key, 0), took)


def time_counting(install, found, annotator):
    """The pages that count the whole project: a new server's first view, then one after each 50 answers."""
    browsers = [install.signed_in(name, "large", "manager") for name in ("lead", "b")]
    browsers[0].get(f"{install.url}/projects/large/settings/").raise_for_status()  # loads the code
    took = defaultdict(list)
    for _ in range(4):
        for page, browser in product(COUNTING_PAGES, browsers):
            response = browser.get(f"{install.url}/projects/large/{COUNTING_PAGES[page]}")
            response.raise_for_status()
            took[page, browser].append(1000 * response.elapsed.total_seconds())
        for _ in range(50):
            annotator.label_one()
    for page in COUNTING_PAGES:
        found[f"{page}, first view, ms"] = max(took[page, browser][0] for browser in browsers)
        found[f"{page}, after 50 answers, ms"] = max(median(took[page, browser][1:]) for browser in browsers)


def measure(count, folder):
    found, patents = {}, folder / "patents.xml"
    write_patents(patents, count)
    servers = {name: url for name in ("DATABASE_URL", "REDIS_URL") if (url := os.getenv(f"TEST_{name}"))}
    with Install(folder / "home", **servers) as install:
        install.command("upgrade")
        time_command(install, found, "import", "import", patents, "--project", "large")
        manager = Caller.joining(install, "large", "lead", "manager")
        annotator, _ = (Caller.joining(install, "large", g.lower(), "annotator", "--group", g) for g in "AB")
        urls = json.loads(install.command("shell", "--verbosity=0", "--command", HALF_DONE).stdout)

        start, run = time.perf_counter(), install.serve()
        manager.call("POST", "statistics/tokens/")
        found["largest worker, MB"] = largest_process(run, manager.wait_for_quiet)
        assert {job["state"] for job in manager.get("jobs/")} == {"done"}, manager.get("jobs/")
        found["all first jobs (index, learn, review, count), s"] = time.perf_counter() - start
        install.kill(run)

        install.serve("web")
        time_counting(install, found, annotator)
        time_reads(install, found, urls)
        _, next_ms, submit_ms = zip(*[annotator.label_one() for _ in range(100)], strict=True)
        found["POST next/, ms"], found["POST annotations/, ms"] = median(next_ms), median(submit_ms)
        disputed = manager.get("disagreements/", limit=20)["results"]
        decisions = [{"item": item["id"], "labels": ["OTHER"]} for item in disputed]
        found["POST gold/, ms"] = median(manager.call("POST", "gold/", json=body)[1] for body in decisions)

        for format in ["jsonl", "csv", "archive"] + SLOW_FORMATS * (count <= SLOW_FORMATS_UP_TO):
            options = ["--project", "large", "--format", format, "--output", folder / format]
            time_command(install, found, f"export --format {format}", "export", *options)
        time_command(install, found, "backup", "backup", folder / "backup.zip")
        time_command(install, found, "extract", "extract", patents)
        time_command(install, found, "classify", "classify", patents, "--project", "large")
        time_command(install, found, "classify --per-document", "classify", patents, "--per-document")
    return found


def main(*counts):
    counts, results = [int(count) for count in counts or (1000, 10_000, 100_000)], []
    for count in counts:
        with TemporaryDirectory() as folder:
            results.append(measure(count, Path(folder)))
    print_table(counts, results)


def print_table(counts, results):
    print("| |", " | ".join(f"{count:,}" for count in counts), "|\n|---" + "|---" * len(counts) + "|")
    for name in results[-1]:
        print(f"| {name} |", " | ".join(f"{found.get(name, float('nan')):.1f}" for found in results), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
