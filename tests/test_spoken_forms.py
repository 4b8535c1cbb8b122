import re
import unicodedata

import pytest
from num2words import num2words

from pygrapheme import GraphemeError, LeftOutWarning, Name, NameList
from pygrapheme.image import MODEL_MAGIC, pack
from pygrapheme.languages.compiler import compile_language
from pygrapheme.lexicon.alphabet import Speller

FORMS = {
    "Dillingen a.d.Donau": "dillingen an der donau; dillingen",
    "DILLINGEN A.D.DONAU": "dillingen an der donau; dillingen",
    "Bad Homburg v. d. Höhe": "bad homburg vor der höhe; bad homburg von der höhe; bad homburg",
    "Frankfurt am Main": "frankfurt am main; frankfurt",
    "Halle (Saale)": "halle saale; halle an der saale; halle",
    "Halle (Saale) Süd": "halle saale süd; halle an der saale süd; halle süd",
    "Schwarzenberg/Erzgeb.": "schwarzenberg erzgebirge; schwarzenberg im erzgebirge; schwarzenberg",
    "Weiden i.d.OPf.": "weiden in der oberpfalz; weiden",
    "Kiel, Landeshauptstadt": "kiel landeshauptstadt; kiel",
    "Weg am Bach": "weg am bach",
    "Am Markt": "am markt",
    "AM MARKT": "am markt",
    "BAD TOELZ": "bad toelz; bad tölz",
    "St. Wendel": "sankt wendel",
    "Dr.-Otto-Leich-Str.": "doktor otto leich straße",
    "Peter-A.-Mayer-Platz": "peter a mayer platz",
    "Hauptstr.": "hauptstraße",
    "Hauptstr": "hauptstraße",
    "Essen Hbf": "essen hauptbahnhof",
    "Straße des 17. Juni": "straße des siebzehnten juni; straße des siebzehnte juni",
    "3. Südwieke": "dritte südwieke; dritter südwieke; drittes südwieke",
    "B 27": "be siebenundzwanzig",
    "A8": "a acht",
    "WDR 5": "we de er fünf",
    "hr3": "ha er drei",
    "ARD Nacht": "ard nacht; a er de nacht",
    "89,0 RTL": "neunundachtzig komma null er te el; neunundachtzig null er te el",
    "MUENCHEN": "muenchen; münchen",
    "Giessen": "giessen; gießen",
    "Soest": "soest",
    "Neuenkirchen": "neuenkirchen",
    "Michael Bauer": "michael bauer",
    "Itzehoe": "itzehoe",
    "Müller, Anna": "müller anna; anna müller",
    "Müller & Söhne": "müller und söhne",
    "Çelik": "celik",
    "René": "rene",
    "Łukasz": "lukasz",
    "Nguyễn": "nguyen",
    "Ольга": "olga",
    "O’Brien": "obrien",
    "Mama ❤": "mama",
}


def forms_of(name):
    return [form for _, form in NameList([name]).spoken_forms()]


@pytest.mark.parametrize("composition", ["NFC", "NFD"])
@pytest.mark.parametrize("written", FORMS)
def test_spoken_forms(written, composition):
    name = unicodedata.normalize(composition, written)
    shown = list(NameList([name]).spoken_forms())
    assert sorted(form for _, form in shown) == sorted(FORMS[written].split("; "))
    assert {text for text, _ in shown} == {name}


def test_numbers_agree_with_num2words(model):
    speller = Speller(model.image)
    for number in [*range(1200), *range(1200, 10_000, 37)]:
        assert speller.written(speller.forms(str(number))[0]) == num2words(number, lang="de")
    for number in range(1, 100):
        ordinal = num2words(number, lang="de", to="ordinal")
        assert speller.written(speller.forms(f"{number}. Weg")[0]) == f"{ordinal} weg"


def test_long_numbers_have_their_everyday_readings():
    assert "te es vau achtzehnhundertsechzig" in forms_of("TSV 1860")
    assert {"el hundertvier", "el eins null vier"} < set(forms_of("L 104"))
    assert forms_of("01067") == ["null eins null sechs sieben"]


def test_users_add_their_own_forms():
    assert set(forms_of(Name("1LIVE", spoken="eins leif | Radio 1"))) == {
        "eins live",
        "eins leif",
        "radio eins",
    }
    assert forms_of(Name("❤", spoken="Schatz")) == ["schatz"]


def test_a_name_that_is_left_out_is_reported_and_keeps_its_row():
    with pytest.warns(LeftOutWarning) as caught:
        names = NameList(["Ulm", "❤", "x" * 201, "", "Bonn"])
    assert [str(warning.message).split(":")[0] for warning in caught] == [
        "names[1]",
        "names[2]",
        "names[3]",
    ]
    assert "too long" in names.left_out[1].reason
    assert len(names) == 5


@pytest.mark.parametrize("names", [[], ["❤"]])
def test_a_list_with_nothing_to_say_is_an_error(names):
    with pytest.raises(GraphemeError, match="no names"):
        NameList(names)


def test_every_real_name_is_speakable_and_comes_back_as_written(corpus):
    from pygrapheme.lexicon.reader import read_table

    for file in ("de-places.tsv.gz", "de-first-names.tsv", "us-cities.tsv"):
        names = NameList(corpus / "lists" / file)
        assert not names.left_out
        assert {name for name, _ in names.spoken_forms()} == set(
            read_table(corpus / "lists" / file).texts
        )


@pytest.fixture(scope="module")
def english():
    speller = Speller(pack(MODEL_MAGIC, compile_language("en")))
    return lambda text: [speller.written(form) for form in speller.forms(text)]


def test_english_numbers_agree_with_num2words(english):
    def said(number, kind):
        return " ".join(w for w in re.findall(r"\w+", num2words(number, to=kind)) if w != "and")

    for number in [*range(300), *range(300, 10_000, 37)]:
        assert english(str(number))[0] == said(number, "cardinal")
        if number % 100:
            assert english(num2words(number, to="ordinal_num"))[0] == said(number, "ordinal")


def test_english_forms(english):
    assert english("W. 42nd St") == [
        f"double you forty second {end}" for end in ("saint", "street")
    ]
    assert english("3 Stars") == english("3stars") == ["three stars"]
    assert "nineteen eighty four" in english("1984")
    assert english("A") == ["ay"]
    assert english("a") == ["a", "ay"]
    assert english("O'Neill") == ["oneill"]
