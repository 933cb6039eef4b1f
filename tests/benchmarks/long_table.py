"""A browser's work to open, scroll and search a table: `python -m tests.benchmarks.long_table`.

Reports the processor time of the page's main thread, for tables of 12 columns; scrolling is per frame.
"""

import json
import statistics

from tests.browser.chromium import chromium
from tests.support.shared import ROOT

PAGE = '<link rel="stylesheet" href="css/base.css"><link rel="stylesheet" href="css/table.css"><body>'
FRAMES = 120
STEPS = {
    "open": "document.body.replaceChildren(window.view = itemView(item)); await frame()",
    "scroll": f"for (let n = 0; n < {FRAMES}; n++) {{ view.scroller.scrollBy(0, 100); await frame() }}",
    "find": "view.find(); document.execCommand('insertText', false, item.rows.at(-1)[3]); await frame()",
}
SET_UP = """async (json) => {
  window.itemView = (await import("./js/items/table.js")).itemView;
  window.frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.item = JSON.parse(json);
}"""


def serve(route):
    path = route.request.url.removeprefix("http://localhost/")
    route.fulfill(path=ROOT / "frontend/static" / path) if path else route.fulfill(
        body=PAGE, content_type="text/html"
    )


def main():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.route("**/*", serve)
        page.goto("http://localhost/")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent():
            return next(
                m["value"]
                for m in session.send("Performance.getMetrics")["metrics"]
                if m["name"] == "TaskDuration"
            )

        for count in (600, 12_000):
            rows = [[f"{row}.{column}" for column in range(12)] for row in range(count)]
            page.evaluate(SET_UP, json.dumps({"kind": "table", "rows": rows, "header_rows": 1}))
            times = {name: [] for name in STEPS}
            for _ in range(3):
                for name, script in STEPS.items():
                    start = spent()
                    page.evaluate(f"async () => {{ {script} }}")
                    times[name].append(1000 * (spent() - start) / (FRAMES if "scroll" in name else 1))
            print(
                f"{count} rows:",
                ", ".join(f"{name} {statistics.median(ms):.1f} ms" for name, ms in times.items()),
            )


if __name__ == "__main__":
    main()
