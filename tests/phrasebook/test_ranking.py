import pytest

from device.simulation.signer import SimulatedSigner
from phrasebook.book import SHIPPED, Phrasebook, read_phrasebook
from phrasebook.notation import expand, ways_in
from phrasebook.ranking import Ranker, closest, search
from phrasebook.translator import MIN_CLOSENESS, Translator
from recognizer.search.viterbi import Hypothesis
from tests.phrasebook.slips import KINDS, first, fresh, share_found, slipped
from tests.support.data import APARTMENT, SENTENCES

BOOK = read_phrasebook(APARTMENT)
RANKER = Ranker(BOOK)


@pytest.mark.parametrize("name", SHIPPED)
def test_every_way_of_signing_puts_just_the_phrases_that_have_it_first(name):
    book = read_phrasebook(SHIPPED[name])
    ranker = Ranker(book)
    for pattern in ranker.patterns:
        owners = {phrase.text for phrase in book.phrases if pattern in phrase.patterns}
        assert set(first(ranker, pattern, len(owners))) == owners


def test_a_phrase_is_followed_by_its_other_forms_however_it_was_signed():
    assert first(RANKER, ("NOT", "EXPENSIVE")) == [
        "That is not expensive.",
        "That is too expensive for me.",
        "Is it expensive?",
    ]
    assert first(RANKER, ("DOG", "ME", "HAVE"), 1) == ["I have a dog."]
    ways = {
        "I have a car.": "CAR MINE | ME HAVE CAR",
        "It is my car.": "THAT CAR MINE",
        "I have no car.": "ME HAVE CAR",
    }
    book = Phrasebook.of((text, way) for text, cell in ways.items() for way in expand(ways_in(cell)))
    assert first(Ranker(book), ("CAR", "MINE"), 2) == ["I have a car.", "I have no car."]


@pytest.mark.parametrize(
    ("signed", "text"),
    [
        ("DEPOSIT PRICE", "How much is the deposit?"),
        ("DEPOSIT HOW-MUCH", "How much is the deposit?"),
        ("NOW APPLY CAN", "Can I apply today?"),
        ("HOUSE ME LIKE", "I like this apartment."),
        ("LOOK-FOR HOME", "I am looking for an apartment."),
        ("YOU ALLOW MY PET", "Are pets allowed?"),
        ("ME PAY ONE THOUSAND THREE HUNDRED FIVE ZERO DOLLAR MONTH", "I can pay {amount} a month."),
        ("FRIDAY ME MOVE CAN", "Can I move in {date}?"),
    ],
)
def test_synonyms_pronouns_and_other_numbers_cost_little(signed, text):
    [match] = RANKER.rank([Hypothesis(tuple(signed.split()), 0)], limit=1)
    assert match.phrase.text == text
    assert match.closeness > MIN_CLOSENESS


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", SHIPPED)
def test_with_one_sign_changed_nine_phrases_in_ten_are_in_the_first_three(name, kind):
    book = read_phrasebook(SHIPPED[name])
    assert share_found(book, [case for seed in range(3) for case in slipped(book, kind, seed)]) >= 0.9


def test_sequences_written_without_seeing_the_patterns_are_in_the_first_three():
    assert len(fresh()) == 100
    assert share_found(BOOK, fresh()) >= 0.95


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


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("ELEVATER", "Is there an elevator?"),
        ("dishw", "Is there a dishwasher?"),
        ("depsit pet", "How much is the pet deposit?"),
        ("how much rent", "How much is the rent?"),
        ("lease end", "Can I end the lease early?"),
        ("including watr", "Is water included?"),
        ("wifi included", "Is internet included?"),
        ("ill take", "I'll take it."),
    ],
)
def test_search_takes_words_in_any_order_unfinished_or_mistyped(typed, text):
    assert search(BOOK.phrases, typed)[0].text == text


def test_search_leaves_out_what_does_not_match():
    assert search(BOOK.phrases, "zzzz") == search(BOOK.phrases, "?") == search((), "rent") == []
    assert all("mold" in phrase.text for phrase in search(BOOK.phrases, "the mold"))


@pytest.mark.parametrize("signs", ["G-Y-M HAVE", "G Y M HAVE", "GYM HAVE"])
@pytest.mark.parametrize("written", ["G-Y-M HAVE", "G Y M HAVE", "GYM HAVE"])
def test_a_spelled_word_is_that_word_however_it_is_written(signs, written):
    book = Phrasebook.of([("Any?", ("HAVE",)), ("Can I work out?", tuple(written.split())), ("Sun?", ("SUN", "HAVE"))])
    assert closest(book, tuple(signs.split()))[0].text == "Can I work out?"


def test_a_lone_sign_is_not_beaten_by_a_lookalike_that_is_a_whole_phrase():
    """The scores are those of a real video of WATER."""
    free = [Hypothesis(("WATER",), 33.47), Hypothesis(("SIX",), 26.0)]
    after_water = {"SAFE": 29.11, "INCLUDE": 28.89, "COST": 28.7, "PROBLEM": 28.61, "GOOD": 28.24, "PRESSURE": 26.91}
    in_book = [Hypothesis(("SIX",), 33.63), *(Hypothesis(("WATER", sign), at) for sign, at in after_water.items())]
    assert "water" in RANKER.rank(free, in_book, 1, [{"WATER": 0.0, "SIX": 0.0935}])[0].phrase.text
