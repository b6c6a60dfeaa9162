"""A study, as its one file describes it."""

import re
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

from msgspec import Meta, field

from device.data.errors import HandsayError
from device.data.text_files import read_toml
from device.data.validation import Section, validated
from phrasebook.book import SHIPPED

SAMPLE = Path(__file__).parent / "sample.toml"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
MAX_BYTES = 200_000
Filmed = TypeVar("Filmed", "Notice", "Task")
DataKind = Literal["events", "glove", "video"]
KINDS = get_args(DataKind)
Share = Annotated[float, Meta(ge=0, le=1)]


class Notice(Section, frozen=True):
    text: str = ""
    video: str = ""


class Task(Section, frozen=True):
    name: str = ""
    text: str = ""
    video: str = ""
    turns: int = 0


class Condition(Section, frozen=True):
    name: str = ""
    source: Literal["wizard", "approve", "recognizer"] = "wizard"
    min_delay: Annotated[float, Meta(ge=0, le=60)] = 0.0
    lower: Share = 0.0
    missing: Share = 0.0


class Study(Section, frozen=True):
    name: str = ""
    scenario: str = "apartment"
    record: list[DataKind] = field(default_factory=lambda: ["events"])
    seed: int = 0
    order: Literal["counterbalanced", "fixed"] = "counterbalanced"
    ratings: list[str] = field(default_factory=list)
    hotkeys: list[str] = field(default_factory=list)  # phrases for the wizard's number keys
    consent: Notice = Notice()
    debrief: Notice = Notice()
    tasks: list[Task] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=lambda: [Condition("wizard")])

    def schedule(self, place: int) -> list[tuple[Task, Condition]]:
        """Tasks keep their order. Conditions follow the row of a balanced Latin square that `place` names."""
        count = len(self.conditions)
        order = list(range(count))
        if self.order == "counterbalanced":
            order = [(place + ((step + 1) // 2 if step % 2 else -step // 2)) % count for step in order]
            # An odd number of conditions is balanced only if every row is also used backwards.
            order = order[::-1] if count % 2 and place // count % 2 else order
        return [
            (task, self.conditions[order[number * count // len(self.tasks)]]) for number, task in enumerate(self.tasks)
        ]


def read_study(path: Path) -> Study:
    """`demo` names the sample, unless the user has a file of that name."""
    path = SAMPLE if str(path) == "demo" and not path.is_file() else path
    try:
        study = validated(read_toml(path, MAX_BYTES), Study)
        _check(study)
    except ValueError as error:
        raise HandsayError(f"{path}: {error}") from None
    shipped = study.scenario.lower()
    return study.changed(
        scenario=shipped if shipped in SHIPPED else str(path.parent / study.scenario),
        consent=_with_video_in(path.parent, study.consent),
        debrief=_with_video_in(path.parent, study.debrief),
        tasks=[_with_video_in(path.parent, task) for task in study.tasks],
    )


def write_sample(path: Path) -> None:
    """The study is named after its file, which must not exist yet."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", path.stem).strip("-")[:40] or "study"
    with path.open("x", encoding="utf-8") as file:
        file.write(SAMPLE.read_text(encoding="utf-8").replace('name = "demo"', f'name = "{name}"'))


def _with_video_in(folder: Path, part: Filmed) -> Filmed:
    return part.changed(video=str(folder / part.video)) if part.video else part


def _check(study: Study) -> None:
    names = [[task.name for task in study.tasks], [condition.name for condition in study.conditions]]
    files = [study.scenario, study.consent.video, study.debrief.video, *(task.video for task in study.tasks)]
    faults = {
        "its name must be up to 40 letters, digits and dashes": not NAME.fullmatch(study.name),
        "it needs a [consent] and a [debrief], each with its text": not (study.consent.text and study.debrief.text),
        "a scenario or a video is not the name of a file": any("\0" in name for name in files),
        "it needs at least one condition, and a task for each": not 0 < len(study.conditions) <= len(study.tasks),
        "each task and each condition needs a name of its own": any(
            len(set(each) - {""}) < len(each) for each in names
        ),
        "lower and missing are shares, together at most 1": any(
            each.lower + each.missing > 1 for each in study.conditions
        ),
    }
    if found := [fault for fault, present in faults.items() if present]:
        raise ValueError("; ".join(found))
