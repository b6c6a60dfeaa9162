"""Random commands, some of them killed or on a full disk, against a simple model of the profile."""

import os
import tempfile
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from hypothesis import Phase, settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from calibration.exchange.tables import write_table
from calibration.history.undoing import entries
from calibration.profile import Profile
from device.simulation.signer import SimulatedSigner
from phrasebook.own import own_rows
from recognizer.recipe import read_recipe
from tests.support.commands import succeeds
from tests.support.data import SENTENCES
from tests.support.mishaps import killed, on_a_full_disk
from tests.support.profiles import everything_in
from tests.support.teaching import teach

MISHAPS = st.one_of(
    st.none(),
    st.integers(0, 45).map(lambda touches: partial(killed, after=touches)),
    st.sampled_from([0, 5_000, 70_000, 150_000]).map(lambda room: partial(on_a_full_disk, room=room)),
)


@dataclass(frozen=True)
class Expected:
    labels: list = field(default_factory=list)  # of the live takes, oldest first
    signs: frozenset = frozenset()  # that the model knows
    phrases: frozenset = frozenset()  # of the wearer's own

    @property
    def recorded(self):
        return frozenset(sign for label in self.labels for sign in label)


class ProfileHistory(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.numbers = Path(tempfile.mkdtemp(dir=folder)), count(1)
        os.environ["HANDSAY_HOME"] = str(self.folder / "home")
        self.expected, self.exactly = Expected(), everything_in(self.profile)
        self.done, self.undone = [], []

    @property
    def profile(self):
        return Profile.named()

    @initialize()
    def begin_with_takes(self):
        self.import_takes(SENTENCES[:2], None)

    @rule(sentences=st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=2), mishap=MISHAPS)
    def import_takes(self, sentences, mishap):
        number = next(self.numbers)
        signer = SimulatedSigner(seed=number)
        takes = [replace(signer.take(signs), name=f"{number}-{place}") for place, signs in enumerate(sentences)]
        write_table(takes, table := self.folder / f"{number}.csv")
        in_book = {way for _, way in self.profile.phrasebook().rows()}
        phrases = self.expected.phrases | {" ".join(signs).capitalize() for signs in set(sentences) - in_book}
        self.command(["import", table], mishap, labels=[*self.expected.labels, *sentences], phrases=phrases)

    @precondition(lambda self: self.expected.labels)
    @rule(mishap=MISHAPS)
    def train(self, mishap):
        self.command(["train"], mishap, signs=self.expected.recorded)

    @precondition(lambda self: self.expected.labels and self.expected.signs)
    @rule(mishap=MISHAPS)
    def adapt(self, mishap):
        self.command(["adapt"], mishap, signs=self.expected.signs | self.expected.recorded)

    @precondition(lambda self: self.expected.labels)
    @rule(place=st.integers(0, 20), mishap=MISHAPS)
    def relabel(self, place, mishap):
        labels = list(self.expected.labels)
        labels[place % len(labels)] = label = labels[place % len(labels)][::-1]
        take = self.profile.store.records()[place % len(labels)]
        self.command(["takes", "relabel", take.id, *label], mishap, labels=labels)

    @rule(mishap=MISHAPS)
    def import_book(self, mishap):
        text = f"This is phrase {next(self.numbers)}."
        (book := self.folder / f"{text}csv").write_text(f"text,signs\n{text},PET HAVE\n")
        self.command(["book", "import", book], mishap, phrases=self.expected.phrases | {text})

    @rule(mishap=MISHAPS)
    def teach(self, mishap):
        """Each take is saved as it is made, so a lesson that is cut short may leave some."""
        number, before = next(self.numbers), self.expected
        text, label = f"Word{number}", (f"WORD{number}",)
        lesson = partial(teach, text, number, read_recipe(Path(os.environ["HANDSAY_RECIPE"])))
        if self.attempted(lesson, mishap, len(self.done) + 1):
            saved = self.labels().count(label) if mishap else 2
            self.made(replace(before, labels=before.labels + [label] * saved))
            if text in self.own_phrases():
                signs = self.model_signs()
                assert before.signs | {*label} <= signs <= before.signs | self.expected.recorded
                self.expected = replace(self.expected, signs=signs, phrases=before.phrases | {text})
            else:
                assert mishap

    @precondition(lambda self: self.done)
    @rule(mishap=MISHAPS)
    def undo(self, mishap):
        self.swap("undo", mishap, self.done, self.undone, len(self.done) - 1)

    @precondition(lambda self: self.undone)
    @rule(mishap=MISHAPS)
    def redo(self, mishap):
        self.swap("redo", mishap, self.undone, self.done, len(self.done) + 1)

    @invariant()
    def nothing_is_lost_or_half_made(self):
        assert Expected(self.labels(), self.model_signs(), self.own_phrases()) == self.expected
        assert everything_in(self.profile) == self.exactly
        assert [each.undone for each in entries(self.profile)] == [False] * len(self.done) + [True] * len(self.undone)

    def command(self, arguments, mishap, **changes):
        if self.attempted(partial(succeeds, *arguments), mishap, len(self.done) + 1):
            self.made(replace(self.expected, **changes))

    def swap(self, command, mishap, taken_from, put_on, actions_after):
        if self.attempted(partial(succeeds, command), mishap, actions_after):
            put_on.append((self.expected, self.exactly))
            self.expected, self.exactly = taken_from.pop()

    def attempted(self, step, mishap, actions_after):
        """Whether it took effect. One that says so must have."""
        succeeded = mishap(step) if mishap else step()
        took_effect = sum(not each.undone for each in entries(self.profile)) == actions_after
        assert succeeded or mishap
        assert took_effect or not succeeded
        return took_effect

    def made(self, expected):
        self.done.append((self.expected, self.exactly))
        self.expected, self.exactly, self.undone = expected, everything_in(self.profile), []

    def labels(self):
        return [take.signs for take in self.profile.store.takes().values()]

    def model_signs(self):
        return model.signs if (model := self.profile.load_model()) else frozenset()

    def own_phrases(self):
        return frozenset(row.phrase.text for row in own_rows(self.profile.phrases))


@pytest.mark.long(seconds=60)
def test_nothing_is_lost_and_undo_restores_exactly_the_state_before(tmp_path, monkeypatch):
    (recipe := tmp_path / "recipe.toml").write_text("encoders = 0\npasses = 1")
    monkeypatch.setenv("HANDSAY_RECIPE", str(recipe))
    budget = settings(max_examples=6, stateful_step_count=20, phases=[Phase.generate])
    run_state_machine_as_test(partial(ProfileHistory, tmp_path), settings=budget)
