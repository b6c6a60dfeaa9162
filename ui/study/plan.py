"""A study, as its one file describes it."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from phrasebook.book import SHIPPED
from phrasebook.text_files import read_toml
from ui.study import StudyError

SAMPLE = Path(__file__).parent / "sample.toml"
KINDS = ("events", "glove", "video")
SOURCES = ("wizard", "approve", "recognizer")
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
MAX_BYTES = 200_000
Part = TypeVar("Part", "Notice", "Task", "Condition", "Study")


@dataclass(frozen=True)
class Notice:
    text: str = ""
    video: str = ""


@dataclass(frozen=True)
class Task:
    name: str = ""
    text: str = ""
    video: str = ""
    turns: int = 0


@dataclass(frozen=True)
class Condition:
    name: str = ""
    source: str = "wizard"
    min_delay: float = 0.0
    lower: float = 0.0
    missing: float = 0.0


@dataclass(frozen=True)
class Study:
    name: str = ""
    scenario: str = "apartment"
    record: list[str] = field(default_factory=lambda: ["events"])
    seed: int = 0
    order: str = "counterbalanced"
    ratings: list[str] = field(default_factory=list)
    hotkeys: list[str] = field(default_factory=list)  # phrases for the wizard's number keys
    consent: Notice = Notice()
    debrief: Notice = Notice()
    tasks: list[Task] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=lambda: [Condition("wizard")])

    def schedule(self, place: int) -> list[tuple[Task, Condition]]:
        """For the participant at this place. Tasks keep their order, and conditions follow a balanced Latin square."""
        count = len(self.conditions)
        order = list(range(count))
        if self.order == "counterbalanced":
            order = [(place + ((step + 1) // 2 if step % 2 else -step // 2)) % count for step in order]
            # With an odd count, balancing what follows what takes each row backwards too.
            order = order[::-1] if count % 2 and place // count % 2 else order
        return [
            (task, self.conditions[order[number * count // len(self.tasks)]]) for number, task in enumerate(self.tasks)
        ]


def read_study(path: Path) -> Study:
    """`demo` names the sample."""
    path = SAMPLE if str(path) == "demo" else path
    try:
        study = _built(Study, read_toml(path, MAX_BYTES), path.parent)
        _check(study)
    except (ValueError, StudyError) as error:
        raise StudyError(f"{path}: {error}") from None
    shipped = study.scenario.lower()
    return replace(study, scenario=shipped if shipped in SHIPPED else str(path.parent / study.scenario))


def _built(kind: type[Part], table: Any, folder: Path) -> Part:
    if not isinstance(table, dict):
        raise StudyError(f"a {kind.__name__.lower()} must be a [section]")
    defaults = vars(kind())
    values: dict[str, Any] = {}
    for key, value in ((key.lower(), value) for key, value in table.items()):
        if key not in defaults:
            raise StudyError(f"a {kind.__name__.lower()} has no setting named {key}: use {', '.join(defaults)}")
        wanted = type(defaults[key])
        if wanted is Notice:
            value = _built(Notice, value, folder)
        elif type(value) is not wanted and (type(value), wanted) != (int, float):
            raise StudyError(f"{key} must be of type {wanted.__name__}")
        elif key in ("scenario", "video") and "\0" in value:
            raise StudyError(f"{key} is not the name of a file")
        elif key == "tasks":
            value = [_built(Task, each, folder) for each in value]
        elif key == "conditions":
            value = [_built(Condition, each, folder) for each in value]
        elif wanted is list:
            value = list(map(str, value))
        values[key] = str(folder / value) if key == "video" and value else value
    return kind(**values)


def _check(study: Study) -> None:
    names = [[task.name for task in study.tasks], [condition.name for condition in study.conditions]]
    faults = {
        "its name must be up to 40 letters, digits and dashes": not NAME.fullmatch(study.name),
        f"record may list only {', '.join(KINDS)}": not set(study.record) <= set(KINDS),
        'order must be "counterbalanced" or "fixed"': study.order not in ("counterbalanced", "fixed"),
        "it needs a [consent] and a [debrief], each with its text": not (study.consent.text and study.debrief.text),
        "it needs at least one condition, and a task for each": not 0 < len(study.conditions) <= len(study.tasks),
        "each task and each condition needs a name of its own": any(
            len(set(each) - {""}) < len(each) for each in names
        ),
        f"a source must be one of {', '.join(SOURCES)}": any(each.source not in SOURCES for each in study.conditions),
        "min_delay must be 0 to 60 seconds": not all(0 <= each.min_delay <= 60 for each in study.conditions),
        "lower and missing are shares, together at most 1": not all(
            0 <= each.lower <= 1 and 0 <= each.missing <= 1 and each.lower + each.missing <= 1
            for each in study.conditions
        ),
    }
    if found := [fault for fault, present in faults.items() if present]:
        raise StudyError("; ".join(found))
