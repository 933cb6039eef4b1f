"""Someone who calls a real install's API."""

import time
import uuid

from tests.support.install import wait_until


class Caller:
    def __init__(self, install, project, token):
        self.url = f"{install.url}/api/projects/{project}/"
        self.http = install.session(token)
        self.keep_alive = True

    @classmethod
    def joining(cls, install, project, name, role, *more):
        return cls(install, project, install.add_user(name, project, role, "--token", *more))

    def get(self, path, **query):
        return self.call("GET", path, params=query)[0].json()

    def upload(self, files):
        """Starts an import of {name: bytes}, and returns its job."""
        return self.call("POST", "imports/", files=[("files", file) for file in files.items()])[0].json()[
            "id"
        ]

    def call(self, method, path, **options):
        """The response, and the milliseconds that it took."""
        if not self.keep_alive:
            self.http.close()
        start = time.perf_counter()
        response = self.http.request(method, self.url + path, timeout=600, **options)
        took = 1000 * (time.perf_counter() - start)
        response.raise_for_status()
        return response, took

    def label_one(self):
        """The item's id, and the milliseconds of `next/` and of `annotations/`."""
        response, next_ms = self.call("POST", "next/", json={"count": 1})
        item = response.json()["items"][0]["id"]
        labels = [("SPECT", "RX", "PHARM", "OTHER")[item % 4]]
        answer = {"item": item, "labels": labels, "key": str(uuid.uuid4())}
        return item, next_ms, self.call("POST", "annotations/", json=answer)[1]

    def wait_for(self, job):
        wait_until(lambda: self.get(f"jobs/{job}/")["finished"], seconds=900)
        status = self.get(f"jobs/{job}/")
        assert status["state"] == "done", status["error"]
        return status

    def wait_for_quiet(self):
        """Until the workers have had nothing to do for a second."""

        def idle():
            jobs = self.get("jobs/")
            return jobs and all(job["finished"] for job in jobs)

        wait_until(lambda: idle() and not time.sleep(1) and idle(), seconds=1800)
