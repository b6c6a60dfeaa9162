import pytest

from calibration.tables import read_table
from phrasebook import PhrasebookError
from phrasebook.book import APARTMENT, Phrase, read_phrasebook
from tests.support.data import shared

EXPECTED = (Phrase("Café, or tea?", (("CAFE", "TEA"), ("TEA",))), Phrase("Yes.", (("YES",),)))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('text,signs\n"Café, or tea?",CAFE TEA\nYes.,YES\n"Café, or tea?",TEA\n', "utf-8"),
        ("My book;\r\n\r\nSigns;Text\r\ncafe  tea;Café, or tea?\r\n;\r\ntea; Café, or tea? \r\nyes;Yes.", "cp1252"),
        ("TEXT\tnote\tSIGNS\nCafé, or tea?\tx\tCAFE TEA\nCafé, or tea?\t\tTEA\nYes.\t\tYES\n", "utf-16"),
        ('"text","signs"\r"Café,\ror tea?","CAFE TEA"\r"Café, or tea?",TEA\rYes.,YES\rYes.,YES', "utf-8-sig"),
    ],
)
def test_a_book_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "book.csv").write_bytes(text.encode(encoding))
    assert read_phrasebook(tmp_path / "book.csv").phrases == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("text,signs\n", "has no phrases"),
        ("text,gloss\nYes.,YES", "no column named signs"),
        ("text,signs\nYes.,YES\nNo.,", "line 3: 'No.' has no signs"),
        ("text,signs\nYes, please.,YES", "line 2: more cells"),
        ('text,signs\n"Yes.,YES\nNo.,NO', "line 2: the quotes"),
    ],
)
def test_a_bad_book_names_its_fault(tmp_path, text, message):
    (tmp_path / "book.csv").write_text(text)
    with pytest.raises(PhrasebookError, match=message):
        read_phrasebook(tmp_path / "book.csv")


def test_the_shipped_book_spells_its_glosses_as_the_asl_corpus_does():
    corpus = {sign for take in read_table(shared("corpora/asl_apartment.csv.gz")) for sign in take.signs}
    assert read_phrasebook(APARTMENT).signs <= corpus
