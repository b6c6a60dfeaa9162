"""Most takes here are the model's own drawings, so that these tests need no recordings."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest

from calibration.exchange.tables import read_table
from device.data.channels import BODY_CHANNELS
from device.data.errors import DamagedFile, HandsayError
from device.data.frames import Frames
from device.data.takes import NOT_SIGNING, Take
from recognizer.base.decoder import BaseDecoder
from recognizer.base.drawing import FRAMES, movement
from recognizer.base.hat import seen_from_hat
from recognizer.base.linking import Linker
from recognizer.base.model import SHIPPED, load_base_model
from recognizer.base.own import TAKES_OF_A_SIGN, OwnSigns
from recognizer.base.points import CHANNELS
from recognizer.base.stream import Steps, StepStream, steps_of_each
from recognizer.base.teaching import taught
from recognizer.base.weights import Weights, load_weights, save_weights
from recognizer.base.windows import LinkStream
from recognizer.grammars.graph import free, listed, single
from tests.support.data import shared

PHRASES = [("HOUSE", "WHERE"), ("WATER", "WHERE"), ("THANK-YOU",), ("HOUSE", "WATER"), ("RENT", "COST")]
WIDTH, NOSE = 0.4, np.array([0.5, 0.3])  # of the shoulders, and the nose's place, in a square picture
BODY = np.concatenate([NOSE + WIDTH * np.array(point) for point in ([0, 0], [0.5, 0.55], [-0.5, 0.55])])


@pytest.fixture(scope="module")
def model():
    return load_base_model()


@pytest.fixture(scope="module")
def decoder(model):
    return BaseDecoder(model, {"free": free(model.signs), "book": listed(PHRASES)})


@pytest.fixture(scope="module")
def recorded():
    return read_table(shared("corpora/asl_apartment.csv.gz"))[::16]


def filmed(*movements, rate_hz=30, idle_seconds=0.5):
    """A second for each movement, and a quarter between them."""
    hands = np.concatenate(movements) * WIDTH + NOSE
    drawn_at = np.concatenate([np.linspace(0, 1, FRAMES) + 1.25 * place for place in range(len(movements))])
    times = np.arange(-idle_seconds, drawn_at[-1] + idle_seconds, 1 / rate_hz)
    points = np.pad(hands, [(0, 0)] * 3 + [(0, 1)], constant_values=np.nan).reshape(len(hands), -1)
    values = np.column_stack([np.interp(times, drawn_at, column, np.nan, np.nan) for column in points.T])
    return Frames(CHANNELS, times + 100, np.hstack([values, np.tile(BODY, (len(times), 1))]))


def signed(model, *signs, **how):
    return filmed(*(movement(model, sign) for sign in signs), **how)


def made_up(model):
    """No ASL sign: the hands of HOUSE rise instead of falling, and upside down."""
    return movement(model, "HOUSE") * [1, -1] + [0, 1]


def decoded(decoder, frames, piece=None):
    decoding = decoder.begin(None)
    for first in range(0, len(frames), piece or len(frames) or 1):
        decoding.push(frames[first : first + (piece or len(frames))])
    return decoding.finish(3), decoding


def best_signs(model, frames, grammar=free):
    return decoded(BaseDecoder(model, {"given": grammar(model.signs)}), frames)[0].best["given"][0].signs


def changed(frames, part, change):
    return replace(
        frames, values=np.where([part in name for name in frames.channels], change(frames.values), frames.values)
    )


def test_it_ships_about_two_thousand_signs_in_under_15_mb(model):
    assert len(model.signs) > 1900
    assert {"RENT", "COST", "THANK-YOU"} <= model.signs
    assert SHIPPED.stat().st_size < 15_000_000


@pytest.mark.parametrize("rate_hz", [10, 15, 30, 60])
def test_a_phrase_is_read_at_any_frame_rate_and_its_signs_are_timed(model, decoder, rate_hz):
    result, decoding = decoded(decoder, signed(model, "HOUSE", "WATER", rate_hz=rate_hz))
    assert result.best["book"][0].signs == ("HOUSE", "WATER")
    assert not (result.doubtful or result.unexpected)
    np.testing.assert_allclose(decoding.spans(("HOUSE", "WATER")), [(100, 101), (101.25, 102.25)], rtol=0, atol=0.4)


@pytest.mark.parametrize("piece", [1, 7, 50])
def test_how_frames_are_cut_into_pushes_changes_nothing(model, decoder, piece):
    frames = signed(model, "HOUSE", "WHERE", "RENT", "COST", "WATER", "WHERE")
    frames = frames[np.random.default_rng(0).random(len(frames)) < 0.7]
    whole, cut = decoded(decoder, frames)[0].best["free"], decoded(decoder, frames, piece)[0].best["free"]
    assert [each.signs for each in cut] == [each.signs for each in whole]
    np.testing.assert_allclose([each.score for each in cut], [each.score for each in whole], rtol=0, atol=1e-2)


def test_the_search_keeps_up_with_the_frames(model, decoder):
    decoding, frames = decoder.begin(None), signed(model, "HOUSE", "WATER", idle_seconds=3)
    decoding.push(frames[:80])
    assert decoding.so_far("book") is None
    decoding.push(frames[80:])
    assert decoding.so_far("book").signs == ("HOUSE", "WATER")


def test_takes_that_are_encoded_together_give_the_steps_that_each_gives_frame_by_frame(model):
    takes = [signed(model, *signs) for signs in (["RENT"], ["WATER"], ["HOUSE", "WHERE", "COST"], ["DOG"])]
    for frames, together in zip(takes, steps_of_each(model.weights, takes), strict=True):
        links, stream = LinkStream(model.weights.gauge), StepStream(model.weights)
        pieces = [*filter(None, (links.push(frames[row : row + 1]) for row in range(len(frames)))), links.finish()]
        alone = Steps.joined([stream.push(linked) for linked in pieces])
        np.testing.assert_allclose(together.in_full, alone.in_full, rtol=0, atol=1e-4)


def test_a_mirrored_picture_gives_the_same_steps(model):
    frames = signed(model, "RENT", "WATER")
    plain, mirrored = steps_of_each(model.weights, (frames, changed(frames, "_x", lambda x: 1 - x)))
    np.testing.assert_allclose(mirrored.embeddings, plain.embeddings, rtol=0, atol=1e-3)


def test_slots_that_swap_or_hold_one_hand_twice_change_nothing(model):
    frames = signed(model, "HOUSE", "WATER")
    hands = frames.values[:, : -len(BODY_CHANNELS)].reshape(len(frames), 2, -1).copy()
    hands[::3] = hands[::3, ::-1]
    hands[::2] = np.where(np.isnan(hands[::2]), hands[::2, ::-1], hands[::2])
    muddled = replace(
        frames, values=np.hstack([hands.reshape(len(frames), -1), frames.values[:, -len(BODY_CHANNELS) :]])
    )
    plain, linked = (each.embeddings for each in steps_of_each(model.weights, (frames, muddled)))
    np.testing.assert_allclose(linked, plain, rtol=0, atol=1e-3)


def test_a_lone_hand_stays_one_hand(model):
    frames, linker = signed(model, "WATER", "WHERE", "THANK-YOU"), Linker(model.weights.gauge)
    tracks = linker.push(frames.times, frames.values)[1].then(linker.finish()[1])
    assert (~np.isnan(tracks.hands[0, 0])).any(axis=1).tolist() == [True, False]


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("_x", lambda x: 0.5 + (x - 0.5) * 9 / 16),
        ("_x", lambda x: 0.5 + (x - 0.5) * 16 / 9),
        ("shoulder", lambda values: values * np.nan),
        ("nose", lambda values: values * np.nan),
        ("nose", lambda values: np.where(np.arange(len(values))[:, None] % 40 == 30, values, np.nan)),
    ],
    ids=["wide picture", "tall picture", "no shoulders", "no nose", "a nose now and then"],
)
def test_other_cameras_give_the_same_phrase(model, decoder, part, change):
    frames = changed(signed(model, "WATER", "WHERE"), part, change)
    assert decoded(decoder, frames)[0].best["book"][0].signs == ("WATER", "WHERE")


def test_half_a_minute_of_waiting_on_each_side_is_passed_over(model, decoder):
    result, decoding = decoded(decoder, signed(model, "HOUSE", "WATER", rate_hz=15, idle_seconds=30))
    assert result.best["book"][0].signs == ("HOUSE", "WATER")
    assert decoding.spans(("HOUSE", "WATER"))[1][1] == pytest.approx(102.25, abs=0.4)


def test_what_is_no_phrase_is_doubtful(model, decoder):
    still = filmed(*[movement(model, "WATER")[[8] * FRAMES]] * 2, idle_seconds=0)
    no_hands = changed(still, "hand", lambda values: values * np.nan)
    for frames in (still, no_hands, signed(model, "ELEPHANT", "BASKETBALL"), still[:1], still[:0]):
        result = decoded(decoder, frames)[0]
        assert result.doubtful or result.unexpected


@pytest.mark.parametrize("reading", [0.0, 1e30, np.inf])
def test_senseless_readings_are_no_hands(model, decoder, reading):
    frames = signed(model, "WATER")
    assert decoded(decoder, replace(frames, values=np.full_like(frames.values, reading)))[0].doubtful


def test_recorded_signs_are_read_from_the_front_and_from_a_simulated_hat(model, recorded):
    """The model has learned from these takes, so this checks the path and not the accuracy."""
    decoder = BaseDecoder(model, {"given": single({take.signs[0] for take in recorded} & model.signs)})
    for takes in (recorded, [seen_from_hat(take) for take in recorded]):
        assert np.mean([decoded(decoder, take.frames)[0].best["given"][0].signs == take.signs for take in takes]) > 0.8


def test_from_a_hat_the_right_hand_is_on_the_pictures_right(model):
    take = Take("", signed(model, "HOUSE", idle_seconds=0))
    right, left = seen_from_hat(take, aspect=1).frames.select(["camera.hand0_x0", "camera.hand1_x0"]).T
    assert (right > left).all()


def test_one_take_teaches_a_new_sign_and_leaves_the_others(model):
    mine = taught(model, [Take("", filmed(made_up(model)), ("MINE",), "me")])
    assert mine.signs == model.signs | {"MINE"}
    assert mine.trained_on.sentences == {"MINE": 1}
    assert best_signs(mine, filmed(made_up(model) * 1.1 + 0.05, rate_hz=15), single) == ("MINE",)
    assert best_signs(mine, signed(model, "WATER"), single) == ("WATER",)
    assert movement(mine, "MINE").shape == (FRAMES, 2, 21, 2)


@pytest.mark.parametrize("label", ["WATER", "WATER~2"])
def test_the_wearers_own_way_lies_beside_the_shipped_one(model, label):
    mine = taught(model, [Take("", filmed(made_up(model)), (label,))])
    assert mine.signs == model.signs
    assert (
        best_signs(mine, filmed(made_up(model)), single)
        == best_signs(mine, signed(model, "WATER"), single)
        == ("WATER",)
    )


def test_a_sign_is_found_within_a_sentence(model):
    frames = filmed(movement(model, "WATER"), made_up(model), movement(model, "WHERE"))
    mine = taught(model, [Take("", frames, ("WATER", "MINE", "WHERE"))])
    assert best_signs(mine, filmed(made_up(model)), single) == ("MINE",)


def test_many_takes_tell_apart_signs_that_are_nearly_alike(model):
    rng, water = np.random.default_rng(0), movement(model, "WATER")

    def take(sign):
        hands = (
            water + np.array([0, 0.2 * (sign == "LOWER")]) + rng.normal(0, 0.01, water.shape) + rng.normal(0, 0.02, 2)
        )
        return Take("", filmed(hands), (sign,))

    mine = taught(model, [take(sign) for sign in ("HIGHER", "LOWER") * 15])
    for sign in ("HIGHER", "LOWER") * 3:
        assert best_signs(mine, take(sign).frames, lambda _: single({"HIGHER", "LOWER"})) == (sign,)


def test_rest_poses_and_unlabelled_takes_teach_no_sign(model):
    frames = signed(model, "WATER")
    useless = [Take("", frames, ("POSE:FIST",)), Take("", frames), Take("", frames[:3], ("HANDLESS",))]
    assert taught(model, [*useless, Take("", frames, (NOT_SIGNING,))]).signs == model.signs
    with pytest.raises(HandsayError, match="label"):
        taught(model, useless)


def test_the_wearers_signs_survive_another_base_model(model):
    own = taught(model, [Take("", filmed(made_up(model)), ("MINE",))]).own
    stored = msgspec.convert(
        msgspec.to_builtins(own, builtin_types=[], enc_hook=lambda array: array.tolist()),
        OwnSigns,
        dec_hook=lambda _, cells: np.array(cells),
    )
    # Every embedding points the other way, so states that were not learned again would fit nothing.
    weights, (matrix, biases) = model.weights, model.weights.encoder.out
    flip = np.where(np.arange(len(biases)) < weights.prototypes.shape[1], -1, 1).astype(np.float32)
    upgraded = replace(
        weights, encoder=replace(weights.encoder, out=(matrix * flip, biases * flip)), prototypes=-weights.prototypes
    )
    assert best_signs(replace(model, weights=upgraded, own=stored), filmed(made_up(model)), single) == ("MINE",)


def test_only_the_newest_takes_of_a_sign_are_kept(model):
    frames = signed(model, "WATER", rate_hz=10)
    labels = [("OLD", "WATER"), *[("WATER",)] * (TAKES_OF_A_SIGN + 5)]
    kept = OwnSigns.of([Take("", frames, signs) for signs in labels]).labels
    assert kept == (("OLD", "WATER"), *[("WATER",)] * TAKES_OF_A_SIGN)


def test_drawings_use_the_hands_and_places_of_the_sign(model):
    water, house = movement(model, "WATER"), movement(model, "HOUSE")
    assert np.isnan(water[:, 1]).all()
    assert np.linalg.norm(water[:, 0, 8], axis=-1).min() < 0.35  # the index finger comes to the chin
    assert (house[:, 0, 0, 0] < house[:, 1, 0, 0]).all()
    assert house[-1, 0, 0, 1] > house[0, 0, 0, 1]
    with pytest.raises(HandsayError, match="NO-SUCH"):
        movement(model, "NO-SUCH")


def test_weights_are_read_as_they_were_written_and_damage_is_named(model, tmp_path):
    save_weights(model.weights, path := tmp_path / "copy.npz")
    assert load_weights(path, Weights).fingerprint == model.weights.fingerprint
    path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(DamagedFile, match=r"copy\.npz"):
        load_weights(path, Weights)
