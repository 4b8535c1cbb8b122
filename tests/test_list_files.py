import gzip

import pytest

from firmware_sim.material import speak, towns
from pygrapheme import GraphemeError, LeftOutWarning, NameList, Recognizer
from pygrapheme.lexicon.reader import read_table

CLEAN = """name\tid\tweight\tgroup
Köln\t05315\t1084831\tWest
Müller, Anna\t7\t950\tSüd
Gießen\tx\t91255\tWest
"""
EXCEL = """Name;ID;Einwohner;Bundesland\r
Köln;05315;1.084.831;West\r
Müller, Anna;7;950;Süd\r
Gießen;x;91.255;West\r
"""
COMMAS = """name,id,weight,group
Köln,05315,"1,084,831",West
"Müller, Anna",7,950,Süd
Gießen,x,"91,255",West"""

SAVED = {
    "cp1252.csv": EXCEL.encode("cp1252"),
    "bom.csv": EXCEL.encode("utf-8-sig"),
    "unicode text.txt": EXCEL.replace(";", "\t").encode("utf-16"),
    "title.csv": (
        "Orte, Stand 2026;;;\r\n;;;\r\n" + EXCEL.replace("Süd\r\n", "Süd\r\n;;;\r\n\r\n")
    ).encode(),
    "sep.csv": ("sep=;\r\n" + EXCEL).encode(),
    "mac.csv": EXCEL.replace("\r\n", "\r").encode(),
    "spaces.csv": EXCEL.replace(";", " ; ")
    .replace("1.084.831", "1 084 831")
    .replace("91.", "91")
    .encode(),
    "total.csv": (EXCEL + "Summe;;1.177.036;\r\n").encode(),
    "commas.csv": COMMAS.encode(),
    "packed.tsv.gz": gzip.compress(CLEAN.encode()),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_table_equals_the_clean_one(saved, name):
    assert NameList(saved(name, SAVED[name])).image == NameList(saved("clean.tsv", CLEAN)).image


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_lists_keep_their_umlauts_in_every_encoding(saved, encoding):
    texts = [text for text in towns().texts[::20] if not text.isascii()]
    for chosen in [*([text] for text in texts), texts[:3], texts]:
        assert read_table(saved("a.txt", "\r\n".join(chosen).encode(encoding))).texts == chosen


def test_a_tsv_may_quote_its_cells_or_have_stray_quotation_marks(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text('name\tid\n"Der\t1\nUlm\t2\nAlte"\t3\n')
    assert list(read_table(path).texts) == ['"Der', "Ulm", 'Alte"']
    path.write_text('name\tid\n"Der\nAlte"\t1\n"""Ulm"""\t2\n')
    assert list(read_table(path).texts) == ["Der Alte", '"Ulm"']


def test_a_text_file_is_never_split_at_commas_or_quotes(saved):
    table = read_table(saved("a.txt", 'Müller, Anna\n\n  "Zur Post" Gasthof \nOrt\n'))
    assert (table.texts, table.lines) == (["Müller, Anna", '"Zur Post" Gasthof', "Ort"], [1, 3, 4])


def test_a_name_that_is_also_a_heading_hides_no_names(saved):
    assert read_table(saved("a.csv", "Ulm\nOrt\nBonn\n")).texts == ["Ulm", "Ort", "Bonn"]
    assert read_table(saved("b.txt", "Müller, Anna\nSender, Kontakt\n")).texts[0] == "Müller, Anna"


def test_ids_and_groups_come_back(saved):
    best = Recognizer(saved("a.tsv", CLEAN)).recognize(speak("Köln"), 16_000).results[0]
    assert (best.name, best.id, best.group) == ("Köln", "05315", "West")
    numbered = Recognizer(saved("b.csv", "id;Ort\n4000000000.0;Köln\n2.0;Ulm"))
    assert numbered.recognize(speak("Köln"), 16_000).results[0].id == 4_000_000_000


def test_columns_are_found_by_heading(saved):
    streets = read_table(saved("a.csv", "Ort;Straße\nKöln;Hohe Straße\n"))
    assert (streets.texts, streets.groups) == (["Hohe Straße"], ["Köln"])
    assert read_table(saved("b.csv", "Nachname;Vorname\nMüller;Anna\n")).texts == ["Anna Müller"]
    chosen = read_table(
        saved("c.csv", "Kanal;Hörer\nWDR 5;0,5\n"), {"name": "Kanal", "weight": "Hörer"}
    )
    assert (chosen.texts, chosen.weights) == (["WDR 5"], [0.5])


def test_vcards(saved):
    cards = (
        "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Anna Mül\r\n ler\r\nNICKNAME:Änne\r\nEND:VCARD\r\n"
        "BEGIN:VCARD\r\nVERSION:2.1\r\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:K=C3=B6hler;J=\r\n"
        "an;;;\r\nTEL;CELL:123\r\nEND:VCARD\r\n"
        "BEGIN:VCARD\r\nVERSION:4.0\r\nORG:Taxi Nord\r\nEND:VCARD\r\n"
        "BEGIN:VCARD\r\nVERSION:3.0\r\nTEL:456\r\nEND:VCARD\r\n  \r\n"
    )
    with pytest.warns(LeftOutWarning, match=r"a\.vcf:17"):
        names = NameList(saved("a.vcf", cards))
    assert sorted(names.spoken_forms()) == [
        ("Anna Müller", "anna müller"),
        ("Anna Müller", "änne"),
        ("Jan Köhler", "jan köhler"),
        ("Taxi Nord", "taxi nord"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name;weight\nUlm;viele\n", r"a\.csv:2: the weight 'viele'"),
        ("a.tsv", "name\tweight\nUlm\t1.234\nBonn\t7\n", r"a\.tsv:2: .* thousands or decimals"),
        ("a.csv", "name,weight\nMüller, Anna,3\n", r"a\.csv:2: more cells"),
        ("a.csv", "Ulm;5\nBonn;7\n", r"a\.csv:1: there are several columns"),
        ("a.csv", "Ulm;Dorf\nKiel;Stadt\nBonn;Dorf\n", r"a\.csv:1: there are several columns"),
        ("a.csv", 'name;id\n"Ulm;1\nBonn;2\n', r"a\.csv:2: .* quotation mark"),
        ("a.csv", 'name;group\nUlm;"Süd\nBonn;West\n', r"a\.csv:2: .* quotation mark"),
        ("a.txt", "", "no names"),
        ("a.txt", b"\x00\x01\x02\xff\xfe\x81", "not a UTF-8"),
        ("a.tsv.gz", b"name", r"a\.tsv\.gz: Not a gzipped"),
        ("a.lex", b"name", "not an image"),
        ("a.vcf", "BEGIN:VCARD\nFN:Anna\n", r"a\.vcf:1: this vCard is broken"),
    ],
)
def test_an_unclear_file_gets_an_error_that_names_the_cause(saved, name, content, message):
    with pytest.raises(GraphemeError, match=message):
        NameList(saved(name, content))
