"""Landmarks that other programs saved. The hands are invented."""

import io
import json

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

from calibration.exchange.tables import read_table
from calibration.importing.importer import import_files
from calibration.importing.landmarks.named import JOINTS
from calibration.importing.landmarks.unnamed import landmarks_among
from calibration.importing.log import Given
from device.data.channels import BODY_CHANNELS
from device.data.errors import HandsayError
from recognizer.hands.landmarks import CHANNELS
from tests.support.data import shared
from tests.support.logs import imported, imported_folder, saved, summary

RNG, FRAMES = np.random.default_rng(0), 6
FAN = np.array(
    [
        (0, 0, 0),
        *(
            (np.sin(turn) * out, -np.cos(turn) * out, -out / 9)
            for turn in (-1, -0.4, 0, 0.3, 0.6)
            for out in (0.08, 0.11, 0.13, 0.15)
        ),
    ]
)
RIGHT, LEFT = ((FAN + np.array([x, 0.7, 0]) + RNG.normal(0, 0.002, (FRAMES, 21, 3))).round(4) for x in (0.3, 0.7))
POSE, FACE = RNG.uniform(0, 1, (FRAMES, 33, 4)).round(4), RNG.uniform(0.4, 0.6, (FRAMES, 468, 3)).round(4)
POSE[:, [0, 11, 12], :2] = (0.5, 0.2), (0.7, 0.5), (0.3, 0.5)
PARTS = {"face": FACE, "left_hand": LEFT, "pose": POSE[..., :3], "right_hand": RIGHT}


def flat(*parts):
    return np.hstack([part.reshape(len(part), -1) for part in parts])


def text(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [*filter(None, [header]), *rows])


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def parquet(columns):
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


def check(take, *hands, body=False):
    names = [*CHANNELS[: 63 * len(hands)], *BODY_CHANNELS * body]
    assert take.frames.channels == tuple(names)
    assert_allclose(take.frames.values, flat(*hands, *[POSE[:, [0, 11, 12], :2]] * body), atol=1e-6)


def wide(spelling, points=range(21)):
    return [spelling.format(axis=axis, point=point) for point in points for axis in "xyz"]


def long_rows(hands):
    return [
        (frame, side, point, *hand[frame, point])
        for frame in range(FRAMES)
        for side, hand in hands
        for point in range(21)
    ]


@pytest.mark.parametrize(
    "content",
    [
        text(wide("{axis}{point}"), flat(RIGHT)),
        text(wide("Landmark_{point}_{axis}", range(1, 22)), flat(RIGHT)),
        text(wide("{point}_{axis}", [name.replace(" ", "_finger_").upper() for name in JOINTS]), flat(RIGHT)),
        text([f"{axis}_{point}" for axis in "xyz" for point in range(21)], flat(RIGHT.transpose(0, 2, 1))),
        text(
            ["frame", "handedness", "score", *wide("lm{point}_{axis}")],
            [(n, "Left", 0.9, *row) for n, row in enumerate(flat(RIGHT))],
        ),
        text(list(range(63)), flat(RIGHT)),
        text(None, flat(RIGHT)),
        text(None, flat(RIGHT.transpose(0, 2, 1))),
        text(["frame", "hand", "landmark", *"xyz"], long_rows([(0, RIGHT)])),
        text(["id", *"xyz"], [row[2:] for row in long_rows([(0, RIGHT)])]),
        json.dumps(
            [
                {"frame": n, "landmarks": [dict(zip("xyz", point, strict=True)) for point in hand]}
                for n, hand in enumerate(RIGHT.tolist())
            ]
        ),
        json.dumps({"fps": 30, "frames": RIGHT.tolist()}),
        npy(RIGHT),
    ],
    ids=range(13),
)
def test_one_hand_reads_the_same_however_it_was_saved(tmp_path, content):
    (take,) = imported(tmp_path, {"tea.dat": content}).takes
    assert (take.signs, take.hand, round(take.frames.rate_hz)) == (("TEA",), "", 30)
    check(take, RIGHT)


@pytest.mark.parametrize(
    "content",
    [
        text(wide("l{axis}{point}") + wide("r{axis}{point}"), flat(LEFT, RIGHT)),
        text(wide("hand_1_{axis}{point}") + wide("hand_2_{axis}{point}"), flat(RIGHT, LEFT)),
        text(wide("{axis}{point}", range(42)), flat(LEFT, RIGHT)),
        text(["frame", "hand", "landmark_id", *"xyz"], long_rows([("Left", LEFT), ("Right", RIGHT)])),
        text(["frame", "point", *"xyz"], [row[:1] + row[2:] for row in long_rows([(0, RIGHT), (1, LEFT)])]),
        text(
            ["frame", "hand", *wide("{axis}{point}")],
            [(n, side, *hand[n].ravel()) for n in range(FRAMES) for side, hand in (("Left", LEFT), ("Right", RIGHT))],
        ),
    ],
    ids=range(6),
)
def test_two_hands_do(tmp_path, content):
    (take,) = imported(tmp_path, {"tea.csv": content}).takes
    check(take, RIGHT, LEFT)


@pytest.mark.parametrize(
    "parts",
    [(POSE, FACE, LEFT, RIGHT), (POSE, LEFT, RIGHT, FACE), (LEFT, RIGHT, POSE), tuple(PARTS.values())],
    ids=range(4),
)
def test_folders_of_frames_are_takes(tmp_path, parts):
    files = {
        f"{take}/{frame + 7}.npy": npy(row) for take in ("milk/0", "tea/3") for frame, row in enumerate(flat(*parts))
    }
    result = imported_folder(tmp_path, files)
    assert summary(result) == [("MILK", FRAMES), ("TEA", FRAMES)]
    check(result.takes[0], RIGHT, LEFT, body=True)


def test_a_long_table_may_hold_many_takes(tmp_path):
    takes = [("v1", "tea", RIGHT), ("v2", "tea", LEFT), ("v3", "milk", RIGHT)]
    rows = [(video, label, *row) for video, label, hand in takes for row in long_rows([("right_hand", hand)])]
    result = imported(tmp_path, {"all.csv": text(["video_id", "label", "frame", "type", "point", *"xyz"], rows)})
    assert summary(result) == [("TEA", FRAMES), ("TEA", FRAMES), ("MILK", FRAMES)]
    check(result.takes[1], LEFT)


def test_zeros_are_a_hand_that_was_not_seen(tmp_path):
    (take,) = imported(tmp_path, {"tea.npy": npy(flat(POSE, LEFT * 0, RIGHT))}).takes
    check(take, RIGHT, LEFT * np.nan, body=True)


def test_pixels_need_the_pictures_size(tmp_path):
    files = {"tea.csv": text(wide("{axis}{point}"), flat(RIGHT * [640, 480, 1]))}
    with pytest.raises(HandsayError, match="--picture"):
        imported(tmp_path, files)
    check(imported(tmp_path, files, picture=(640, 480)).takes[0], RIGHT)


def test_as_many_numbers_that_are_no_hand_stay_a_gloves(tmp_path):
    (take,) = imported(tmp_path, {"tea.csv": text(None, RNG.uniform(0, 1, (9, 42)))}).takes
    assert take.frames.channels[0] == "channel_0"


def test_real_hands_show_whether_each_point_or_each_axis_is_kept_together():
    for take in read_table(shared("corpora/asl_stills.parquet"))[::60]:
        hand = take.frames.select(CHANNELS[:63]).reshape(1, 21, 3)[..., :2]
        for order in hand, hand.transpose(0, 2, 1):
            assert_allclose(landmarks_among(flat(order)).hands[0], hand)


def test_stills_under_class_numbers(tmp_path):
    shapes = np.tile(flat(RIGHT[..., :2] - RIGHT[:, :1, :2]), (2, 1))
    result = imported(tmp_path, {"keypoint.csv": text(None, [(n % 3, *row) for n, row in enumerate(shapes)])})
    assert summary(result) == [(label, 1) for label in "012" * 4]
    assert result.takes[0].frames.channels[:3] == ("camera.hand0_x0", "camera.hand0_y0", "camera.hand0_x1")


def test_googles_isolated_signs(tmp_path):
    rows = [
        (frame + 20, f"{frame}-{part}-{n}", part, n, *point)
        for frame in range(FRAMES)
        for part, points in PARTS.items()
        for n, point in enumerate(points[frame])
    ]
    table = parquet(
        dict(zip(("frame", "row_id", "type", "landmark_index", *"xyz"), zip(*rows, strict=True), strict=True))
    )
    listed = [
        (f"files/{signer}/{id}.parquet", signer, id, sign)
        for signer, id, sign in [(26734, 1001, "tea"), (28656, 1002, "milk"), (28656, 1003, "absent")]
    ]
    index = {
        "train.csv": text(["path", "participant_id", "sequence_id", "sign"], listed),
        "map.json": '{"tea": 0, "milk": 1}',
    }
    saved(tmp_path, index | {row[0]: table for row in listed[:2]})
    for source in tmp_path, tmp_path / "train.csv", tmp_path / "files":
        takes = import_files([source], Given()).takes
        assert [(take.signs, take.signer) for take in takes] == [(("TEA",), "26734"), (("MILK",), "28656")]
        check(takes[0], RIGHT, LEFT, body=True)


def test_googles_fingerspelling(tmp_path):
    columns = {
        f"{axis}_{part}_{n}": points[:, n, at]
        for at, axis in enumerate("xyz")
        for part, points in PARTS.items()
        for n in range(points.shape[1])
    }
    table = parquet({"frame": [0, 1, 2] * 2, **columns, "sequence_id": [1816796431] * 3 + [1816825349] * 3})
    listed = [
        ("files/5414471.parquet", 5414471, 1816796431, 217, "3 oak"),
        ("files/5414471.parquet", 5414471, 1816825349, 107, "tea"),
    ]
    index = text(["path", "file_id", "sequence_id", "participant_id", "phrase"], listed)
    result = imported_folder(tmp_path, {"train.csv": index, "files/5414471.parquet": table})
    assert summary(result) == [("3 O A K", 3), ("T E A", 3)]
    assert [take.signer for take in result.takes] == ["217", "107"]
    assert_allclose(result.takes[1].frames.select(CHANNELS[:63]), flat(RIGHT[3:]))
