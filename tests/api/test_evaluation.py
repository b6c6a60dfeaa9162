from dataclasses import replace

import pytest

import handsay


def test_the_confusion_matrix_shows_a_wrong_label_in_its_row(takes, quick):
    wrong = replace(takes[48], signs=("PET",))  # the signer signed HELLO
    report = handsay.evaluate([*takes[:40], wrong], "signer", grammar="free", recipe=quick)
    labels, matrix = report.confusion_matrix()
    assert labels == [*sorted({sign for take in takes for sign in take.signs}), ""]
    assert matrix[labels.index("PET"), labels.index("HELLO")] == 1
    assert matrix[:-1].sum() == report.summary["signs"] == 1 + sum(len(take.signs) for take in takes[:40])
    assert (matrix.sum() - matrix.trace()) / report.summary["signs"] == report.summary["sign_error"] < 0.1
    assert "SIMULATED" in report.text()


def test_a_random_split_takes_a_grammar_and_a_phrasebook(takes, quick):
    grammar = handsay.grammar_of(take.signs for take in takes)
    summary = handsay.evaluate(takes[:20], repeats=2, grammar=grammar, phrasebook="apartment", recipe=quick).summary
    assert (summary["takes"], len(summary["folds"]), summary["grammar"], summary["accuracy"]) == (4, 2, "given", 1)


def test_folds_are_refused_where_they_would_be_ignored(takes):
    with pytest.raises(handsay.HandsayError, match="groups of signers"):
        handsay.evaluate(takes, "random", folds=5)
