import pytest

from recognizer.training.embedded import train_gaussians
from tests.support.data import SENTENCES
from tests.support.soak import wear_glove


@pytest.mark.long(seconds=35)
def test_every_fault_is_shown_and_got_over_and_nothing_unchosen_is_heard(tmp_path, files):
    day = wear_glove(tmp_path, files / "book.csv", SENTENCES * 3, train_gaussians, turns=0, calm_turns=2)
    assert len(day.faults) == 7
    assert len(day.said) > 10 and day.sounded_at
    assert day.unchosen_phrases() == day.unchosen_sounds() == []
    before, after = day.usage
    assert after.descriptors <= before.descriptors + 1 and after.threads <= before.threads + 2
