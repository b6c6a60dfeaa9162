"""What training decides that a sign should cost."""

from calibration.evaluation.tally import Tally
from calibration.evaluation.trials import try_takes
from calibration.exchange.tables import read_table
from recognizer.grammars.graph import free
from recognizer.learning import QUICK, train
from tests.support.data import shared


def test_a_weak_model_that_misses_signs_is_not_given_a_bonus_that_floods_it_with_them():
    """BOSTON-104 has only the hands' positions. With a bonus of 30, its 178 test signs get 370 insertions."""
    takes = read_table(shared("corpora/boston104.csv.gz"))
    model = train([take for take in takes if take.session == "train"], recipe=QUICK)
    tally = Tally.of(try_takes(model, [take for take in takes if take.session == "test"], None, free(model.signs)))
    assert tally.insertions < tally.signs / 4
    assert tally.sign_error < 0.7
