import pytest

from annotation.formats.base import xml
from modelling.core.errors import UserError

DOCTYPES = [
    "",
    '<!DOCTYPE a SYSTEM "a.dtd">',
    '<!DOCTYPE a PUBLIC "-//NLM//DTD JATS//EN" "http://dtd.invalid/a.dtd">',
    '<!DOCTYPE a [<!ENTITY % part SYSTEM "a.dtd"> %part;]>',
    "<!DOCTYPE a [ ]>",
]


@pytest.mark.parametrize("doctype", DOCTYPES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_dtd_is_opened_or_needed(doctype, encoding, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.dtd").write_text('<!ENTITY mgr "wrong"> <!ENTITY own "wrong"> <!NOT A DTD')
    text = '<a open="&lsqb;">5 &mgr;g, 10&ndash;12 &own; &amp;deg; <![CDATA[&deg;]]></a>'
    root = xml.parse(f'<?xml version="1.0" encoding="{encoding}"?>{doctype}{text}'.encode(encoding))
    assert (root.get("open"), root.text) == ("[", "5 μg, 10–12 &own; &deg; &deg;")


@pytest.mark.parametrize("declared", ['e "x"', 'e SYSTEM "a.txt"', '% e "x"', 'deg "x"'])
def test_entities_of_the_files_own_are_refused(declared):
    with pytest.raises(UserError, match="entities of its own"):
        xml.parse(f'<!DOCTYPE a [<!ENTITY % p SYSTEM "p.dtd"><!ENTITY {declared}>]><a>&e;</a>'.encode())


def test_an_id_may_be_used_twice():
    assert len(xml.parse(b'<a><b xml:id="1"/><b xml:id="1"/></a>')) == 2
