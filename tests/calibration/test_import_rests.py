"""Long recordings are cut at their rests."""

import numpy as np
import pytest

from calibration.importing.rests import repetitions
from device.data.frames import Frames
from tests.support.commands import objects, output
from tests.support.joining import ends_found, joined_by_rests

RATE = 50


def held_signs(rests, seed=0):
    """A simulated hand leaves its rest, holds a shape for a second and returns. With the times of each time it does."""
    rng, edge = np.random.default_rng(seed), np.linspace(0, 1, 20)
    sign = np.concatenate([edge, np.ones(RATE), edge[::-1]])
    level = np.concatenate([part for rest in rests for part in (np.zeros(round(rest * RATE)), sign)] + [np.zeros(RATE)])
    ends = np.cumsum(np.array(rests) + len(sign) / RATE)
    values = 500 + level[:, None] * [300, -200, 100] + rng.normal(0, 2, (len(level), 3))
    return values.round(), np.column_stack([ends - len(sign) / RATE, ends])


@pytest.mark.parametrize("rest", ["home", "stay"])
def test_real_takes_are_cut_near_their_ends(penslr, rest):
    takes = [take for take in penslr if take.signer == "s4"][:60]
    frames, true = joined_by_rests(takes, rest, np.random.default_rng(0))
    found = [(frames.times[first], frames.times[end - 1]) for first, end in repetitions(frames, 20)]
    assert abs(len(found) - len(takes)) <= 1
    assert ends_found(true, found).mean() >= 0.95


def test_a_shape_that_is_only_held_has_no_rests():
    values = np.random.default_rng(0).normal(500, 2, (3000, 3))
    values[1000:1030] += np.linspace(0, 80, 30)[:, None]
    assert repetitions(Frames(("a", "b", "c"), np.arange(3000) / RATE, values), 20) == []


def test_the_cuts_are_shown_and_a_file_that_has_grown_adds_only_its_new_takes(tmp_path):
    log, rests = tmp_path / "tea.csv", [1, 3.5, 0.8, 2, 4, 1.2, 2.6, 1]
    values, true = held_signs(rests)
    np.savetxt(log, values[: round((true[5, 1] + 1) * RATE)], "%d", ",")
    (first,) = objects("import", log)
    assert first["labels"] == {"TEA": 6}
    assert ends_found(true[:6], [(cut["start"], cut["end"]) for cut in first["cuts"]]).all()
    np.savetxt(log, values, "%d", ",")
    shown = " ".join(output("import", log).split())
    assert "Added 2 takes; 6 were there already" in shown
    assert "tea.csv, in seconds: 25." in shown
