import pytest

from device.simulation.signer import SimulatedSigner
from phrasebook.book import APARTMENT, Phrasebook, read_phrasebook
from phrasebook.ranking import Ranker, search
from phrasebook.translator import Translator
from recognizer.search import Hypothesis
from tests.support.data import SENTENCES

BOOK = read_phrasebook(APARTMENT)


def test_every_way_of_signing_puts_its_own_phrase_first():
    ranker = Ranker(BOOK)
    for phrase in BOOK.phrases:
        for pattern in phrase.patterns:
            assert ranker.rank([Hypothesis(pattern, 0)], limit=1)[0].phrase == phrase


@pytest.mark.parametrize(
    "signed", ["HELLO ME HAVE RENT", "HELLO ME RENT", "HELLO ME HAVE PAY RENT", "RENT ME HAVE HELLO"]
)
def test_a_missed_extra_or_reordered_sign_still_finds_the_phrase(model, signed):
    book = Phrasebook.of([*((" ".join(signs), signs) for signs in SENTENCES), ("Untaught", ("HELLO", "ME", "CAT"))])
    result = Translator(model, book).translate(SimulatedSigner(wearer=9).take(signed.split()).frames)
    assert result.phrases[0] == "HELLO ME HAVE RENT"
    assert "Untaught" not in result.phrases
    assert not result.rejected


def test_signs_that_match_no_phrase_are_rejected_but_still_listed(model):
    book = Phrasebook.of([("Rent?", ("RENT", "HOW", "MUCH"))])
    result = Translator(model, book).translate(SimulatedSigner(wearer=9).take(["PET", "ALLOW"]).frames)
    assert (result.phrases, result.rejected) == (("Rent?",), True)


def test_search_forgives_a_slip():
    assert "elevator" in search(BOOK.phrases, "ELEVATER")[0].text
    assert search(BOOK.phrases, "zzzz") == []
