"""How well and how quickly PDFs are read. docs/pdf.md gives the method and the figures.

python -m tests.benchmarks.pdf DATA [--readings FILE] [--peers PYTHON] [--only PART...]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pypdfium2

from annotation.formats.base.document import SourceDocument
from annotation.formats.pdf.reader import read_pdf, read_pictures
from annotation.formats.sources import read_paths
from tests.benchmarks.pdf import reprints, scoring

PEERS = {
    True: ["camelot stream", "img2table ocr"],
    False: ["camelot lattice", "camelot stream", "img2table text"],
}
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


@cache
def ours(path):
    return read_pdf(path.read_bytes(), path.name).items


def peer(python, reader, path, pages=()):
    command = [python, Path(__file__).with_name("peers.py"), reader, path, *map(str, pages)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | ONE_THREAD, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def report(totals):
    print(
        scoring.HEADER,
        *(scoring.line(name, counts) for name, counts in totals.items()),
        "",
        sep="\n",
        flush=True,
    )


def pairs(options):
    """PDFs that come with their XML."""
    totals = {}
    for xml in sorted(options.data.glob("sources/pdf/*.xml")):
        (document,) = (found for found in read_paths([xml]) if isinstance(found, SourceDocument))
        totals[xml.stem] = scoring.score_tables(
            [table.rows for table in document.items], ours(xml.with_suffix(".pdf"))
        )
    report(totals)


def reprinted(options):
    """Tables of the XML patents that were held out, printed in each office's style."""
    totals = defaultdict(Counter)
    for style, office, scanned in reprints.KINDS:
        for pdf, tables in reprints.documents(options.data, style, office, scanned, held_out=1, count=32):
            name = f"{style}, {'scanned' if scanned else 'born-digital'}"
            totals[name] += scoring.score_tables(
                [table.rows for table in tables], read_pdf(pdf, "reprint.pdf").items
            )
    report(totals)


def real(options):
    """Whole real patents, against readings of their pages: {name: {held_out, scanned, pages, tables}}."""
    totals = defaultdict(Counter)
    for name, truth in json.loads(options.readings.read_text()).items():
        kind = ("held out" if truth["held_out"] else "development") + (
            ", scanned" if truth["scanned"] else ", born-digital"
        )
        totals[kind] += scoring.score_tables(truth["tables"], ours(options.data / f"sources/pdf/{name}.pdf"))
    report(totals)


def beside_peers(options):
    """The held-out patents. The peers are given only the pages that hold tables."""
    totals = defaultdict(Counter)
    for name, truth in json.loads(options.readings.read_text()).items():
        if truth["held_out"]:
            path, kind = (
                options.data / f"sources/pdf/{name}.pdf",
                "scanned" if truth["scanned"] else "born-digital",
            )
            totals[f"{kind}: ChemTables"] += scoring.score_tables(truth["tables"], ours(path))
            for reader in PEERS[truth["scanned"]]:
                found = peer(options.peers, reader, path, truth["pages"])["tables"]
                totals[f"{kind}: {reader}"] += scoring.score(truth["tables"], found)
    report(dict(sorted(totals.items())))


def curated(options):
    """The share of a glass's curated values that stand together in one row or column of our tables."""
    for path in sorted(options.data.glob("sources/curated/*.sciglass.xlsx")):
        tables = ours(options.data / f"sources/pdf/{path.name.partition('.')[0]}.pdf")
        lines = defaultdict(set)  # a glass may have a line in each of several tables
        for table in tables:
            for line in (*table.rows, *zip(*table.rows, strict=True)):
                values = {float(text) for text in line if text.replace(".", "", 1).isdecimal()}
                lines[line[0] if line[0].isdecimal() else tuple(line)] |= values
        glasses = [row[1:] for row in openpyxl.load_workbook(path).active.values if isinstance(row[0], int)]
        wanted = [[value for value in glass if isinstance(value, int | float)] for glass in glasses]
        found = sum(
            max(sum(value in line for value in values) for line in lines.values()) for values in wanted
        )
        print(f"{path.name}: {found} of {sum(map(len, wanted))} values")
    for path in sorted(options.data.glob("sources/curated/*.tsv")):
        pictures = sorted(options.data.glob(f"sources/google/{path.stem}/imgf0001*.png"))
        header, *rows = read_pictures([picture.read_bytes() for picture in pictures]).table.rows
        cells = {
            (row[0], title.replace(" ", ""), text)
            for row in rows
            for title, text in zip(header, row, strict=True)
        }
        values = [line.split("\t") for line in path.read_text().splitlines()[1:]]
        found = sum((value[1], value[3].replace(" ", ""), value[5]) in cells for value in values)
        print(f"{path.name}: {found} of {len(values)} values")


def cost(path):
    """CPU seconds and the largest process's megabytes, from a cold start with one reading process."""
    program = (
        "import sys, resource; from annotation.formats.sources import read_paths;"
        "from annotation.formats.pdf.processes import processes;"
        "list(read_paths(sys.argv[1:])); processes().end_idle();"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | ONE_THREAD | {"CHEMTABLES_PDF_PROCESSES": "1"}
    megabytes = int(subprocess.check_output([sys.executable, "-c", program, path], env=environment))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, megabytes


def speed(options):
    """A whole scanned patent, and then the same three times over in one file."""
    path = options.data / f"sources/pdf/{options.scan}.pdf"
    pdf = pypdfium2.PdfDocument(path)
    print("{} pages: {:.1f} s of CPU, {} MB".format(len(pdf), *cost(path)), flush=True)
    if options.peers:
        seconds = peer(options.peers, "img2table ocr", path)["seconds"]
        print(f"img2table, {len(pdf)} pages: {seconds:.1f} s of CPU", flush=True)
    with TemporaryDirectory() as folder:
        longer = pypdfium2.PdfDocument.new()
        for _ in range(3):
            longer.import_pages(pdf)
        longer.save(copy := Path(folder, "longer.pdf"))
        print("{} pages: {:.1f} s of CPU, {} MB".format(len(longer), *cost(copy)), flush=True)


def main():
    parts = {part.__name__: part for part in (pairs, reprinted, curated, real, beside_peers, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with sources/ and documents/")
    parser.add_argument("--readings", type=Path, help="readings of the real patents' pages")
    parser.add_argument("--peers", help="a Python that has camelot-py, img2table and rapidocr")
    parser.add_argument("--scan", default="WO2023125841A1", help="the patent that is timed")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    needs = {"real": options.readings, "beside_peers": options.readings and options.peers}
    for name in options.only:
        print(
            f"## {name}" + ("" if needs.get(name, True) else ": left out, for want of --readings or --peers")
        )
        if needs.get(name, True):
            parts[name](options)


main()
