"""An install whose parts a test can kill and start, embedded or on PostgreSQL, Redis and object storage."""

import json
import threading
import time
import uuid
from contextlib import ExitStack, contextmanager

import psycopg
import requests

from tests.support.caller import Caller
from tests.support.documents.patents import simple, us_patent
from tests.support.install import Install, wait_until
from tests.support.services import ObjectStore, Postgres, Redis

SOON = {"CHEMTABLES_JOB_SILENCE_SECONDS": "4"}
NEVER = {"CHEMTABLES_JOB_SILENCE_SECONDS": "3600"}  # on a busy machine, a late heartbeat is no death
LONG_AGO = """UPDATE annotation_job SET heartbeat = '2000-01-01 00:00:00', sent = '2000-01-01 00:00:00'
    WHERE state IN ('waiting', 'running')"""


def bulk_file(first, count):
    """That many patents end to end, each with two tables of its own."""
    return b"".join(
        us_patent(simple(f"{n}") + simple(f"{n}.5", "TABLE-US-00002", "TABLE 2"), number=f"{n:08}")
        for n in range(first, first + count)
    )


class Deployment(ExitStack):
    def __init__(self, folder, hosted, tables=600, disk=None):
        super().__init__()
        self.folder, self.hosted = folder, hosted
        try:
            self._set_up(tables, disk)
        except BaseException:
            self.close()
            raise

    def _set_up(self, tables, disk):
        folder, hosted = self.folder, self.hosted
        environment = dict(SOON)
        if hosted:
            self.postgres, self.redis = self.enter_context(Postgres(parent=disk)), self.enter_context(Redis())
            self.store = ObjectStore()
            environment |= self.enter_context(self.store)
            environment |= {"DATABASE_URL": self.postgres.url, "REDIS_URL": self.redis.url}
            environment |= {"CHEMTABLES_SECRET_KEY": uuid.uuid4().hex}
        create = Install if hosted else Install.migrated
        self.install = self.enter_context(create((disk or folder) / "home", **environment))
        self.install.log = folder / "log"
        (folder / "first.xml").write_bytes(bulk_file(1, tables // 2))
        self.install.command("import", folder / "first.xml", "--project", "patents")
        self.manager = self.join("lead", "manager")
        self.annotators = [self.join(group.lower(), "annotator", "--group", group) for group in "AB"]
        self.start_web()

    def join(self, name, role, *more):
        return Caller.joining(self.install, "patents", name, role, *more)

    def start_web(self):
        self.web = self.install.serve("web", "--processes", "2")

    def start_worker(self, queue, **environment):
        """A hosted worker gets a home of its own, as on another machine."""
        apart = {"CHEMTABLES_HOME": str(self.folder / uuid.uuid4().hex)} if self.hosted else {}
        return self.install.start("worker", "--queue", queue, **apart, **NEVER | environment)

    def stop_workers(self):
        for process in [process for process in self.install.processes if process is not self.web]:
            self.install.kill(process)
        self.skip_the_silence()

    def skip_the_silence(self):
        """As if nothing had been heard of the unfinished jobs for a long time."""
        if self.hosted:
            with psycopg.connect(self.postgres.url) as database:
                database.execute(LONG_AGO)
        else:
            self.install.query(LONG_AGO)

    def export(self):
        text = self.manager.call("GET", "export/", params={"format": "jsonl", "answers": "true"})[0].text
        return [json.loads(line) for line in text.splitlines()]

    @contextmanager
    def labelling(self):
        """Both annotators label all the while. At the end, what was acknowledged must be stored, once."""
        typists = [Typist(caller) for caller in self.annotators]

        def go_on():
            counts = [len(typist.acknowledged) for typist in typists]
            wait_until(lambda: all(len(t.acknowledged) > n + 3 for t, n in zip(typists, counts, strict=True)))

        try:
            go_on()
            yield go_on
            go_on()
        finally:
            for typist in typists:
                typist.stopping.set()
        for typist in typists:
            typist.join()
            assert not typist.refused
            assert len({answer["item"] for answer, _ in typist.acknowledged}) == len(typist.acknowledged)
            for answer, receipt in typist.acknowledged:
                again = typist.caller.call("POST", "annotations/", json=answer)[0]
                assert (again.status_code, again.json()) == (200, receipt)


class Typist(threading.Thread):
    """Sends each answer until it is acknowledged, as the labelling page does."""

    def __init__(self, caller):
        super().__init__(daemon=True)
        self.caller, self.acknowledged, self.refused = caller, [], []
        self.stopping = threading.Event()
        self.start()

    def run(self):
        while not self.stopping.wait(0.1):
            [item] = self.persist("next/", {})["items"]
            answer = {"item": item["id"], "labels": [("RX", "IDE")[item["id"] % 2]], "key": str(uuid.uuid4())}
            self.acknowledged.append((answer, self.persist("annotations/", answer)))

    def persist(self, path, body):
        for _ in range(600):
            try:
                return self.caller.call("POST", path, json=body)[0].json()
            except requests.RequestException as error:
                if error.response is not None and error.response.status_code != 503:
                    self.refused.append(error.response.text)
                time.sleep(0.1)
        raise TimeoutError(path)
