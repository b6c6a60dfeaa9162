"""A wearer's own phrases, with every column that such a file can have."""

from pathlib import Path

from phrasebook.book import Phrase, Phrasebook
from phrasebook.own import overlaid, own_rows


def test_added_reworded_hidden_and_trimmed_phrases_open_whole():
    shipped = (
        Phrase("I'll take it.", (("ME", "WANT"),), tags=frozenset({"commits"})),
        Phrase("I smoke.", (("ME", "SMOKE"),)),
        Phrase("Are pets allowed?", (("PET", "ALLOW"), ("ALLOW", "PET")), tags=frozenset({"must-ask"})),
    )
    book = overlaid(Phrasebook(shipped), own_rows(Path(__file__).parent / "phrases-1-with-edits.csv"))
    assert set(book.phrases) == {
        Phrase("Is there a pool?", (("SWIM", "HAVE", "HERE"), ("SWIM", "HAVE")), "Fun", frozenset({"quick"})),
        Phrase("Is there a sauna?", ()),
        Phrase("It is a deal.", (("ME", "WANT"),), tags=frozenset({"commits"})),
        Phrase("Are pets allowed?", (("PET", "ALLOW"),)),
    }
