"""Reference data that may lie beside the checkout, and is no part of it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("REFERENCE_DATA") or ROOT.parent / "shared")
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data (REFERENCE_DATA) is absent")
