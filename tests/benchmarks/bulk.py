"""Streams a weekly bulk file made by repetition: `python -m tests.benchmarks.bulk [MB] [SAMPLE...]`.

Reports peak memory, and processor time against a bare lxml parse of the same documents.
"""

import os
import resource
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from lxml import etree

from annotation.formats.base import xml
from annotation.management.commands.extract import Command
from tests.support.shared import SHARED


def bare_parse(path):
    parser = etree.XMLParser(resolve_entities=False)
    with path.open("rb") as file:
        for data in xml.split(file):
            etree.fromstring(data, parser)


def extract(path):
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        Command().handle(files=[path])


def seconds(run, path):
    start = time.process_time()
    run(path)
    return time.process_time() - start


def main(megabytes="500", *samples):
    samples = [Path(sample) for sample in samples] or sorted((SHARED / "data/documents/bulk").iterdir())
    week = b"".join(sample.read_bytes() for sample in samples)
    with tempfile.NamedTemporaryFile(suffix=".xml") as file:
        while file.tell() < int(megabytes) * 10**6:
            file.write(week)
        file.flush()
        ours, bare = seconds(extract, Path(file.name)), seconds(bare_parse, Path(file.name))
    print(f"{megabytes} MB: extract {ours:.1f} s, bare parse {bare:.1f} s, ratio {ours / bare:.2f}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
