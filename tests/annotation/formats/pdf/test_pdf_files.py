"""PDFs and pictures as files among others."""

import io
import multiprocessing
import subprocess
import sys
import zipfile

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from annotation.formats.base import limits
from annotation.formats.base.document import Skipped
from annotation.formats.pdf import processes
from annotation.formats.pdf.reader import read_pdf, read_pictures
from annotation.formats.sources import read_paths
from modelling.core.tables import Table
from tests.support.documents.patents import us_patent
from tests.support.documents.printing import STYLES, Printer, printed, scans
from tests.support.reading import written

ROWS = [["Sample", "Density"], ["A", "2.45"], ["B", "2.51"]]
PDF = printed(Table(label="Table 1", rows=ROWS), style="wo")


@pytest.fixture(scope="module")
def picture():
    return next(scans(PDF)).crop((800, 640, 1700, 960))


def read(folder, files, progress=lambda done, total: None):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    results = list(read_paths([folder / name for name in files], progress))
    return [r for r in results if not isinstance(r, Skipped)], [r for r in results if isinstance(r, Skipped)]


def locked(password):
    from reportlab.lib.pdfencrypt import StandardEncryption

    canvas = Canvas(output := io.BytesIO(), encrypt=StandardEncryption(password, "owner", canCopy=0))
    canvas.drawString(100, 700, "Secret")
    canvas.save()
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"", "It is empty."),
        ("a.pdf", PDF[:400], "cut off, damaged"),
        ("a.PDF", b"<html>Sign in</html>", "not a PDF"),
        ("a.pdf", locked("word"), "password"),
        ("a.png", b"\x89PNG\r\n", "damaged"),
    ],
    ids=["empty", "cut off", "a web page", "password", "image"],
)
def test_a_bad_file_fails_alone_with_its_cause(tmp_path, name, data, cause):
    (document,), (skipped,) = read(tmp_path, {name: data, "good.pdf": PDF})
    assert (document.items[0].rows, document.pdf) == (ROWS, PDF)
    assert skipped.failed and skipped.file.endswith(name) and cause in skipped.reason


def test_a_pdf_that_only_forbids_copying_is_read():
    assert [passage.text for passage in read_pdf(locked(""), "a.pdf").text] == ["Secret"]


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 0)
    assert read(tmp_path, {"a.pdf": PDF})[1][0].reason == "It is over the limit of 0 pages in a file."


def test_a_page_as_large_as_a_wall_is_drawn_coarser():
    canvas = Canvas(output := io.BytesIO(), (14400, 14400))
    canvas.line(0, 0, 14400, 14400)
    canvas.save()
    assert read_pdf(output.getvalue(), "a.pdf").items == []


def test_a_crash_in_the_library_fails_that_file_alone(tmp_path, monkeypatch):
    program = (
        "import os, signal; from annotation.formats.pdf import tasks; read = tasks.read_page\n"
        "tasks.read_page = lambda path, n: os.kill(os.getpid(), signal.SIGSEGV)"
        " if open(path, 'rb').read().endswith(b'%boom') else read(path, n)\n"
        "tasks.serve()"
    )
    processes.processes().end_idle()
    monkeypatch.setattr(processes, "PROGRAM", [sys.executable, "-c", program])
    documents, (skipped,) = read(tmp_path, {"a.pdf": PDF, "b.pdf": PDF + b"%boom", "c.pdf": PDF})
    processes.processes().end_idle()
    assert [document.name for document in documents] == ["a", "c"]
    assert skipped.failed and skipped.file.endswith("b.pdf") and "Segmentation fault" in skipped.reason


def put_rows(queue):
    queue.put(read_pdf(PDF, "a.pdf").items[0].rows)


def test_a_daemonic_process_such_as_celerys_can_read():
    context = multiprocessing.get_context("fork")
    worker = context.Process(target=put_rows, args=(queue := context.Queue(),), daemon=True)
    worker.start()
    assert queue.get(timeout=120) == ROWS
    worker.join()


def test_the_caller_loads_none_of_the_heavy_libraries(tmp_path):
    (tmp_path / "a.pdf").write_bytes(PDF)
    script = (
        "import sys; from annotation.formats.sources import read_paths;"
        "assert next(read_paths(sys.argv[1:])).items; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.pdf"], text=True).split()
    assert not {"cv2", "onnxruntime", "pypdfium2", "scipy", "shapely"} & set(loaded)


@pytest.mark.parametrize("zipped", [False, True])
def test_progress_is_told_by_the_page(tmp_path, zipped):
    printer = Printer(STYLES["wo"])
    for _ in range(4):
        printer.new_page()
    files, told = {"a.pdf": printer.pdf()}, []
    if zipped:
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
            opened.writestr("a.pdf", files["a.pdf"])
        files = {"a.zip": archive.getvalue()}
    read(tmp_path, files, lambda done, total: told.append(round(done / total, 1)))
    assert told == sorted(told) and {0.2, 0.4, 0.6, 0.8, 1} <= set(told)


def pictured(name):
    image = f'<img file="{name}" img-content="table"/>'
    return us_patent(f'<p>Densities follow.</p><p><tables id="T1">{image}</tables></p>')


def test_the_xml_wins_over_the_pdf_that_comes_with_it(tmp_path):
    (document,), skipped = read(tmp_path, {"p.pdf": PDF, "p.xml": pictured("missing.tif")})
    assert (document.pdf, document.items[0].id, skipped) == (PDF, "T1", [])


def test_a_table_that_the_xml_gives_as_a_picture_gets_its_cells(tmp_path, picture):
    (document,), _ = read(tmp_path, {"p.xml": pictured("t.tif"), "t.tif": written(picture.save, "TIFF")})
    (table,) = document.items
    assert (table.id, table.rows, table.read_by, table.before) == ("T1", ROWS, "ocr", "Densities follow.")
    assert (table.images, table.pages) == ([], [])
    assert table.printed[0].digest in document.files


def test_a_picture_without_a_grid_stays_as_it_is(tmp_path):
    blot = written(Image.radial_gradient("L").save, "PNG")
    (document,), skipped = read(tmp_path, {"p.xml": pictured("t.png"), "t.png": blot})
    assert (document.items[0].rows, document.items[0].read_by, skipped) == ([[""]], "markup", [])
    assert read_pictures([blot]).table.printed[0].width == 256


def on_nothing(picture):
    """Black ink on a transparent ground."""
    clear = Image.new("RGBA", picture.size)
    clear.putalpha(picture.convert("L").point(lambda shade: 255 - shade))
    return clear


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("t.png", on_nothing),
        ("t.jpg", lambda picture: picture.convert("RGB").reduce(2)),
        ("t.tif", lambda picture: picture.rotate(90, expand=True)),
    ],
)
def test_a_loose_picture_of_a_table_is_a_document(tmp_path, picture, name, change):
    change(picture).save(tmp_path / name)
    (document,) = read_paths([tmp_path / name])
    assert (document.name, [table.rows for table in document.items]) == ("t", [ROWS])


def test_the_pictures_of_one_table_are_joined_under_one_header(picture):
    table = read_pictures([written(picture.save, "PNG")] * 2).table
    assert (table.rows, [piece.first_row for piece in table.printed]) == (ROWS + ROWS[1:], [0, 3])
