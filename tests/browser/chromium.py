import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-proxy-server",
]
HOW_TO_GET = (
    "Chromium is missing. Install it (`apt install chromium`, or `.venv/bin/playwright install chromium`), "
    "or set CHROMIUM to its path."
)


@contextmanager
def chromium():
    """Yields a browser, or None where there is none."""
    with sync_playwright() as playwright:
        names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        yield playwright.chromium.launch(executable_path=path, args=FLAGS) if Path(path).exists() else None
