import csv
import re
import unicodedata
from collections import Counter

import pytest

from annotation.formats.base import xml
from annotation.formats.base.document import SourceDocument
from annotation.formats.patents.patent import Filing, ipc_classes
from annotation.formats.sources import read_paths
from modelling.core.tables import Image, Span
from tests.support.documents.patents import ep_patent, read_one, simple, tables, tgroup, us_patent
from tests.support.shared import SHARED, needs_shared

ATTACHMENT = '[<!ENTITY D1.TIF SYSTEM "D1.TIF" NDATA TIF>]'


def ep_table(*groups, title=""):
    return read_one(ep_patent(tables(*groups, id="tabl0001", title=title))).items[0]


def test_application_of_2001():
    cell = "5 &mgr;m&ensp;&bgr; &PHgr;<highlight><subscript>f</subscript></highlight>"
    document = read_one(
        f"""<!DOCTYPE patent-application-publication SYSTEM "pap.dtd" {ATTACHMENT}>
        <patent-application-publication><subdoc-bibliographic-information><document-id>
        <doc-number>20029900001</doc-number><kind-code>A1</kind-code><document-date>20020103</document-date>
        </document-id><foreign-priority-data><priority-application-number><doc-number>11-000042</doc-number>
        </priority-application-number><filing-date>19990405</filing-date><country-code>JP</country-code>
        </foreign-priority-data><technical-information><classification-ipc><classification-ipc-primary>
        <ipc>C09B001/62</ipc></classification-ipc-primary></classification-ipc></technical-information>
        </subdoc-bibliographic-information><subdoc-description><section><heading>Dyes</heading>
        <paragraph><number>7.</number> See Table 1. <table-cwu id="TABLE-US-00001"><number>1</number>
        <table>{tgroup("o9 50 50", "=TABLE 1", f"Size|{cell}")}</table></table-cwu></paragraph></section>
        </subdoc-description></patent-application-publication>""".encode()
    )
    (table,) = document.items
    assert (document.name, document.ipc, document.priorities) == (
        "US20029900001A1",
        ["C09B 1/62"],
        ["JP 11-000042"],
    )
    assert (table.rows, table.scripts[0].kind) == ([["Size", "5 μm β Φf"]], "sub")
    assert (table.section, table.before, table.mentions) == ("Dyes", "See Table 1.", ["See Table 1."])


def test_patdoc():
    cell = "<PTEXT><PDAT>2 &ohgr;m</PDAT><HIL><SP><PDAT>&minus;1</PDAT></SP></HIL></PTEXT>"
    document = read_one(
        f"""<!DOCTYPE PATDOC SYSTEM "ST32.dtd" {ATTACHMENT}><PATDOC>
        <SDOBI><B100><B110><DNUM><PDAT>06999001</PDAT>
        </DNUM></B110><B130><PDAT>B1</PDAT></B130><B140><DATE><PDAT>20020108</PDAT></DATE></B140></B100>
        <B500><B510><B511><PDAT>C07C  302</PDAT></B511><B516><PDAT>7</PDAT></B516></B510></B500></SDOBI>
        <SDODE><BTEXT><H><STEXT><PDAT>Inks</PDAT></STEXT></H><PARA><PTEXT><PDAT>Mix:</PDAT></PTEXT></PARA>
        <CWU><TABLE-US ID="TABLE-US-00001"><TABLE-CALS><table>{tgroup("50 50", f"Ink|{cell}")}</table>
        </TABLE-CALS></TABLE-US></CWU></BTEXT></SDODE></PATDOC>""".encode()
    )
    (table,) = document.items
    assert (document.name, document.date, document.ipc) == ("US6999001B1", "2002-01-08", ["C07C 3/02"])
    assert (table.id, table.rows, table.before) == ("TABLE-US-00001", [["Ink", "2 ωm⁻¹"]], "Mix:")


def test_metadata_is_the_patents_own_and_not_a_citations():
    number = (
        "<document-id><country>US</country><doc-number>{}</doc-number><date>20170101</date></document-id>"
    )
    front = f"""<us-references-cited><patcit>{number.format("5000001")}</patcit></us-references-cited>
    <us-related-documents><division><relation><parent-doc>{number.format("14000002")}<parent-grant-document>
    {number.format("9000003")}</parent-grant-document></parent-doc></relation></division>
    <us-provisional-application>{number.format("62000004")}</us-provisional-application></us-related-documents>"""
    document = read_one(us_patent(simple(), front=front))
    assert (document.name, document.kind, document.language) == ("US9900001B2", "B2", "en")
    assert (document.title, document.ipc) == ("Invented C5 pyridines", ["C07D 213/04"])
    assert (document.application, document.priorities) == ("US 15900001", ["US 62000004", "US 14000002"])


def test_the_applicant_is_the_assignee_where_one_is_named():
    person = "<addressbook><last-name>Okafor</last-name><first-name>Ada</first-name></addressbook>"
    inventors = f"<parties><applicants><applicant>{person}</applicant></applicants></parties>"
    firms = "".join(f"<assignee><orgname>{name}</orgname></assignee>" for name in ("Alpha AG", "Beta Ltd"))
    assert read_one(us_patent(simple(), front=inventors)).applicant == "Ada Okafor"
    both = read_one(us_patent(simple(), front=f"{inventors}<assignees>{firms}</assignees>"))
    assert both.applicant == "Alpha AG; Beta Ltd"
    european = "<B700><B710><B711><snm>Alpha AG</snm><iid>7</iid></B711></B710></B700>"
    assert read_one(ep_patent(simple(), front=european)).applicant == "Alpha AG"


def test_ipc_spellings():
    codes = ["C08F  834", "C07D21304", "H01J001/62", "2C 07D 307/12 A", "C07D 271/113   20060101AFI", "7"]
    assert ipc_classes(codes) == ["C08F 8/34", "C07D 213/04", "H01J 1/62", "C07D 307/12", "C07D 271/113"]


@pytest.mark.parametrize(
    ("date", "spellings"),
    [
        ("19990405", [("JP", "11-000042"), ("JP", "4299"), ("JP", "42/99"), ("JP", "1999-000042")]),
        ("20090405", [("US", "61/000,042"), ("US", "42 P"), ("US", "200961000042 P")]),
        ("20090405", [("US", "PCT/EP09/00042"), ("WO", "PCT/EP2009/000042"), ("WO", "EP2009000042")]),
        ("20090405", [("EP", "09000042.8"), ("EP", "09000042")]),
    ],
)
def test_a_filing_has_one_key_in_every_office(date, spellings):
    (key,) = {Filing(*spelling, date).key() for spelling in spellings}
    assert key != Filing(spellings[0][0], spellings[0][1].replace("42", "43"), date).key()


@pytest.mark.parametrize(
    "label", ["Table 1", "TABLE1A", "[Table 41]", "[Table 28", "Tabelle 2", "Tableau IV"]
)
def test_ep_label_and_caption(label):
    table = ep_table(tgroup("20 20", "a|1", head=["=Melting points", "No.|mp"], unit="mm"), title=label)
    assert (table.label, table.caption, table.header_rows) == (label, "Melting points", 1)


def test_ep_rows_omit_the_entries_that_merges_cover():
    head = ['<entry morerows="1">Strain</entry><entry namest="2" nameend="3">Growth</entry>', "day|night"]
    table = ep_table(tgroup("20 20 20", '<entry morerows="1">S1</entry><entry>1</entry>', "2|3", head=head))
    assert table.rows == [["Strain", "Growth", ""], ["", "day", "night"], ["S1", "1", ""], ["", "2", "3"]]
    assert table.spans == [Span(0, 0, 2, 1), Span(0, 1, 1, 2), Span(2, 0, 2, 1)]


def test_ep_breaks_page_comments_commas_and_a_tgroup_of_notes():
    body = ['pression|0,2 à<br/>3 <!-- EPO <DP n="4"> -->bar', "2,2-diméthylbutane|4 %"]
    table = ep_table(tgroup("20 20", *body), tgroup("20 20", "=Made in-house"))
    assert table.rows == [["pression", "0,2 à 3 bar"], ["2,2-diméthylbutane", "4 %"]]
    assert (table.header_rows, table.notes) == (0, ["Made in-house"])


def test_ep_image_only_table_takes_the_label_above_it():
    (table,) = read_one(ep_patent('<p>Table 4<tables id="t"><img file="imgb0001.tif"/></tables></p>')).items
    assert (table.label, table.rows, table.images) == ("Table 4", [[""]], [Image(0, 0, "imgb0001.tif")])


def test_claims_in_three_languages_give_three_tables():
    claims = "".join(
        f'<claims lang="{language}"><claim>Ester:{tables(tgroup("9 9", "a|b"), id=language)}</claim></claims>'
        for language in ("en", "de", "fr")
    )
    sections = [table.section for table in read_one(ep_patent("", claims=claims)).items]
    assert sections == ["Claims", "Claims (de)", "Claims (fr)"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("See Table 1.", ["1"]),
        ("Tables 2 to 12 list them.", ["2", "3", "5(a)", "5(b)", "12"]),
        ("In tables 1-3.", ["1", "2", "3"]),
        ("Tables 1, 3, and 12", ["1", "3", "12"]),
        ("Tables 5(a) and 5(b)", ["5(a)", "5(b)"]),
        ("Table 5(b) has A and B.", ["5(b)"]),
        ("It is stable 2 hours; Table 21.", []),
    ],
)
def test_mentions_match_the_printed_label(text, labels):
    numbers = ["1", "2", "3", "5(a)", "5(b)", "12"]
    body = "".join(simple("as Table 1", f"T{n}", f"TABLE {number}") for n, number in enumerate(numbers))
    found = read_one(us_patent(f"<p>{text}</p>{body}")).items
    assert [table.mentions for table in found] == [[text] * (number in labels) for number in numbers]
    assert {table.before for table in found} == {text}


def letters(text):
    return Counter(re.sub(r"[\s\-−–]", "", unicodedata.normalize("NFKD", text)))


@needs_shared
def test_real_patents_give_every_table_and_every_character():
    folder = SHARED / "data/documents"
    with (folder / "MANIFEST.tsv").open() as manifest:
        listed = [
            row for row in csv.DictReader(manifest, delimiter="\t") if not row["file"].startswith("other")
        ]
    for row in listed:
        path = folder / row["file"]
        found = [t for d in read_paths([path]) if isinstance(d, SourceDocument) for t in d.items]
        with path.open("rb") as file:
            sources = [
                w for d in xml.split(file) for w in xml.parse(d).iter("tables", "table-cwu", "TABLE-US")
            ]
        assert len(found) == int(row["tables"]), path
        for table, source in zip(found, sources, strict=True):
            printed = "".join(text for part in source.iter("entry", "title") for text in part.itertext())
            label = table.label if source.find(".//table") is not None else ""
            kept = "".join([label, table.caption, *table.notes, *map("".join, table.rows)])
            assert letters(printed) - letters(kept) <= letters(":." if label else ""), (path, table.id)
            assert letters(kept) - letters(printed) <= letters(label), (path, table.id)
            assert len(table.images) == len(source.findall(".//img"))
            # Hyphens go only where they broke a word at the end of a line.
            broken = sum("".join(entry.itertext()).rstrip().endswith("-") for entry in source.iter("entry"))
            assert len(re.findall("[-−–]", printed)) - len(re.findall("[-−–⁻]", kept)) <= broken
