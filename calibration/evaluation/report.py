"""An evaluation's results, for people and for programs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from calibration.evaluation.tally import RANKS, Tally, Trial


@dataclass(frozen=True)
class Report:
    split: str
    grammar: str
    phrasebook: str
    trials_by_fold: dict[str, list[Trial]]

    @cached_property
    def trials(self) -> list[Trial]:
        return [trial for trials in self.trials_by_fold.values() for trial in trials]

    def summary(self) -> dict[str, Any]:
        return {
            "split": self.split,
            "grammar": self.grammar,
            "phrasebook": self.phrasebook,
            "simulated": any(trial.take.simulated for trial in self.trials),
            **Tally.of(self.trials).summary(),
            "folds": [{"fold": name, **Tally.of(trials).summary()} for name, trials in self.trials_by_fold.items()],
        }

    def text(self) -> str:
        result = self.summary()
        rows = {
            "Accuracy (N-D-S-I)/N": "{}   N={signs} D={deletions} S={substitutions} I={insertions}".format(
                percent(result["accuracy"]), **result
            ),
            "Sign error": percent(result["sign_error"]),
            "Sentence accuracy": percent(result["sentence_accuracy"]),
            **{f"Right phrase in first {rank}": percent(result[f"phrase_top_{rank}"]) for rank in RANKS},
            "Signing called not sure": percent(result["rejected"]),
        }
        if result["not_signing_takes"]:
            rows["Rest called not sure"] = percent(result["not_signing_rejected"])
        lines = ["SIMULATED takes: these figures say nothing of real signing."] * result["simulated"]
        lines += [
            f"{result['takes']} test takes in {len(result['folds'])} folds, split by {self.split}",
            f"Grammar: {self.grammar}. Phrases: {self.phrasebook}, which cover {result['takes_in_phrasebook']} takes.",
            "",
            *(f"{name:<26}{value}" for name, value in rows.items()),
            "",
            "Sign error by fold",
            *(f"  {fold['fold']:<24}{percent(fold['sign_error'])}" for fold in result["folds"]),
        ]
        if result["confusions"]:
            lines += ["", "Most confused signs"]
            lines += ["  {count:>4}  {signed} taken for {recognised}".format(**each) for each in result["confusions"]]
        return "\n".join(lines)


def percent(share: float | None) -> str:
    return "      -" if share is None else f"{share:7.2%}"
