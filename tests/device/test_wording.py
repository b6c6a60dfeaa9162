import pytest
from piper.phonemize_espeak import EspeakPhonemizer

from device.speech.wording import as_spoken


def phonemes(text):
    said = "".join("".join(sentence) for sentence in EspeakPhonemizer().phonemize("en-us", text))
    return [sound for sound in said if sound not in " ,.\N{MODIFIER LETTER VERTICAL LINE}ˌ"]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$1,200", "one thousand two hundred dollars"),
        ("$12.50", "twelve dollars and fifty cents"),
        ("$1", "one dollar"),
        ("$0.05", "five cents"),
        ("$1.5k", "one point five thousand dollars"),
        ("$5-$6", "five dollars to six dollars"),
        ("3:30 PM", "three thirty PM"),
        ("9:00 AM", "nine AM"),
        ("9:05", "nine oh five"),
        ("9:00", "nine o'clock"),
        ("on March 3rd", "on March third"),
        ("May 12", "May twelfth"),
        ("(404) 555-0123", "four zero four, five five five, zero one two three"),
        ("4045550123", "four zero four, five five five, zero one two three"),
        ("+44 20 7946 0958", "plus four four, two zero, seven nine four six, zero nine five eight"),
        ("Call 911.", "Call nine one one."),
        ("jo_lee22@example.com", "jo underscore lee two two, at example dot com"),
    ],
)
def test_piper_says_it_as_a_person_would(written, said):
    assert phonemes(as_spoken(written, {})) == phonemes(said)


@pytest.mark.parametrize("text", ["From 900-1200 square feet.", "Unit 1911, floor 3.", "In May 2027.", ""])
def test_other_numbers_are_left_alone(text):
    assert as_spoken(text, {}) == text


def test_corrections_take_whole_words_in_any_case_the_longest_first_and_only_once():
    say_as = {"Ana": "Ah-na", "ana maria": "Anna Ma-ree-a", "Anna": "wrong", "O'Dea": r"Oh \1 Day", " ": "wrong"}
    text = "ANA, Ana Maria, a banana and O\N{RIGHT SINGLE QUOTATION MARK}Dea's ana@example.com"
    assert as_spoken(text, say_as) == r"Ah-na, Anna Ma-ree-a, a banana and Oh \1 Day's Ah-na, at example dot com"
