import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.site.deployment import Deployment, bulk_file


@pytest.fixture
def disk():
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", folder], capture_output=True
        ).returncode:
            pytest.skip("mounting a small disk needs root")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("hosted", [False, True], ids=["embedded", "hosted"])
def test_a_full_disk_refuses_clearly_and_loses_nothing(request, tmp_path, disk, hosted):
    if hosted:
        request.getfixturevalue("servers_installed")
    week = tmp_path / "week.xml"
    week.write_bytes(bulk_file(1000, 300))
    with Deployment(tmp_path, hosted, disk=disk) as site:
        with site.labelling():
            with suppress(OSError):
                (disk / "ballast").write_bytes(bytes(120 << 20))
            refused = site.install.command("import", week, "--project", "patents", check=False)
            assert refused.returncode == 1
            assert len(refused.stderr.splitlines()) == 1
            assert "full" in refused.stderr or "No space left" in refused.stderr
            (disk / "ballast").unlink()
        site.install.command("import", week, "--project", "patents")
        assert len(site.export()) == 1200
