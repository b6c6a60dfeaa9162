from collections import Counter

import pytest

from calibration.exchange.tables import read_table
from calibration.teaching.lessons import lessons
from phrasebook.book import COMMITS, MUST_ASK, QUICK, SHIPPED, form_of, read_phrasebook
from phrasebook.checking import false_slots, signed_alike
from tests.support.data import APARTMENT, shared

BOOK = read_phrasebook(APARTMENT)


@pytest.mark.parametrize("name", ["apartment", "doctor", "lawyer", "emergency", "airport"])
def test_a_shipped_book_is_complete_and_only_forms_share_a_pattern(name):
    book = read_phrasebook(SHIPPED[name])
    tags = Counter(tag for phrase in book.phrases for tag in phrase.tags)
    assert len(book.phrases) >= (300 if name == "apartment" else 50)
    assert 10 <= tags[QUICK] <= 12 and 10 <= tags[MUST_ASK] <= 14 and tags[COMMITS]
    assert all(phrase.topic and not false_slots(phrase.text) for phrase in book.phrases)
    assert all(form_of(phrase.text) == "question" for phrase in book.phrases if phrase.text.startswith(("Is ", "Can ")))
    assert signed_alike(book) == {}
    assert len(book.signs & BOOK.signs) > len(book.signs) * 0.6


def test_the_apartment_book_has_few_signs_and_all_those_of_the_asl_corpus():
    corpus = {sign for take in read_table(shared("corpora/asl_apartment.csv.gz")) for sign in take.signs}
    assert corpus <= BOOK.signs
    assert len(BOOK.signs) <= 155


def test_the_first_lesson_is_short_and_starts_a_viewing():
    lesson = next(lessons(BOOK, {}))
    wanted = {"I am Deaf. This device speaks for me.", "Please write it down.", "How much is the rent?"}
    assert wanted <= {phrase.text for phrase in lesson.unlocks}
    assert lesson.minutes < 6
