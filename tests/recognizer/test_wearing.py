"""Adapting while in use: to the day's drift, to the wearer's habits, and to what they confirm."""

from dataclasses import replace

import numpy as np
import pytest

from device.data.frames import Frames
from device.data.takes import Take
from device.simulation.signer import SimulatedSigner
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer.adaptation.lasting import LastingAdaptation
from recognizer.adaptation.session import SessionAdaptation
from recognizer.decoder import HmmDecoder
from recognizer.grammars.graph import free
from recognizer.recipe import Recipe
from recognizer.training.pipeline import train
from tests.support.data import HASTY, SENTENCES

BOOK = Phrasebook.of((" ".join(signs), signs) for signs in SENTENCES)
OFFSETS = np.random.default_rng(1).normal(0, 30, 18)


def made(sentences, change=lambda values: values, wearer=1):
    signer = SimulatedSigner(wearer, seed=5)
    takes = [signer.take(signs) for signs in sentences]
    return [replace(take, frames=replace(take.frames, values=change(take.frames.values))) for take in takes]


def worn(model, takes, wearing=None):
    translator, wearing = Translator(model, None, free(model.signs)), wearing or SessionAdaptation(model)
    return wearing, [translator.translate(take.frames, wearing) for take in takes]


def test_the_days_offsets_are_found_and_do_not_drift_when_one_phrase_is_repeated(model):
    usual, _ = worn(model, made(SENTENCES * 2))
    today, _ = worn(model, made(SENTENCES * 2, lambda values: values + OFFSETS))
    assert np.corrcoef((today.drift.offset - usual.drift.offset) * model.features.scale, OFFSETS)[0, 1] > 0.95
    before = today.drift.offset
    worn(model, made([("HELLO",)] * 100, lambda values: values + OFFSETS), today)
    assert np.abs(today.drift.offset - before).max() < 0.15
    _, results = worn(model, made(SENTENCES, lambda values: values + OFFSETS), today)
    assert [result.signs for result in results] == SENTENCES


def test_a_take_profits_from_earlier_takes_of_its_own_wearing_only(model):
    translator, own, other = (
        Translator(model, None),
        made(SENTENCES),
        made(SENTENCES, lambda values: values + 99, wearer=2),
    )
    mixed = dict(translator.translate_in_turn(take for pair in zip(other, own, strict=True) for take in pair))
    assert all(mixed[take] == result for take, result in translator.translate_in_turn(own[:5]))


def test_live_pieces_give_the_same_answer_as_the_whole_take(model):
    translator, frames = Translator(model, BOOK), made(SENTENCES[-1:])[0].frames
    decoding = translator.begin(SessionAdaptation(model))
    for first in range(0, len(frames), 3):
        decoding.push(frames[first : first + 3])
    assert translator.finish(decoding) == translator.translate(frames)


@pytest.mark.parametrize("reading", [np.nan, 0.0])
def test_a_sensor_that_drops_out_is_left_out(model, reading):
    takes = made(SENTENCES, lambda values: np.where(np.isin(np.arange(18), [1, 16]), reading, values))
    assert [result.signs for result in worn(model, takes)[1]] == SENTENCES


def test_untaught_signs_are_mostly_rejected_and_taught_ones_are_not(model):
    _, results = worn(model, made([*SENTENCES, *((f"UNTAUGHT-{number}",) for number in range(20))]))
    assert not any(result.rejected for result in results[:10])
    assert sum(result.rejected for result in results[10:]) >= 16


@pytest.mark.parametrize(("hz", "slowing"), [(5, 1), (200, 1), (200, 0.4), (35, 5)])
def test_any_rate_and_any_length_of_sign_need_no_setting(hz, slowing):
    def resampled(take):
        old = take.frames.times * slowing
        times = np.arange(0, old[-1], 1 / hz)
        values = np.column_stack([np.interp(times, old, column) for column in take.frames.values.T])
        return replace(take, frames=Frames(take.frames.channels, times, values))

    takes = [resampled(take) for take in made(SENTENCES * 4)]
    _, results = worn(train(takes[:30], recipe=HASTY), takes[30:])
    assert sum(result.signs == signs for result, signs in zip(results, SENTENCES, strict=True)) >= 9


def test_only_a_matching_confirmation_is_learned_and_it_outlasts_the_wearing(model, tmp_path):
    translator, memory = Translator(model, BOOK), LastingAdaptation(model, tmp_path / "habits")
    for take in made(SENTENCES * 2, wearer=9):
        decoding = translator.begin(SessionAdaptation(model))
        decoding.push(take.frames)
        translator.finish(decoding)
        assert translator.confirm(decoding, "PET ALLOW" if take.signs != ("PET", "ALLOW") else "MUCH ME") is None
        memory.add(translator.confirm(decoding, " ".join(take.signs)))
    kept = LastingAdaptation(model, tmp_path / "habits").shifts
    assert len(kept.states) > 0.8 * model.topology.state_count
    assert kept.sums.shape[0] == len(kept.states)  # a row for each state, and none for a frame
    other = replace(model, scorer=replace(model.scorer, streams=model.scorer.streams[1:]))
    assert not len(LastingAdaptation(other, tmp_path / "habits").shifts.states)


def test_what_proves_harmful_is_not_used(model, tmp_path):
    translator, memory = Translator(model, BOOK), LastingAdaptation(model, tmp_path / "habits")
    decoding = translator.begin(SessionAdaptation(model))
    decoding.push(made([("HELLO",)], wearer=9)[0].frames)
    translator.finish(decoding)
    evidence = translator.confirm(decoding, "HELLO")
    memory.add(replace(evidence, observations=evidence.observations + 10))
    memory.add(evidence)
    assert memory.shifts is None


def test_after_a_stuck_sensor_recovers_nothing_of_it_has_been_learned(model):
    stuck = made(SENTENCES * 2, lambda values: np.where(np.arange(18) == 4, values[:, 4].min(), values))
    wearing, _ = worn(model, made(SENTENCES))
    gain, habits = wearing.drift.gain[4], wearing.shifts.counts.sum()
    _, meanwhile = worn(model, stuck, wearing)
    assert sum(result.signs == take.signs for result, take in zip(meanwhile, stuck, strict=True)) >= 18
    assert (wearing.drift.gain[4], wearing.shifts.counts.sum()) == (pytest.approx(gain, abs=0.02), habits)
    _, after = worn(model, made(SENTENCES), wearing)
    assert [(result.signs, result.rejected) for result in after] == [(signs, False) for signs in SENTENCES]


def held(sign, fingers, turn, rng):
    values = np.append(fingers, turn) + rng.normal(0, 4, 5) + rng.normal(0, 2, (30, 5))
    return Take(sign, Frames(("flex_0", "flex_1", "flex_2", "pitch", "roll"), np.arange(30) / 30, values), (sign,))


def test_taught_fingers_on_a_turned_hand_are_rejected_however_often_they_come():
    rng, shapes = np.random.default_rng(0), {"TEA": (200, 700, 700), "MILK": (700, 700, 200), "BREAD": (200, 200, 200)}
    taught = [held(sign, fingers, (0, 0), rng) for sign, fingers in [*shapes.items()] * 6]
    turned = [held("TEA", shapes["TEA"], (60, 60), rng) for _ in range(6)]
    model, doubts = train(taught[3:], recipe=HASTY), []
    decoder, wearing = HmmDecoder(model, {"free": free(model.signs)}), SessionAdaptation(model)
    for take in turned + taught[:3]:
        decoding = decoder.begin(wearing)
        decoding.push(take.frames)
        doubts.append(decoding.finish(1).doubtful)
    assert doubts == [True] * 6 + [False] * 3


def renamed(takes, names):
    return [replace(take, frames=replace(take.frames, channels=names)) for take in takes]


def test_arms_that_come_under_each_others_names_are_told_apart_in_each_take(takes):
    names = tuple(f"{side}_sensor_{number}" for side in ("left", "right") for number in range(9))

    def mixed(takes):
        return [renamed([take], names if number % 3 else names[9:] + names[:9])[0] for number, take in enumerate(takes)]

    model = train(mixed(takes), recipe=Recipe(encoders=0))
    assert [result.signs for result in worn(model, mixed(made(SENTENCES)))[1]] == SENTENCES
    assert model.sides_swap
    assert not train(renamed(takes, names), recipe=Recipe(encoders=0)).sides_swap


def test_a_source_that_contradicts_the_other_loses_its_say(takes):
    names = tuple(f"{'camera.' * (number >= 6)}sensor_{number}" for number in range(18))
    model = train(renamed(takes, names), recipe=Recipe(encoders=0))
    usual, _ = worn(model, renamed(made(SENTENCES), names))
    assert usual.reliability.trusts.min() > 0.5
    backwards = made(SENTENCES * 2, lambda values: np.hstack([values[::-1, :6], values[:, 6:]]))
    wearing, results = worn(model, renamed(backwards, names))
    trusts = {
        stream.source: trust for stream, trust in zip(model.scorer.streams, wearing.reliability.trusts, strict=True)
    }
    assert trusts["glove"] < 0.1 * trusts["camera"]
    assert [result.signs for result in results[10:]] == SENTENCES
