"""The folder that holds an install's data. Nothing is created until something is stored."""

import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock

HOME = Path(os.environ.get("CHEMTABLES_HOME") or "~/.chemtables").expanduser().resolve()
ADDRESS_FILE = HOME / "address"  # where `run` last served, for the links that other commands print


def create_home() -> None:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


@cache
def generated_secret_key() -> str:
    create_home()
    file = HOME / "secret-key"
    with FileLock(HOME / "secret-key.lock"):
        if not file.exists() or not file.read_text():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()


def last_address() -> str:
    return ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
