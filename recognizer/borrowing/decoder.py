"""Recognises taught and predicted signs together.

The predicted model has both kinds, so it judges whether a take holds only taught signs. Which of those it holds is left
to the model that was trained on them, which tells them apart far better.
"""

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from device.data.frames import Frames
from recognizer.adaptation.mean_shifts import MeanShifts
from recognizer.adaptation.session import Evidence, SessionAdaptation
from recognizer.borrowing.predicting import predicted_model
from recognizer.decoder import HmmDecoder
from recognizer.decoding import Decoded, Decoding, Span
from recognizer.grammars.graph import SignGraph
from recognizer.model import Model
from recognizer.parts.examples import Examples
from recognizer.search.viterbi import Hypothesis

TAUGHT = ", taught"  # after a grammar's name: its sentences of taught signs alone
HOPELESS = 10.0  # behind the best: the trained model is not asked, and so does not adapt to a sign that it lacks
CLEAR_LEAD = 3.0  # with less between a predicted reading and another, the take is "not sure"


class BorrowingDecoder:
    def __init__(self, model: Model, examples: Examples, grammars: Mapping[str, SignGraph]) -> None:
        self.model, self.names = model, tuple(grammars)
        taught = {name: kept for name, graph in grammars.items() if (kept := graph.only(model.taught_signs)).signs}
        self.trained = HmmDecoder(model, taught)
        both = {**grammars, **{name + TAUGHT: graph for name, graph in taught.items()}}
        # Predicted signs fit too loosely for a glance to find them.
        self.predicted = HmmDecoder(predicted_model(examples), both, may_shortlist=False)
        self._sessions = WeakKeyDictionary[
            MeanShifts, SessionAdaptation
        ]()  # a wearing that begins afresh has new shifts

    def begin(self, session: SessionAdaptation | None) -> "BorrowingDecoding":
        session = session or SessionAdaptation(self.model)
        if not (beside := self._sessions.get(session.shifts)):
            beside = self._sessions[session.shifts] = SessionAdaptation(self.predicted.model)
            beside.correction = session.correction
        return BorrowingDecoding(self, self.trained.begin(session), self.predicted.begin(beside))


class BorrowingDecoding:
    def __init__(self, decoder: BorrowingDecoder, trained: Decoding, predicted: Decoding) -> None:
        self._names, self._taught = decoder.names, decoder.model.taught_signs
        self._trained, self._predicted = trained, predicted
        self._asked = False  # the trained model

    def push(self, frames: Frames) -> None:
        self._trained.push(frames)
        self._predicted.push(frames)

    def so_far(self, grammar: str) -> Hypothesis | None:
        return self._predicted.so_far(grammar)

    def finish(self, wanted: int) -> Decoded:
        guessed = self._predicted.finish(max(wanted, 2))
        best = {name: guessed.best[name] for name in self._names}
        anchors = {name: found[0].score for name in self._names if (found := guessed.best.get(name + TAUGHT))}
        self._asked = any(best[name][0].score - anchor < HOPELESS for name, anchor in anchors.items() if best[name])
        trained = self._trained.finish(wanted) if self._asked else Decoded({}, doubtful=True)
        for name, anchor in anchors.items():
            if own := trained.best.get(name):
                shift = anchor - own[0].score
                mixed = [each for each in best[name] if not self._taught.issuperset(each.signs)]
                mixed += [Hypothesis(each.signs, each.score + shift) for each in own]
                best[name] = sorted(mixed, key=lambda each: -each.score)
        listed = best[self._names[-1]]
        is_taught = bool(listed) and self._taught.issuperset(listed[0].signs)
        rivals = (each for each in listed[1:] if not (is_taught and self._taught.issuperset(each.signs)))
        close = any(listed[0].score - each.score < CLEAR_LEAD for each in rivals)
        doubtful = close or (trained if is_taught else guessed).doubtful
        return Decoded({name: found[:wanted] for name, found in best.items()}, doubtful)

    def spans(self, signs: Sequence[str]) -> list[Span]:
        return (self._trained if self._asked and self._taught.issuperset(signs) else self._predicted).spans(signs)

    def confirm(self, ways: Sequence[Sequence[str]]) -> Evidence | None:
        return self._trained.confirm(list(filter(self._taught.issuperset, ways))) if self._asked else None
