"""Real spelled words and signs, joined. The shipped model has seen these clips, so nothing here measures accuracy."""

import csv
import pickle
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
import pytest

import handsay
from calibration.exchange.tables import read_table, write_table
from calibration.teaching.own_signs import plan_alphabet, plan_numbers
from device.data.frames import Frames
from recognizer.base.model import load_base_model
from recognizer.learning import adapt
from tests.support.commands import Headless, objects, output
from tests.support.data import shared
from tests.support.landmarks import mirrored
from training.clips import clips_of, held_still
from training.joining import joined_takes

SIGNS = ("MY", "NAME", "NEAR", "MONTH", "RENT", "DOLLAR", "ME", "MOVE", "CAN", "FIRST", "HAVE")
WORDS = ("BUS", "APRIL", "MARCH", "STRAW")


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """A spelled word's sign is its letters in lower case."""
    with (Path(__file__).parents[2] / "benchmarks/spelled_clips.csv").open() as file:
        spelled = {row["take"]: row["letters"].lower() for row in csv.DictReader(file) if row["letters"] in WORDS}
    folder, gauge, rng = tmp_path_factory.mktemp("clips"), load_base_model().weights.gauge, np.random.default_rng(0)

    def takes(name, wanted):
        pl.scan_parquet(shared(f"corpora/{name}")).filter(wanted).sink_parquet(folder / name)
        return read_table(folder / name)

    wlasl = takes("wlasl.parquet", pl.col("take").is_in(list(spelled)) | pl.col("signs").is_in(SIGNS))
    named = [replace(take, signs=(spelled.get(take.name, take.signs[0]),)) for take in wlasl]
    digits = takes("asl_stills.parquet", pl.col("signer") == "digits")[::25]
    return [*clips_of(named, gauge), *(held_still(take, gauge, rng) for take in digits)]


@pytest.fixture(scope="module")
def model():
    return handsay.load_model("asl")


@pytest.fixture(scope="module")
def slow():
    return read_table(shared("corpora/fingerspelling.csv.gz"))


def signed(clips, text):
    return replace(joined_takes([tuple(text.split())], clips, Random(0))[0], name="take", signs=())


def table(tmp_path, *takes):
    write_table([replace(take, name=str(at)) for at, take in enumerate(takes)], path := tmp_path / "takes.parquet")
    return path


def test_a_word_is_spelled_with_no_lesson_by_either_hand_and_each_letter_has_its_time(clips, model):
    take = signed(clips, "april")
    for seen in (take, mirrored(take)):
        result = model.recognize(seen, "letters")
        assert (result.signs, result.rejected) == (tuple("APRIL"), False)
        assert all(one[0] < one[1] <= following[0] for one, following in pairwise(result.spans))


def test_a_spelled_word_is_found_among_signs_and_ranks_the_phrase(clips, tmp_path):
    (book := tmp_path / "book.csv").write_text(
        "text,signs\nDo you have a straw?,S-T-R-A-W HAVE\nDo you have a spoon?,SPOON HAVE\nDo you have one?,HAVE\n"
    )
    takes = table(tmp_path, signed(clips, "straw HAVE"), signed(clips, "HAVE"))
    found, plain = objects("recognize", takes, "--model", "asl", "--phrasebook", book)
    assert found["signs"] == [*"STRAW", "HAVE"] and len(found["spans"]) == 6
    assert (found["spelled"][0]["words"][0], found["phrases"][0]) == ("STRAW", "Do you have a straw?")
    assert not found["rejected"]
    assert (plain["spelled"], plain["phrases"][0]) == ([], "Do you have one?")


def test_the_evidence_picks_among_words_and_frames_may_come_in_pieces(clips, model):
    take, stream = signed(clips, "MY NAME march"), model.stream(phrasebook="apartment")
    for first in range(0, len(take.frames), 3):
        stream.push(take.frames[first : first + 3])
    result = stream.finish()
    assert result.signs == model.recognize(take, phrasebook="apartment").signs == ("MY", "NAME", *"MARCH")
    assert result.spelled[0].among(["Marco", "Märch", "Mitch", "Li"])[0] == "Märch"
    assert result.spelled[0].among(["Thompson", "Li"]) == ()
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.long(seconds=20)
def test_spelled_words_and_numbers_fill_slots_in_a_conversation(clips, tmp_path):
    said = {
        "MY NAME april": "My name is April.",
        "march FIRST ME MOVE CAN": "Can I move in on March 1st?",
        "RENT MONTH EIGHT SEVEN FIVE DOLLAR": "Is the rent 875 dollars a month?",
    }
    takes = table(tmp_path, *(signed(clips, signs) for signs in said))
    with Headless("run", "--glove", f"replay:{takes}", "--model", "asl") as session:
        session.expect("link", up=True)
        for text in said.values():
            session.perform()
            assert session.expect("choices")["phrases"][0] == text
            session.send("stop")


def test_a_still_picture_of_a_digit_is_read(tmp_path):
    stills = pl.read_parquet(shared("corpora/asl_stills.parquet")).filter(pl.col("signer") == "digits")[::50]
    stills.write_parquet(tmp_path / "stills.parquet")
    (grammar := tmp_path / "digits.jsgf").write_text(f"public <digit> = {' | '.join(set(stills['signs']))};")
    results = objects("recognize", tmp_path / "stills.parquet", "--model", "asl", "--grammar", grammar)
    assert [each["signs"] for each in results] == [[sign] for sign in stills["signs"]]


def test_no_frames_and_no_hand_spell_nothing(clips, model):
    take = signed(clips, "bus")
    unseen = Frames(take.frames.channels, take.frames.times, take.frames.values * np.nan)
    for frames in (take.frames[:0], unseen):
        result = model.recognize(replace(take, frames=frames), "letters")
        assert (result.signs, result.rejected) == ((), True)


def test_a_wearers_own_form_of_a_letter_is_learned(slow, model, tmp_path):
    """That signer's C is nearly closed, and their A is a tight fist."""
    own = [take for take in slow if take.signer == "s4"]
    letters = table(tmp_path, *(take for take in own if len(take.signs) == 1))
    output("adapt", letters, "--model", "asl", "--out", tmp_path / "own.model")
    word = next(take for take in own if take.signs == tuple("CAR"))
    assert model.recognize(word, "letters").signs != word.signs
    assert handsay.load_model(tmp_path / "own.model").recognize(word, "letters").signs == word.signs


def test_two_letters_shown_under_each_others_name_are_put_right(slow):
    other = {("L",): ("Y",), ("Y",): ("L",), ("B",): ("B",)}
    shown = [replace(take, signs=other[take.signs]) for take in slow if take.signer == "s4" and take.signs in other]
    assert adapt(load_base_model(), shown).own_letters.swapped == {"L": "Y", "Y": "L"}


def test_a_taught_sign_that_looks_like_spelling_is_that_sign_under_a_book_too(clips, model, tmp_path):
    take = signed(clips, "bus")
    assert model.recognize(take, "free").spelled
    mine = model.adapt(replace(take, signs=("MY-STOP",)))
    assert mine.recognize(take, "free").signs == ("MY-STOP",)
    (book := tmp_path / "book.csv").write_text("text,signs\nIs it near?,NEAR\nIs my stop near?,MY-STOP NEAR\n")
    assert mine.recognize(signed(clips, "bus NEAR"), phrasebook=book).signs == ("MY-STOP", "NEAR")


def test_a_shaken_letter_is_its_sign_even_when_pictures_are_lost(model):
    frames, rng = handsay.import_logs(shared("video/signs/BATHROOM.mp4"))[0].frames, np.random.default_rng(0)
    takes = [handsay.Take("", frames[np.flatnonzero(rng.random(len(frames)) > 0.25)]) for _ in range(8)]
    for result in model.recognize_all(takes, phrasebook="apartment"):
        assert not result.spelled and result.heard[0] == "BATHROOM" and "BATHROOM" in result.signs


def test_the_lessons_hold_only_what_the_model_lacks():
    base = load_base_model()
    assert len(plan_alphabet(None, base).prompts) == 26 < len(plan_alphabet(None, None).prompts)
    numbers = plan_numbers(None, base)
    assert len(numbers.prompts) == 15 and {"ELEVEN", "TWENTY", "HUNDRED"} <= set(numbers.signs)
    assert {"ZERO", "THOUSAND", "MONDAY", "MAY"} <= set(plan_numbers(None, None).signs)


def test_any_piece_of_a_take_gives_an_answer_whose_spans_match_its_signs(clips, model):
    frames, rng = signed(clips, "MY bus EIGHT FIVE").frames, Random(0)
    pieces = [frames[first : first + rng.choice([1, 2, 3, 5, 9, 20, 50])] for first in range(0, len(frames), 4)]
    takes = [handsay.Take(str(at), piece) for at, piece in enumerate(pieces)]
    for how in ({"phrasebook": "apartment"}, {"grammar": "letters"}, {"grammar": "free"}):
        for result in model.recognize_all(takes, **how):
            assert len(result.spans) == len(result.signs)
            assert set(result.signs) <= {*model.signs, *"XYZ", "HUNDRED"}
