import random
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from calibration.history.actions import Action
from calibration.history.undoing import undo
from calibration.profile import Profile
from calibration.sensors.health import sensor_faults
from calibration.sensors.ranges import sensor_ranges
from calibration.teaching.grading import Grader
from calibration.teaching.learning import learn
from calibration.teaching.lessons import TAKES_PER_SIGN, lessons
from calibration.teaching.own_signs import plan_teaching
from calibration.teaching.prompts import grammar_prompts
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.hand import CALIBRATION_POSES
from device.simulation.signer import SimulatedSigner
from phrasebook.book import Phrase, Phrasebook, read_phrasebook
from phrasebook.translator import Translator
from recognizer.grammars.graph import free
from recognizer.grammars.jsgf import parse_jsgf
from recognizer.model_file import load_model
from recognizer.training.pipeline import train
from tests.support.data import APARTMENT, HASTY, SENTENCES

BOOK = read_phrasebook(APARTMENT)


def test_665_sentences_hold_each_of_141_signs_ten_times_in_varied_neighbours():
    sizes = {"pronoun": 8, "noun": 61, "verb": 37, "adjective": 35}
    rules = "".join(f"<{kind}> = {' | '.join(f'{kind}{n}' for n in range(size))};" for kind, size in sizes.items())
    graph = parse_jsgf(f"public <s> = (<noun> | <pronoun>) <verb> <adjective> <noun>; {rules}")
    prompts = grammar_prompts(graph, {}, count=10, total=665)
    counts = Counter(sign for prompt in prompts for sign in prompt)
    assert (len(prompts), len(counts)) == (665, 141)
    assert min(counts.values()) >= 10
    assert {tuple(sign.rstrip("0123456789") for sign in prompt[1:]) for prompt in prompts} == {
        ("VERB", "ADJECTIVE", "NOUN")
    }
    assert len({pair for prompt in prompts for pair in pairwise(prompt)}) > 0.7 * 3 * 665
    assert len(grammar_prompts(graph, {}, count=10)) <= 1.05 * 370  # 37 verbs, ten times each
    assert len(grammar_prompts(graph, Counter(prompts[:600]), count=10, total=665)) == 65
    with pytest.raises(HandsayError, match="more than 100"):
        grammar_prompts(graph, {}, count=10, total=100)


def book_of_150_signs():
    rng, signs = random.Random(0), [f"S{number}" for number in range(150)]
    common = [1 / (5 + number) for number in range(150)]
    return Phrasebook.of(
        (f"P{n}", (signs[n % 150], *rng.choices(signs, common, k=rng.randint(1, 3)))) for n in range(300)
    )


@pytest.mark.parametrize("book", [BOOK, book_of_150_signs()], ids=["shipped", "150 signs"])
def test_lessons_teach_150_signs_in_45_minutes_mostly_in_phrases_and_optional_ones_the_rest(book):
    plan, course = list(lessons(book, {}, further=True)), list(lessons(book, {}))
    assert course == [lesson for lesson in plan if not lesson.optional]
    assert sum(len(lesson.signs) for lesson in course) == 150
    prompts = [prompt for lesson in plan for prompt in lesson.prompts]
    counts = Counter(sign for prompt in prompts for sign in prompt)
    assert all(counts[sign] >= TAKES_PER_SIGN and (sign,) in prompts for sign in book.signs)
    assert sum(len(prompt) > 1 for prompt in prompts) > len(prompts) / 2
    assert ("NOT-SIGNING",) in plan[0].prompts
    assert sum(len(lesson.unlocks) for lesson in plan) == len(book.phrases)
    assert len(plan[0].unlocks) >= 15
    assert sum(lesson.minutes for lesson in course) < 45


def test_a_book_without_signs_has_no_lessons():
    assert list(lessons(Phrasebook((Phrase("Hello.", ()),)), {}, further=True)) == []


def test_lessons_can_be_done_in_sittings_of_any_length():
    whole, recorded = sum(len(lesson.prompts) for lesson in lessons(BOOK, {})), Counter()
    while prompts := next((lesson.prompts for lesson in lessons(BOOK, recorded) if lesson.prompts), None):
        recorded.update(prompts[:17])
    assert recorded.total() <= 1.05 * whole


def changed(take, change):
    return replace(take, frames=replace(take.frames, values=change(take.frames.values.copy())))


def poses_of(signer, names=CALIBRATION_POSES):
    takes = [signer.take([f"POSE:{name}"]) for name in names]
    return [replace(take, frames=take.frames[-35:]) for take in takes]


def test_calibration_finds_directions_and_bad_sensors():
    poses = poses_of(SimulatedSigner())
    directions = {each.channel: each.direction for each in sensor_ranges(poses)}
    assert (directions["index_z"], directions["palm_z"]) == (-1, 0)
    frames = Frames.joined([take.frames for take in poses])
    assert sensor_faults(frames) == []
    frames.values[:, :3] = np.column_stack(
        [0 * frames.times, 0 * frames.times + 9, (frames.values[:, 2] * 3).clip(0, 1023)]
    )
    assert [fault.kind for fault in sensor_faults(frames)] == ["dead", "stuck", "clipped"]


def test_a_flex_sensor_that_only_jitters_is_stuck_if_most_fingers_bend():
    times = np.arange(200) / 50
    values = np.random.default_rng(0).normal(2000, 20, (200, 4))
    frames = Frames(("flex_0", "flex_1", "flex_2", "gyro_x"), times, values)
    assert sensor_faults(frames) == []
    frames.values[:, 1] += 200 * np.sin(3 * times)
    assert sensor_faults(frames) == []
    frames.values[:, 2] += 200 * np.sin(3 * times)
    assert [(fault.channel, fault.kind) for fault in sensor_faults(frames)] == [("flex_0", "stuck")]


def test_the_short_check_corrects_for_a_glove_that_sits_differently():
    signer, offsets = SimulatedSigner(), np.random.default_rng(0).normal(0, 150, 18)
    model = train([*poses_of(signer), *(signer.take(signs) for signs in SENTENCES * 3)], recipe=HASTY)
    today = [*poses_of(signer, ["FLAT", "FIST"]), *(signer.take(signs) for signs in SENTENCES)]
    today = [changed(take, lambda values: np.resize([1.2, 1, -1], 18) * values + offsets) for take in today]

    def right(takes):
        return sum(
            take.signs == result.signs
            for take, result in Translator(model, None, free(model.signs)).translate_in_turn(takes)
        )

    assert right(today) >= 9
    assert right(today[:5]) == 3 > right(today[2:5])  # without the check, the first takes must show what is wrong


def test_each_fault_of_a_take_is_named():
    signer, scores = SimulatedSigner(), []
    grader = Grader([signer.take(signs) for signs in SENTENCES * 3])
    assert {grader.grade(signer.take(signs), scores).problem for signs in SENTENCES} == {""}

    def problem(label, signed, change=lambda values: values):
        return grader.grade(
            replace(changed(signer.take(signed.split()), change), signs=tuple(label.split())), scores
        ).problem

    assert problem("HELLO", "") == "No movement"
    assert (
        problem("HELLO", "HELLO", lambda values: np.where(np.arange(18) == 4, 300, values)) == "Sensor stuck: index_y"
    )
    assert problem("PET ALLOW", "PET DEPOSIT") == "Too like DEPOSIT"
    assert problem("HELLO", "SOMETHING-ELSE") == "Unlike its other takes"
    assert "Too like HELLO" in {problem("NEW", "HELLO") for _ in range(5)}
    assert problem("NEW", "NEW") == ""


def test_a_variant_is_recognised_as_its_sign_and_undo_takes_it_back():
    profile, signer = Profile.named("default"), SimulatedSigner()

    def lesson(prompts, quickly):
        (action := Action(profile, "teach")).add_takes(signer.take(signs) for signs in prompts)
        learned = learn(profile, quickly, recipe=HASTY)
        with action.change() as change:
            learned.keep(change)
        return learned.model

    book = Phrasebook.of((" ".join(each), each) for each in SENTENCES)
    plan = plan_teaching("pet", None, True, None, lesson(SENTENCES * 3, quickly=False), book)
    assert {("PET~2",), ("PET~2", "ALLOW")} <= set(plan.prompts)
    translator = Translator(lesson(plan.prompts, quickly=True), None)
    assert {translator.translate(signer.take([way, "ALLOW"]).frames).signs for way in ("PET", "PET~2")} == {
        ("PET", "ALLOW")
    }
    assert undo(profile)[1] == [f"{len(plan.prompts)} takes marked as deleted", "the model put back"]
    assert "PET~2" not in load_model(profile.model).topology.signs + learn(profile, recipe=HASTY).model.topology.signs
