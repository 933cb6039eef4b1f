"""Tables that come as pictures or in a PDF, before or after their patent's XML."""

from importlib import import_module
from io import BytesIO

from django.apps import apps
from PIL import Image, ImageDraw, ImageFont

from annotation.formats.base.document import SourceDocument
from annotation.importing.actions import corrections
from annotation.importing.actions.imports import store_documents
from annotation.importing.queries.revisions import unread_pictures
from annotation.models.items import decode_content
from modelling.core.tables import Image as Drawing
from modelling.core.tables import Table
from tests.support.documents.patents import ep_patent
from tests.support.importing import IMAGE_ONLY, bring, column, counts, patent
from tests.support.reading import png
from tests.support.team import run_jobs


def scan(value):
    image, file = Image.new("L", (700, 340), 255), BytesIO()
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(36)
    for row, texts in enumerate([("Example", "Yield"), ("11", value), ("12", "61")]):
        for place, text in enumerate(texts):
            left, top = 20 + 330 * place, 20 + 100 * row
            pen.rectangle((left, top, left + 330, top + 100), outline=0, width=3)
            pen.text((left + 40, top + 30), text, font=font, fill=0)
    image.save(file, "PNG")
    return file.getvalue()


def values(team):
    return [decode_content(json).rows[1][1] for json in column(team, "content__json")]


def test_a_held_table_gets_its_cells_when_its_patent_comes_with_the_picture(team):
    xml = ep_patent(IMAGE_ONLY)
    bring(team, xml)
    assert bring(team, xml, files={"imgb0001.png": scan("45")}).released == 1
    (item,) = team.a.next()
    team.a.label(item, "RX")
    for files in ({}, {"imgb0001.png": scan("45")}):
        assert counts(bring(team, xml, files=files)) == {corrections.ALREADY_THERE: 1}
    assert bring(team, xml, files={"imgb0001.png": scan("54")}).differing == 1
    assert values(team) == ["45"]
    assert bring(team, xml, files={"imgb0001.png": scan("54")}, replace=True).reopened == 1
    assert values(team) == ["54"]


def test_a_loose_picture_becomes_a_document_unless_it_could_be_a_patents(team):
    bring(team, ep_patent(IMAGE_ONLY), ep_patent(IMAGE_ONLY, "9900002"))
    report = bring(team, files={"yields.png": scan("45"), "imgb0001.png": scan("54")})
    assert (report.documents, column(team, "document__name")[2:]) == (1, ["yields"])
    assert [remark.names for remark in report.remarks] == [["imgb0001.png"]]


def printed():
    table = Table(id="p3-1", label="TABLE 1", rows=[["Ex.", "Yield"], ["A-l", "1"]], pages=[3], read_by="ocr")
    return SourceDocument(name="US9900001B2", kind="B2", items=[table], pdf=b"%PDF-1")


def test_the_pdf_of_a_patent_that_came_as_xml_is_only_kept_beside_it(team):
    bring(team, patent(1))
    assert counts(store_documents(team.project, [printed()])) == {corrections.PDF_KEPT: 1}
    assert team.project.documents.get().pdf and column(team, "source_id") == ["TABLE-US-00001"]


def test_the_xml_of_a_patent_that_came_as_a_pdf_is_offered_in_its_place(team):
    store_documents(team.project, [printed()])
    assert (bring(team, patent(1)).differing, column(team, "source_id")) == (1, ["p3-1"])
    bring(team, patent(1), replace=True)
    assert team.project.documents.get().pdf and column(team, "source_id") == ["TABLE-US-00001"]


def test_a_picture_that_comes_late_is_read_by_a_job_and_keeps_its_gold_and_twin(team):
    numbers = ("9900001", "9900002", "9900003")
    xml = [ep_patent(IMAGE_ONLY, number) for number in numbers]
    bring(team, *xml)
    pictures = (scan("45"), scan("45"), png())
    files = {f"EP{n}B1/imgb0001.png": data for n, data in zip(numbers, pictures, strict=True)}
    assert bring(team, files=files).released == 3
    first = column(team, "id")[0]
    team.a.label(first, "RX")
    team.b.label(first, "RX")
    run_jobs()
    assert team.project.jobs.get(kind="read_pictures").result == {
        "read": 2,
        "without_grid": 1,
        "failures": [],
    }
    assert (column(team, "status"), column(team, "twin_of")) == (
        ["gold", "gold", "open"],
        [None, first, None],
    )
    assert decode_content(column(team, "content__json")[1]).rows[1] == ["11", "45"]
    assert not any(unread_pictures(team.project))
    assert counts(bring(team, *xml)) == {corrections.ALREADY_THERE: 3}


def test_an_upgrade_asks_for_stored_pictures_to_be_read(team):
    ask = import_module("annotation.migrations.0006_stored_tables").ask_for_reading
    team.add(1)
    ask(apps, None)
    assert not team.project.jobs.exists()
    team.add([Table(id="t", rows=[[""]], images=[Drawing(0, 0, "imgb0001.tif", "ab12")])])
    ask(apps, None)
    run_jobs()
    (failure,) = team.project.jobs.get(kind="read_pictures").result["failures"]
    assert failure.startswith("DOC1, t: Its picture is missing")
