"""An invented manuscript that uses no styles, and its published version in JATS and Elsevier's XML."""
# ruff: noqa: E501

from io import BytesIO

import docx
from django.core.files.uploadedfile import SimpleUploadedFile
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from tests.support.team import run_jobs

TITLE = "Copper-free coupling of aryl iodides in warm brine"
ABSTRACT = (
    "Cross-coupling usually needs dry solvents and a copper salt. We show that aryl iodides couple with terminal "
    "alkynes in warm brine when a sulfonated phosphine holds the palladium in solution. Twelve substrates gave "
    "their products in good yield, and the aqueous phase could be reused five times without loss of activity."
)
OPENING = (
    "Alkynes joined to aromatic rings are found in dyes, drugs and molecular wires [1]. The classical route to them "
    "relies on copper, which also promotes the unwanted pairing of two alkynes [2].",
    "Water would be a cheaper and safer medium than the amines in common use, but most ligands do not dissolve "
    "in it, and salt was long thought to poison the catalyst. Nobody seems to have tested that belief.",
)
FINDINGS = (
    "Table 1 shows the yields of the first screen. Electron-poor iodides reacted within an hour at 60 °C."
)
CLOSING = "Brine is a practical solvent for this coupling, and the catalyst survives recycling."
PARAGRAPHS = [
    ("title", TITLE),
    ("authors", "Ines Valtorra, Kenji Obaru and Marta Lindqvale"),
    ("affiliation", "Department of Chemistry, University of Northmere, Northmere 41200, Sweden"),
    ("other", "Corresponding author: ines@example.org"),
    ("heading", "Abstract"),
    ("abstract", ABSTRACT),
    ("keywords", "Keywords: palladium; alkynes; aqueous catalysis"),
    ("heading", "1. Introduction"),
    ("body", " ".join(OPENING)),
    ("heading", "2. Results"),
    ("heading", "2.1 Scope of the iodide"),
    ("body", FINDINGS),
    ("caption", "Table 1. Yields of the coupling in brine"),
    ("heading", "3. Summary of the work"),
    ("body", CLOSING),
    ("heading", "References"),
    ("reference", "1. Harlowe, P. T.; Nakamori, S. Wires from alkynes. J. Invent. Chem. 2011, 14, 220–231."),
    ("reference", "2. Dessert, A.; Quill, R. B. Homocoupling revisited. Imag. Catal. 2016, 3, 45–52."),
]
TEXTS, ROLES = [text for _, text in PARAGRAPHS], [role for role, _ in PARAGRAPHS]

JATS = f"""<article><front><journal-meta><journal-title>Invented Letters</journal-title></journal-meta><article-meta>
<title-group><article-title>Copper-Free Coupling of Aryl Iodides in Warm Brine</article-title></title-group>
<contrib-group>
<contrib><name><surname>Valtorra</surname><given-names>Ines</given-names></name></contrib>
<contrib><name><surname>Obaru</surname><given-names>Kenji</given-names></name></contrib>
<contrib><name><surname>Lindqvale</surname><given-names>Marta</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Redpen</surname></name></contrib></contrib-group>
<aff><institution>Department of Chemistry, University of Northmere</institution><country>Sweden</country></aff>
<abstract><title>Abstract</title><p>{ABSTRACT.replace("We show", "It is shown")}</p></abstract>
<kwd-group><kwd>palladium</kwd><kwd>alkynes</kwd><kwd>aqueous catalysis</kwd></kwd-group></article-meta></front>
<body><sec><label>1</label><title>Introduction</title><p>{OPENING[0]}</p><p>{OPENING[1]}</p></sec>
<sec><label>2</label><title>Results</title><sec><label>2.1</label><title>Scope of the iodide</title>
<p>{FINDINGS}<table-wrap><label>Table 1</label><caption><p>Yields of the coupling in brine.</p></caption>
<table><tr><td><p>91</p></td></tr></table></table-wrap></p></sec></sec>
<sec><label>3</label><title>General outlook</title><p>{CLOSING}</p></sec></body>
<back><ref-list><title>References</title>
<ref><element-citation><name><surname>Dessert</surname><given-names>Alma</given-names></name><name><surname>Quill</surname>
<given-names>Rory</given-names></name><year>2016</year><article-title>Homocoupling revisited</article-title>
<source>Imaginary Catalysis</source><volume>3</volume><fpage>45</fpage></element-citation></ref>
<ref><mixed-citation>Harlowe PT, Nakamori S (2011) Wires from alkynes. J Invent Chem 14:220</mixed-citation></ref>
</ref-list></back></article>""".encode()

ELSEVIER = f"""<full-text-retrieval-response xmlns="http://www.elsevier.com/xml/svapi/article/dtd"
xmlns:ce="http://www.elsevier.com/xml/common/dtd" xmlns:sb="http://www.elsevier.com/xml/common/struct-bib/dtd">
<coredata><title>Not the article's own</title></coredata><originalText><article>
<ce:floats><ce:table><ce:label>Table 1</ce:label><ce:caption><ce:simple-para>Yields</ce:simple-para></ce:caption>
<tgroup><tbody><row><entry>91</entry></row></tbody></tgroup>
<ce:table-footnote><ce:note-para>Isolated.</ce:note-para></ce:table-footnote></ce:table></ce:floats>
<head><ce:title>{TITLE}</ce:title><ce:author-group>
<ce:author><ce:given-name>Ines</ce:given-name><ce:surname>Valtorra</ce:surname></ce:author>
<ce:affiliation><ce:textfn>University of Northmere</ce:textfn><affiliation><city>Northmere</city></affiliation></ce:affiliation>
</ce:author-group>
<ce:abstract><ce:section-title>Abstract</ce:section-title><ce:abstract-sec><ce:simple-para>{ABSTRACT}</ce:simple-para>
</ce:abstract-sec></ce:abstract>
<ce:keywords><ce:keyword><ce:text>palladium</ce:text></ce:keyword><ce:keyword><ce:text>alkynes</ce:text></ce:keyword></ce:keywords></head>
<body><ce:sections><ce:section><ce:label>1</ce:label><ce:section-title>Introduction</ce:section-title>
<ce:para>H<ce:inf>2</ce:inf>O is:<ce:list><ce:list-item><ce:para>cheap</ce:para></ce:list-item></ce:list></ce:para>
</ce:section></ce:sections></body>
<tail><ce:bibliography><ce:bibliography-sec><ce:bib-reference><ce:label>[1]</ce:label><sb:reference><sb:author>
<ce:surname>Harlowe</ce:surname></sb:author><sb:title><sb:maintitle>Wires</sb:maintitle></sb:title><sb:date>2011</sb:date>
</sb:reference><ce:source-text>Harlowe, Wires, 2011.</ce:source-text></ce:bib-reference></ce:bibliography-sec>
</ce:bibliography></tail></article></originalText></full-text-retrieval-response>""".encode()

OTHER_JATS = b"""<article><front><article-meta><title-group><article-title>Sleep in migrating geese</article-title>
</title-group></article-meta></front><body><sec><title>Introduction</title><p>Birds that cross oceans cannot land to
rest. We fitted loggers to nine geese and recorded the activity of their brains over two autumn journeys.</p></sec>
</body></article>"""


def saved(word):
    word.save(file := BytesIO())
    return file.getvalue()


def word_file(paragraphs=PARAGRAPHS):
    word = docx.Document()
    for role, text in paragraphs:
        run = word.add_paragraph().add_run(text)
        run.italic = text.startswith("2.1")
        run.bold = role in ("title", "heading") and not run.italic
        run.font.size = Pt(16 if role == "title" else 11)
        if role == "caption":
            for cell, value in zip(word.add_table(2, 2)._cells, ["Iodide", "Yield", "1a", "91"], strict=True):
                cell.text = value
    return saved(word)


def with_body(xml, word=None):
    """A Word file whose body is this WordprocessingML."""
    word = word or docx.Document()
    compatibility = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    word.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')} {compatibility}>{xml}</w:body>"))
    return saved(word)


def upload(person, files, **fields):
    """Imports files, given as {name: bytes}, and returns the report."""
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
    job = person.client.post(f"/api{person.root}imports/", {"files": sent, **fields}).json()
    run_jobs()
    return person.get(f"jobs/{job['id']}/").json()["result"]
