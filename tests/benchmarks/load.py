"""Many annotators at once."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np


def percentiles(milliseconds):
    p50, p95 = np.percentile(milliseconds, [50, 95], method="inverted_cdf")
    return {"p50": round(float(p50), 1), "p95": round(float(p95), 1)}


def label_together(callers, seconds, interval=0.0):
    """Everyone labels until time is up, each once in `interval` seconds, or as fast as they can."""
    groups = [caller.http.get(caller.url.rsplit("/", 2)[0] + "/").json()[0]["group"] for caller in callers]
    labelled, errors, start = [], Counter(), time.perf_counter()

    def work(number):
        due = start + interval * number / len(callers)
        while max(due, time.perf_counter()) < start + seconds:
            time.sleep(max(0, due - time.perf_counter()))
            due += interval
            try:
                labelled.append((groups[number], *callers[number].label_one()))
            except OSError as error:
                errors[str(error)] += 1

    with ThreadPoolExecutor(len(callers)) as pool:
        list(pool.map(work, range(len(callers))))
    *assignment, next_ms, submit_ms = zip(*labelled, strict=True)
    return {
        "labels_per_s": round(len(labelled) / (time.perf_counter() - start), 1),
        "handed_out_twice": len(labelled) - len(set(zip(*assignment, strict=True))),
        "errors": dict(errors),
        "next_ms": percentiles(next_ms),
        "submit_ms": percentiles(submit_ms),
    }
