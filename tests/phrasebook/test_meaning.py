import json

import pytest

from calibration.profile import Profile
from device.simulation.signer import SimulatedSigner
from phrasebook.book import SHIPPED, Phrase, Phrasebook, read_phrasebook
from phrasebook.glossing import words_in
from phrasebook.lexicon import NearWords, common_words
from phrasebook.ranking import Ranker, search
from phrasebook.reach import signable
from phrasebook.translator import Translator
from recognizer.base.model import load_base_model
from recognizer.search.viterbi import Hypothesis
from tests.phrasebook.slips import first, share_found, signers_sentences
from tests.support.commands import Headless, failure, objects, output, run

TEXTS = [
    "Is the train near?",
    "I have a pet.",
    "I need to change my appointment.",
    "I have an appointment.",
    "How much is the rent?",
    "The teacher gave John her keys.",
    "It costs {amount}.",
    "\N{CJK UNIFIED IDEOGRAPH-4F60}\N{CJK UNIFIED IDEOGRAPH-597D}",
]
BOOK = Phrasebook(tuple(Phrase(text, ()) for text in (*TEXTS, "...")))


@pytest.fixture
def english(tmp_path):
    (path := tmp_path / "english.csv").write_text("\n".join(["text", *TEXTS]), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("signed", "number"),
    [
        ("NEAR SUBWAY", 0),
        ("ANIMAL ME HAVE", 1),
        ("APPOINTMENT POSTPONE", 2),
        ("RENT PRICE", 4),
        ("KEY TEACH+AGENT GIFT FS-JOHN", 5),
        ("NINE HUNDRED DOLLAR", 6),
    ],
)
def test_any_fitting_signs_find_a_phrase_by_its_english(signed, number):
    assert first(Ranker(BOOK), tuple(signed.split()), 1) == [TEXTS[number]]


@pytest.mark.parametrize(
    ("gloss", "words"),
    [
        ("FS-JOHN", "john"),
        ("#IF", "if"),
        ("HEAR/LISTEN_2", "hear listen"),
        ("DRIVE+AGENT", "driver"),
        ("KNOW+NEG", "know not"),
        ("CAN'T", "can not"),
        ("IX-1P", "me"),
        ("POSS-3P:I", "ix"),
        ("SCL:3", "scl"),
        ('5"WAIT"', ""),
        ("UNCLE", "uncle"),
    ],
)
def test_a_linguists_gloss_gives_up_its_words(gloss, words):
    assert words_in(gloss) == tuple(words.split())


@pytest.mark.parametrize("pair", ["hot cold", "cheap expensive", "accept refuse", "guilty innocent", "buy sell"])
def test_opposites_are_not_near(pair):
    one, other = pair.split()
    near = NearWords(common_words()).of
    assert near(one) and other not in near(one) and one not in near(other)


def test_a_sign_that_fits_nearly_as_well_as_the_best_finds_its_phrase():
    rivals = [{"ELEPHANT": 0.0, "SUBWAY": 0.05}, {"HAVE": 0.0, "NEAR": 0.05}]
    [match] = Ranker(BOOK).rank([Hypothesis(("ELEPHANT", "HAVE"), 0)], limit=1, rivals=rivals)
    assert match.phrase.text == TEXTS[0]


def test_a_way_that_fits_as_a_whole_beats_a_loose_match_of_rivals():
    ranker = Ranker(Phrasebook((*BOOK.phrases, Phrase("Hello.", (("HELLO", "ALL"),)))))
    free, rivals = [Hypothesis(("GIRAFFE",), 0)], [{"GIRAFFE": 0.0, "NEAR": 0.15}]
    for shortfall, text in ((2, "Hello."), (30, TEXTS[0])):
        assert ranker.rank(free, [Hypothesis(("HELLO", "ALL"), -shortfall)], 1, rivals)[0].phrase.text == text


def test_signers_own_glosses_find_their_sentence():
    book, *halves = signers_sentences()
    assert share_found(book, [case for half in halves for case in half]) >= 0.93


def test_a_wearers_model_lists_only_what_it_has_signs_for(model):
    book = Phrasebook((*BOOK.phrases, Phrase("Is a pet allowed?", (("CAT", "OK"),))))
    signer, translator = SimulatedSigner(wearer=9), Translator(model, book)
    result = translator.translate(signer.take(["RENT", "HOW", "MUCH"]).frames)
    assert (result.phrases[0], result.signs, result.rejected) == (TEXTS[4], ("RENT", "HOW", "MUCH"), False)
    assert {TEXTS[0], TEXTS[5], "Is a pet allowed?"}.isdisjoint(each.text for each in signable(book, model).phrases)
    assert translator.translate(signer.take(["HELLO"]).frames).rejected


def test_the_base_model_reaches_a_phrase_whose_ways_it_lacks():
    book = Phrasebook((Phrase("Is the train near?", (("METRO", "CLOSE-BY"),)), Phrase("Xyzzy.", (("PLUGH",),))))
    assert signable(book, load_base_model()).phrases == book.phrases[:1]


def test_phrases_answers_each_line_of_its_input(english):
    done = run("phrases", "-", "--phrasebook", english, "--json", input="subway near\n\nfs-JOHN IX\nDCL ?? +\n")
    answers = [json.loads(line)["phrases"] for line in done.stdout.splitlines()]
    assert [len(each) for each in answers] == [5, 0, 5, 5]
    assert (answers[0][0], answers[2][0]) == (TEXTS[0], TEXTS[5])
    assert "--search" in failure("phrases", "-", "--search", "rent")


def test_english_alone_is_checked_imported_exported_and_signed(english, tmp_path):
    english.write_text("text,topic,tags\nMy parrot is quiet.,Pets,quick\nThe sauna is hot.,,")
    assert "No mistakes in 2 phrases" in run("book", "check", english).stderr
    assert "2 added, 0 changed" in output("book", "import", english)
    output("book", "export", sheet := tmp_path / "all.csv")
    assert "2 added, 0 changed" in output("book", "import", sheet)
    assert (
        Phrase("My parrot is quiet.", (), "Pets", frozenset({"quick"})) in Profile.named("default").phrasebook().phrases
    )
    assert objects("phrases", "MY", "PARROT", "SILENT")[0] == {"text": "My parrot is quiet.", "signs": []}


def test_the_simulated_signer_wears_a_book_of_only_english(english):
    english.write_text("text\nHow much is the rent?\nI have a pet.")
    with Headless("run", "--glove", "sim", "--phrasebook", english) as session:
        session.expect("link", up=True)
        session.perform()
        assert session.expect("choices")["phrases"][0] == "How much is the rent?"
    assert run("lessons", "--phrasebook", english).returncode == 0


def test_search_goes_by_meaning_and_shows_nothing_sooner_than_nonsense():
    texts = ["I need a tow truck.", "There is blood.", "This is an emergency.", "I am different.", "Is the train near?"]
    phrases = [Phrase(text, ()) for text in texts]
    for typed, found in {
        "bleeding": [1],
        "I am bleeding": [1],
        "911": [2],
        "subway": [4],
        "rent": [],
        "I am sad": [],
    }.items():
        assert [each.text for each in search(phrases, typed)] == [texts[number] for number in found], typed
    emergency = read_phrasebook(SHIPPED["emergency"]).phrases
    assert "9 1 1" in search(emergency, "911")[0].text
    assert all("tow" not in each.text for each in search(emergency, "bleeding"))


def test_a_mistyped_book_and_a_search_that_finds_nothing_are_told_of():
    assert "airport, apartment, doctor" in failure("phrases", "--phrasebook", "docter")
    done = run("phrases", "--search", "zzzz")
    assert (done.stdout, done.stderr.strip()) == ("", "No phrase is like 'zzzz'.")
