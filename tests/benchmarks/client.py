"""An API user whose calls are timed."""

import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np


class Caller:
    def __init__(self, install, project, name, role, *more):
        self.url = f"{install.url}/api/projects/{project}/"
        self.http = install.session(install.add_user(name, project, role, "--token", *more))
        self.keep_alive = True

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
        while not (status := self.call("GET", f"jobs/{job}/")[0].json())["finished"]:
            time.sleep(0.05)
        assert status["state"] == "done", status["error"]
        return status


def percentiles(milliseconds):
    p50, p95 = np.percentile(milliseconds, [50, 95], method="inverted_cdf")
    return {"p50": round(float(p50), 1), "p95": round(float(p95), 1)}


def label_together(callers, seconds, interval=0.0):
    """Everyone labels until time is up, each once in `interval` seconds, or as fast as they can."""
    labelled, errors, start = [], Counter(), time.perf_counter()

    def work(number):
        due = start + interval * number / len(callers)
        while max(due, time.perf_counter()) < start + seconds:
            time.sleep(max(0, due - time.perf_counter()))
            due += interval
            try:
                labelled.append(callers[number].label_one())
            except OSError as error:
                errors[str(error)] += 1

    with ThreadPoolExecutor(len(callers)) as pool:
        list(pool.map(work, range(len(callers))))
    items, next_ms, submit_ms = zip(*labelled, strict=True)
    return {
        "labels_per_s": round(len(items) / (time.perf_counter() - start), 1),
        "handed_out_twice": len(items) - len(set(items)),
        "errors": dict(errors),
        "next_ms": percentiles(next_ms),
        "submit_ms": percentiles(submit_ms),
    }
