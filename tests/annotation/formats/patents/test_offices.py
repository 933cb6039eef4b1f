import pytest

from annotation.formats.base.document import SourceDocument
from annotation.formats.sources import read_paths
from modelling.core.tables import Span
from tests.support.documents.patents import ep_patent, read, read_one, simple, tables, tgroup, us_patent
from tests.support.shared import SHARED, needs_shared

ROWS = [["Ex", "Yield"], ["1", "45"], ["2", "61"]]
GROUP = tgroup("20 20", "1|45", "2|61", head=["Ex|Yield"])


def number(country, digits, kind="", date="20210318"):
    fields = f"<country>{country}</country><doc-number>{digits}</doc-number><kind>{kind}</kind>"
    return f"<document-id>{fields}<date>{date}</date></document-id>"


def st36(root, front, body, attributes="", encoding="UTF-8"):
    text = f"<{root} {attributes}><bibliographic-data>{front}</bibliographic-data>{body}</{root}>"
    return f'<?xml version="1.0" encoding="{encoding}"?>{text}'.encode(encoding)


def chinese(*paragraphs):
    front = f"<cn-publication-reference>{number('CN', '199900001', 'A')}</cn-publication-reference>"
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    body = f"<application-body><description>{text}</description></application-body>"
    return read_one(st36("cn-patent-document", front, body, 'lang="ZH"', "GB2312"))


def counted_from_one(*rows):
    """A cell is its text, and after a colon the number of rows that it covers."""
    cells = [[cell.partition(":") for cell in row.split("|")] for row in rows]
    entries = ("".join(f'<entry morerows="{n or 1}">{text}</entry>' for text, _, n in row) for row in cells)
    return f"<tables><table>{tgroup('20 20', *entries)}</table></tables>"


def test_wipo():
    front = f"""<publication-reference>{number("WO", "2021/999901", "A1")}</publication-reference>
    <application-reference>{number("AT", "AT2020/060321", date="20200901")}</application-reference>
    <priority-claims><priority-claim><country>US</country><doc-number>62/900,001</doc-number>
    <date>20190902</date></priority-claim></priority-claims>
    <classifications-ipcr><classification-ipcr><text>C07D 213/04 (2006.01)</text></classification-ipcr>
    </classifications-ipcr><invention-title lang="FR">Sels</invention-title>
    <invention-title lang="EN">Salts</invention-title><parties><applicants><applicant><addressbook>
    <name>Alpha AG</name></addressbook></applicant></applicants></parties>"""
    body = f"<description><p>Table 1. Yields</p>{tables(GROUP)}<p>Table 1 shows it.</p></description>"
    document = read_one(st36("wo-published-application", front, body, 'lang="EN"'))
    assert (document.name, document.title, document.date) == ("WO2021999901A1", "Salts", "2021-03-18")
    assert (document.ipc, document.applicant) == (["C07D 213/04"], "Alpha AG")
    assert document.filings == ["US2019900001", "WOAT20060321"]
    (table,) = document.items
    assert (table.label, table.caption, table.rows) == ("Table 1", "Yields", ROWS)
    assert table.mentions == ["Table 1 shows it."]


def test_china_counts_rows_from_one_and_escapes_its_markup():
    table = counted_from_one("化合物|<![CDATA[K<sub>d</sub> <10<sup>-5</sup>]]>", "甲:2|45", "61")
    document = chinese(
        "结果见表1和表2。", "表1化合物的活性", table, "<sup>a</sup>三次的平均值", "R代表1个基团"
    )
    (table,) = document.items
    assert (document.name, document.language) == ("CN199900001A", "zh")
    assert table.rows == [["化合物", "Kd <10⁻⁵"], ["甲", "45"], ["", "61"]]
    assert table.spans == [Span(1, 0, 2, 1)]
    assert (table.label, table.caption, table.notes) == ("表1", "化合物的活性", ["a三次的平均值"])
    assert table.mentions == ["结果见表1和表2。"]


def test_covered_cells_that_are_written_out_shift_nothing():
    (table,) = chinese(counted_from_one("甲:2|45", "|61")).items
    assert table.rows == [["甲", "45"], ["", "61"]]


def test_a_sentence_above_a_table_is_no_caption():
    (table,) = chinese("表1显示了结果。", counted_from_one("甲|45", "乙|61")).items
    assert (table.caption, table.before) == ("", "表1显示了结果。")


def test_japan_labels_by_number_and_shares_one_image_name():
    front = f"<publication-reference>{number('JP', '2021999901', '公開特許公報(A)')}</publication-reference>"
    pictures = "".join(
        f'<tables num="{n}"><img id="00000{n}" file="2021999901.tif"/></tables>' for n in (1, 2, 3)
    )
    body = f"<description><p>結果を表１〜２に示す。{pictures}</p></description>"
    document = read_one(st36("jp-official-gazette", front, body, 'lang="ja"', "EUC-JP"))
    assert document.name == "JP2021999901A"
    assert [(t.label, t.images[0].name, len(t.mentions)) for t in document.items] == [
        ("表1", "2021999901000001.tif", 1),
        ("表2", "2021999901000002.tif", 1),
        ("表3", "2021999901000003.tif", 0),
    ]


@pytest.mark.parametrize(
    "front",
    [
        f"<publication-reference>{number('KR', '10-2021-0999901', 'A')}</publication-reference>",
        "<KR_OpenNumber>10-2021-0999901</KR_OpenNumber><KR_OpenDate>2021년03월18일</KR_OpenDate>",
    ],
)
def test_korea(front):
    text = f'<p>결과는 표 1에 나타내었다.</p><p><tables num="1"><table>{GROUP}</table></tables></p>'
    document = read_one(st36("KIPO", front, f"<description>{text}</description>", encoding="EUC-KR"))
    (table,) = document.items
    assert (document.name, document.date) == ("KR20210999901A", "2021-03-18")
    assert (table.label, table.rows, len(table.mentions)) == ("표 1", ROWS, 1)


def test_st96():
    rows = """<c:TableHead><c:Row><c:Entry t:namest="a" t:nameend="b">Salt</c:Entry><c:Entry>K</c:Entry>
    </c:Row></c:TableHead><c:TableBody><c:Row><c:Entry>1</c:Entry><c:Entry>H<c:Sub>2</c:Sub>O</c:Entry>
    <c:Entry>10<c:Sup>5</c:Sup></c:Entry></c:Row><c:Row><c:Entry>2</c:Entry><c:Entry><c:Image>
    <c:FileName>C1.TIF</c:FileName><c:HeightMeasure>7</c:HeightMeasure></c:Image></c:Entry></c:Row></c:TableBody>"""
    columns = "".join(f'<t:colspec t:colname="{name}"/>' for name in "abc")
    document = read_one(
        f"""<PatentPublication xmlns="urn:p" xmlns:c="urn:c" xmlns:t="urn:t" c:languageCode="en">
        <BibliographicData><PatentPublicationIdentification><c:IPOfficeCode>CA</c:IPOfficeCode>
        <PublicationNumber>9900001</PublicationNumber><c:PatentDocumentKindCode>C</c:PatentDocumentKindCode>
        <c:PublicationDate>2021-03-18</c:PublicationDate></PatentPublicationIdentification>
        <IPCRClassification><Section>C</Section><Class>07</Class><Subclass>D</Subclass><MainGroup>213</MainGroup>
        <Subgroup>04</Subgroup></IPCRClassification><Applicant><c:EntityName>Alpha AG</c:EntityName>
        </Applicant></BibliographicData><Description><c:P><c:Table><c:IPOASISTable c:id="T1">
        <c:TableTitle>Table 4</c:TableTitle>
        <c:TableGroup t:cols="3">{columns}{rows}</c:TableGroup></c:IPOASISTable></c:Table></c:P></Description>
        </PatentPublication>""".encode()
    )
    (table,) = document.items
    assert (document.name, document.date, document.ipc) == ("CA9900001C", "2021-03-18", ["C07D 213/04"])
    assert (document.applicant, table.id, table.label) == ("Alpha AG", "T1", "Table 4")
    assert table.rows == [["Salt", "", "K"], ["1", "H2O", "10⁵"], ["2", "", ""]]
    assert (table.spans, table.images[0].name) == ([Span(0, 0, 1, 2)], "C1.TIF")


def test_spans_without_column_specifications():
    rows = '<row><entry namest="col1" nameend="col2">Found</entry><entry>mp</entry></row>'
    rows += "<row><entry>1</entry><entry>2</entry><entry>3</entry></row>"
    body = f'<description><table><tgroup cols="3"><tbody>{rows}</tbody></tgroup></table></description>'
    document = read_one(st36("patent-document", "", body, 'country="EP" doc-number="990001" kind="B1"'))
    assert (document.name, document.items[0].rows) == ("EP0990001B1", [["Found", "", "mp"], ["1", "2", "3"]])


def test_an_unknown_office_is_named_by_its_file():
    document = read_one(f"<gazette><text><table>{GROUP}</table></text><claims/></gazette>".encode())
    assert (document.name, document.items[0].rows) == ("patent", ROWS)


def article(pmc):
    cells = "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in ROWS)
    front = f'<front><article-meta><article-id pub-id-type="pmc">{pmc}</article-id></article-meta></front>'
    body = f"<body><table-wrap><table>{cells}</table></table-wrap></body>"
    return f'<article xmlns="urn:jats">{front}{body}</article>'


def test_articles_and_patents_are_found_in_an_envelope():
    records = "".join(f"<record><metadata>{article(pmc)}</metadata></record>" for pmc in (1, 2))
    harvest = f'<OAI-PMH xmlns="urn:oai"><ListRecords>{records}</ListRecords></OAI-PMH>'.encode()
    patents = (us_patent(simple()), ep_patent(simple()))
    answer = b"<response><hits>%s</hits></response>" % b"".join(p.split(b">\n", 2)[2] for p in patents)
    documents, skipped = read({"harvest.xml": harvest, "answer.xml": answer})
    assert [document.name for document in documents] == ["PMC1", "PMC2", "US9900001B2", "EP9900001B1"]
    assert (documents[1].items[0].rows, skipped) == (ROWS, [])


def test_an_envelope_with_nothing_known_in_it_is_refused():
    _, (skipped,) = read({"a.xml": b"<response><article><head>Not JATS</head></article></response>"})
    assert skipped.failed and "<response>" in skipped.reason


def test_context_that_thousands_of_tables_share_is_bounded():
    prose = "".join(f"<p>{'Salt ' * 2000}{n}: see Tables 1 to 500. {'Acid ' * 2000}</p>" for n in range(50))
    data = us_patent(prose + "".join(simple(n, f"T{n}", f"TABLE {n}") for n in range(1, 501)))
    found = read_one(data).items
    assert sum(len(text) for table in found for text in (table.before, *table.mentions)) < 4 * len(data)
    assert all("see Tables 1 to 500" in table.mentions[0] for table in found)


@needs_shared
def test_real_files_of_other_offices():
    found = list(read_paths([SHARED / "data/sources/offices"]))
    assert all(isinstance(document, SourceDocument) and document.applicant for document in found)
    assert [(document.name, len(document.items), len(document.items[0].rows)) for document in found] == [
        ("CN104223352A", 1, 23),
        ("CN104223352A", 1, 23),
        ("CN113784721A", 2, 4),
        ("EP1122254B1", 81, 4),
        ("JP2021041306A", 1, 1),
        ("JP2021044249A", 4, 1),
        ("US8936998B2", 1, 6),
    ]
    assert found[0].items == found[1].items
