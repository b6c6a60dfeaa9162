import numpy as np

from device.simulation.signer import SimulatedSigner


def test_a_take_is_repeatable_uneven_in_time_and_marked_as_simulated():
    first, again, other = (SimulatedSigner(wearer, seed=3).take(["ANY-GLOSS"]) for wearer in (1, 1, 2))
    assert np.array_equal(first.frames.values, again.frames.values)
    assert not np.array_equal(first.frames.values[:10], other.frames.values[:10])
    assert np.diff(first.frames.times).std() > 0.003
    assert first.simulated
