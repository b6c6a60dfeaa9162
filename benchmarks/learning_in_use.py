"""PenSLR's signers each start from an empty profile, and learn only from corrections. It redraws its picture."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import process_time

import numpy as np
from matplotlib.figure import Figure

from benchmarks._timing import show
from benchmarks._trials import DOCS, corpus, shuffled
from calibration.evaluation.trials import book_of_labels
from calibration.profile import Profile
from calibration.teaching.in_use import learn_in_use
from device.data.takes import Take
from phrasebook.book import Phrasebook
from phrasebook.translator import Translator
from recognizer.learning import with_one_more
from recognizer.models import new_session

CORRECTIONS = (5, 10, 20, 30)
TARGET = 90
TESTED = 100
PICTURE = DOCS / "images/learning-in-use.png"


def conversation(profile: Profile, book: Phrasebook, takes: Sequence[Take]) -> Iterator[tuple[Translator, int, float]]:
    """After each correction: the translator, the turns so far, and the CPU seconds that the learning took.

    A turn is corrected when its sentence is not on the list, as only then is the offer made.
    """
    translator = session = None
    for turn, take in enumerate(takes, start=1):
        text = " ".join(take.signs)
        if not translator or text not in translator.translate(take.frames, session).phrases:
            began = process_time()
            learn_in_use(profile, None, take, text, new_way=False)
            model = profile.load_model()
            translator, session = Translator(model, book), new_session(model)
            yield translator, turn, process_time() - began


def in_three(translator: Translator, takes: Sequence[Take]) -> float:
    results = translator.translate_in_turn(takes)
    return 100 * np.mean([" ".join(take.signs) in result.phrases[:3] for take, result in results])


def main(_: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes, takes, at_target = figure.subplots(), shuffled(corpus("penslr")), []
    for signer in sorted({take.signer for take in takes}):
        own = [take for take in takes if take.signer == signer]
        steps = conversation(Profile.named(signer), book_of_labels(own), own[TESTED:])
        steps = [step for _, step in zip(range(CORRECTIONS[-1]), steps, strict=False)]
        # A signer may run out of takes that need correcting.
        counts = sorted({min(count, len(steps)) for count in CORRECTIONS})
        shares = {count: in_three(steps[count - 1][0], own[:TESTED]) for count in counts}
        count = len(steps)
        at_target.append(shares[count])
        show(
            f"{signer}: in the first three after {count} corrections, in {steps[count - 1][1]} turns",
            shares[count],
            "%",
        )
        show("  the slowest learning, in CPU time", max(seconds for *_, seconds in steps), "s")
        first = own[TESTED : TESTED + CORRECTIONS[-1]]
        unchosen = Translator(with_one_more(None, first, first), book_of_labels(own))
        show("  had it learned the first 30 turns, listed or not", in_three(unchosen, own[:TESTED]), "%")
        axes.plot([0, *shares], [0, *shares.values()], marker="o", markersize=4, label=signer)
    show(f"all signers, after at most {CORRECTIONS[-1]} corrections", np.mean(at_target), "%", f"{TARGET}%")
    axes.axhline(TARGET, color="grey", linestyle=":")
    axes.set(xlabel="corrected turns, from an empty profile", ylabel="sentence in the first three (%)", ylim=(0, 101))
    axes.legend(title="PenSLR signer", loc="lower right")
    figure.savefig(PICTURE, dpi=110)
