import re
from dataclasses import replace

import pytest

from calibration.evaluation.report import Report
from calibration.evaluation.splits import split
from calibration.evaluation.tally import Tally, Trial
from device.data.errors import HandsayError
from phrasebook.translator import Translation


def test_the_tally_of_a_worked_example(takes):
    def trial(signed, recognised, phrases):
        translation = Translation((tuple(recognised),), tuple(phrases), rejected=False)
        return Trial(replace(takes[0], signs=tuple(signed)), translation, frozenset("p"))

    trials = [trial("ABC", "ABC", "pq"), trial("ABC", "AC", "qp"), trial("AB", "AXY", "qrsp"), trial("AB", "CB", "q")]
    result = Tally.of(trials).summary()
    assert [result[key] for key in ("signs", "deletions", "substitutions", "insertions")] == [10, 1, 2, 1]
    assert (result["accuracy"], result["sentence_accuracy"]) == (0.6, 0.25)
    assert [result[f"phrase_top_{rank}"] for rank in (1, 3, 5)] == [0.25, 0.5, 0.75]
    assert {"signed": "A", "recognised": "C", "count": 1} in result["confusions"]
    assert Tally.of(trials).by_sign()[0] == {"sign": "B", "count": 4, "missed": 0.5}
    low, high = Tally.of(replace(each, take=replace(each.take)) for each in trials * 50).interval()
    assert 0.3 < low < 0.4 < high < 0.5
    page = Report("signer", "free", "labels", {"<b>": [trial(["<I>"], ["<I>"], "p")]}).html()
    assert "&lt;I&gt;" in page
    assert "<b>" not in page


def test_the_page_leads_to_the_worst_of_two_thousand_signs_and_stays_small(takes):
    def trial(signed, recognised, signer):
        return Trial(
            replace(takes[0], signs=(signed,), signer=signer), Translation(((recognised,),), (), False), frozenset()
        )

    trials = [trial(f"S{number}", f"S{number + number % 2}", "middling") for number in range(2000)]
    trials += [trial("S0", "S0", "best"), *[trial("S1999", "S4", "worst")] * 3]
    page = Report("signer", "free", "labels", {"all": trials}).html()
    assert page.index("<th>worst") < page.index("<th>middling") < page.index("<th>best")
    assert re.search("out of</th>.*?<th>(.*?)</td></tr>", page, re.DOTALL)[1] == "S1999</th><th>S4</th><td>3</td><td>4"
    assert '<td class="wrong">3</td>' in page
    assert all(f"<th>S{number}</th>" in page for number in range(2000))
    assert len(page) < 400_000


def test_splits_keep_test_takes_out_of_training(takes):
    for fold in split(takes, "signer", 1, 0):
        assert {take.signer for take in fold.test} == {fold.name}
        assert fold.name not in {take.signer for take in fold.training}
    assert len(split([replace(take, session="monday") for take in takes], "session", 1, 0)) == 3
    folds = split(takes, "random", 21, 0)
    assert len({frozenset(fold.test) for fold in folds}) == 21
    assert {(len(fold.test), len({*fold.test, *fold.training}), len(fold.training)) for fold in folds} == {(6, 60, 54)}
    with pytest.raises(HandsayError, match="two signers"):
        split(takes[:5], "signer", 1, 0)


@pytest.mark.parametrize("times_tested", [1, 21])
def test_no_errors_in_a_few_signs_is_no_proof_of_none(takes, times_tested):
    right = Translation((("A",),), (), rejected=False)
    trials = [Trial(replace(takes[0], signs=("A",)), right, frozenset()) for _ in range(21)]
    assert Tally.of(trials * times_tested).interval() == pytest.approx((0, 0.1546), abs=1e-4)  # Wilson's, for 0 of 21
