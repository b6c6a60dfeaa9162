import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from calibration.exchange.tables import read_table
from calibration.teaching.lessons import lessons
from phrasebook.book import COMMITS, MUST_ASK, QUICK, SHIPPED, form_of, read_phrasebook
from phrasebook.checking import false_slots, signed_alike
from recognizer.base.model import load_base_model
from recognizer.spelling.letters import DIGITS
from tests.support.data import shared

BOOKS = {name: read_phrasebook(path) for name, path in SHIPPED.items()}
BOOK = BOOKS["apartment"]
each_book = pytest.mark.parametrize("name", ["apartment", "doctor", "lawyer", "emergency", "airport"])


@each_book
def test_a_shipped_book_is_complete_and_only_forms_share_a_pattern(name):
    book = BOOKS[name]
    tags = Counter(tag for phrase in book.phrases for tag in phrase.tags)
    assert len(book.phrases) >= (450 if name == "apartment" else 120)
    assert 10 <= tags[QUICK] <= 14 and 10 <= tags[MUST_ASK] <= 14 and tags[COMMITS]
    assert all(phrase.topic and phrase.patterns and not false_slots(phrase.text) for phrase in book.phrases)
    assert all(form_of(phrase.text) == "question" for phrase in book.phrases if phrase.text.startswith(("Is ", "Can ")))
    assert signed_alike(book) == {}


@each_book
def test_a_phrase_that_commits_shares_no_way_with_another(name):
    texts = defaultdict(set)
    for text, way in BOOKS[name].rows():
        texts[way].add(text)
    commitments = [phrase for phrase in BOOKS[name].phrases if COMMITS in phrase.tags]
    assert [(each.text, way) for each in commitments for way in each.patterns if len(texts[way]) > 1] == []


@each_book
def test_the_base_model_can_read_a_way_of_nearly_every_phrase(name):
    book = BOOKS[name]
    assert len(book.taught(load_base_model().signs).phrases) >= 0.95 * len(book.phrases)


def test_the_docs_list_the_signs_that_the_base_model_lacks():
    page = (Path(__file__).parents[2] / "docs" / "phrasebooks.md").read_text(encoding="utf-8")
    listed = re.search(r"## Signs that the base model lacks.*?```text(.*?)```", page, re.DOTALL)[1].split()
    assert listed == sorted(set().union(*(book.signs for book in BOOKS.values())) - load_base_model().signs)


def test_the_apartment_book_has_all_the_signs_of_the_asl_corpus():
    corpus = {sign for take in read_table(shared("corpora/asl_apartment.csv.gz")) for sign in take.signs}
    assert corpus <= BOOK.signs


@each_book
def test_the_course_takes_under_45_minutes_and_has_the_quick_phrases_and_the_checklist(name):
    course = list(lessons(BOOKS[name], {}))
    unlocked = {phrase.text for lesson in course for phrase in lesson.unlocks}
    assert {phrase.text for phrase in BOOKS[name].phrases if phrase.tags & {QUICK, MUST_ASK}} <= unlocked
    assert len(unlocked) > 0.7 * len(BOOKS[name].phrases)
    assert sum(lesson.minutes for lesson in course) < 45


def test_the_first_lesson_is_short_and_starts_a_viewing():
    lesson = next(lessons(BOOK, {}))
    wanted = {"I am Deaf. This device speaks for me.", "Please write it down.", "How much is the rent?"}
    assert wanted <= {phrase.text for phrase in lesson.unlocks}
    assert lesson.minutes < 6


def test_the_course_teaches_numbers_early_and_real_signs_before_makeshifts():
    course = list(lessons(BOOK, {}))
    assert {*DIGITS[1:], "HUNDRED", "THOUSAND"} <= {sign for lesson in course[:4] for sign in lesson.signs}
    taught = {sign for lesson in course for sign in lesson.signs}
    assert {"HOW-MANY", "DON'T-WANT", "DON'T-KNOW", "NOT-YET", "NONE", "FINISH", "YOUR"} <= taught
    assert taught.isdisjoint({"MANY", "VOLUNTEER", "SIREN"})
