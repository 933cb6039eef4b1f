"""50 annotators on PostgreSQL and Redis, a label every 2 s each: alone, then during an import and a retrain.

python -m tests.benchmarks.crowd
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.corpus import write_patents
from tests.benchmarks.load import label_together
from tests.support.caller import Caller
from tests.support.install import Install, wait_until
from tests.support.services import Postgres, Redis

SECONDS = 30


def main():
    with (
        TemporaryDirectory() as name,
        Postgres() as postgres,
        Redis() as redis,
        Install(Path(name, "home"), DATABASE_URL=postgres.url, REDIS_URL=redis.url) as install,
    ):
        first, more = Path(name, "first.xml"), Path(name, "more.xml")
        write_patents(first, 6000)
        write_patents(more, 20_000, first=6000)
        install.command("import", first, "--project", "crowd")
        manager = Caller.joining(install, "crowd", "lead", "manager")
        team = [Caller.joining(install, "crowd", f"p{n}", "annotator") for n in range(50)]
        web = install.serve("web")
        label_together(team, seconds=4, interval=2)
        print("No worker:", label_together(team, SECONDS, interval=2))

        job = manager.upload({more.name: more.read_bytes()})
        # Linux shares cores evenly between sessions, so workers give way to the server only within one.
        install.kill(web)
        install.serve("run")
        wait_until(lambda: manager.get(f"jobs/{job}/")["state"] == "running")
        print("Importing and retraining:", label_together(team, SECONDS, interval=2))
        print("The import was then", manager.get(f"jobs/{job}/")["state"])
        assert not [job for job in manager.get("jobs/") if job["state"] == "failed"]


if __name__ == "__main__":
    main()
