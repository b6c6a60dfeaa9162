"""An evaluation's results, for people and for programs."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from numpy.typing import NDArray

from calibration.evaluation.tally import FIRST_TAKES, NOTHING, RANKS, Tally, Trial
from device.data.messages import counted

MAX_MATRIX_SIGNS = 40


@dataclass(frozen=True)
class Report:
    split: str
    grammar: str
    phrasebook: str
    trials_by_fold: dict[str, list[Trial]] = field(repr=False)

    @cached_property
    def summary(self) -> dict[str, Any]:
        trials = self._trials
        signers = sorted({trial.take.signer for trial in trials})
        return {
            "split": self.split,
            "grammar": self.grammar,
            "phrasebook": self.phrasebook,
            "simulated": any(trial.take.simulated for trial in trials),
            **self._tally.summary(),
            "sign_error_interval": self._tally.interval(),
            "first_takes_sign_error": Tally.of(trial for trial in trials if trial.turn < FIRST_TAKES).sign_error,
            "folds": [{"fold": name, **Tally.of(own).summary()} for name, own in self.trials_by_fold.items()],
            "signers": [
                {"signer": name, **Tally.of(trial for trial in trials if trial.take.signer == name).summary()}
                for name in signers
            ],
            "by_sign": self._tally.by_sign(),
        }

    def confusion_matrix(self) -> tuple[list[str], NDArray[np.int64]]:
        """The signs, and how often each (a row) was recognised as each (a column).

        The last label is empty: its column counts deleted signs, and its row inserted ones.
        """
        outcomes = self._tally.outcomes
        labels = [*sorted({sign for pair in outcomes for sign in pair} - {NOTHING}), NOTHING]
        return labels, np.array([[outcomes[signed, recognised] for recognised in labels] for signed in labels])

    def text(self) -> str:
        lines = [*self._heading(), "", *(f"{name:<32}{value}" for name, value in self._figures().items())]
        lines += ["", "Sign error by fold"]
        lines += [f"  {fold['fold']:<30}{percent(fold['sign_error'])}" for fold in self.summary["folds"]]
        if confusions := self.summary["confusions"]:
            lines += ["", "Most confused signs"]
            lines += ["  {count:>4}  {signed} taken for {recognised}".format(**each) for each in confusions]
        return "\n".join(lines)

    def html(self) -> str:
        pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
        result, confusions = self.summary, self._tally.confusions()
        taken_for = defaultdict(list)
        for each in confusions:
            taken_for[each["signed"]].append(each)
        # If there are too many signs for the matrix, it keeps both signs of each of the commonest confusions.
        signs = [each[side] for each in confusions for side in ("signed", "recognised")]
        signs = list(dict.fromkeys(signs + [row["sign"] for row in result["by_sign"]]))
        return pages.get_template("report.html").render(
            result=result,
            heading=self._heading(),
            signers=sorted(result["signers"], key=lambda row: -(row["sign_error"] or 0)),
            confusions=confusions,
            taken_for=taken_for,
            times_signed={row["sign"]: row["count"] for row in result["by_sign"]},
            sign_count=len(signs),
            shown=[*sorted(signs[:MAX_MATRIX_SIGNS]), NOTHING],
            outcomes=self._tally.outcomes,
            percent=percent,
            FIRST_TAKES=FIRST_TAKES,
            RANKS=RANKS,
        )

    @cached_property
    def _trials(self) -> list[Trial]:
        return [trial for trials in self.trials_by_fold.values() for trial in trials]

    @cached_property
    def _tally(self) -> Tally:
        return Tally.of(self._trials)

    def _heading(self) -> list[str]:
        result = self.summary
        uncovered = self.grammar == "phrasebook" and result["takes_in_phrasebook"] < result["takes"]
        return [
            *["SIMULATED takes: these figures say nothing of real signing."] * result["simulated"],
            f"{counted(result['takes'], 'test take')} in {counted(len(result['folds']), 'fold')},"
            f" split by {self.split}, in shuffled order",
            f"Grammar: {self.grammar}. Phrases: {self.phrasebook}, which cover {result['takes_in_phrasebook']} takes.",
            *["That grammar cannot get the other takes right: --grammar free can."] * uncovered,
        ]

    def _figures(self) -> dict[str, str]:
        result = self.summary
        parts = "N={signs} D={deletions} S={substitutions} I={insertions}".format(**result)
        interval = result["sign_error_interval"]
        spread = "   95% interval {:.2%} to {:.2%}".format(*interval) if interval else ""
        figures = {
            "Accuracy (N-D-S-I)/N": f"{percent(result['accuracy'])}   {parts}",
            "Sign error": percent(result["sign_error"]) + spread,
            f"  in a session's first {FIRST_TAKES} takes": percent(result["first_takes_sign_error"]),
            "Sentence accuracy": percent(result["sentence_accuracy"]),
            **{f"Right phrase in first {rank}": percent(result[f"phrase_top_{rank}"]) for rank in RANKS},
            "Signing called not sure": percent(result["rejected"]),
        }
        if result["not_signing_takes"]:
            figures["Rest called not sure"] = percent(result["not_signing_rejected"])
        return figures


def percent(share: float | None) -> str:
    return "      -" if share is None else f"{share:7.2%}"
