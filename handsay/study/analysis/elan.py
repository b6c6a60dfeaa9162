"""A participant's record as an ELAN annotation file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from pympi.Elan import Eaf

from handsay.study.analysis.participants import Participant, plain

MOMENT_SECONDS = 0.5  # ELAN has no points in time, and a span must be wide enough to click

Span = tuple[float, float, str]


def write_elan(participant: Participant, videos: Sequence[Path], path: Path) -> None:
    """The videos must be in the same folder as `path`."""
    document = Eaf(author="handsay")
    document.remove_tier("default")
    for video in videos:
        document.add_linked_file(video.resolve().as_uri(), f"./{video.name}", "video/mp4")
    for name, spans in _tiers(participant).items():
        document.add_tier(name, part=participant.label)
        for start, end, text in _in_turn(spans):
            document.add_annotation(name, start, end, plain(text))
    document.to_file(str(path))


def _tiers(participant: Participant) -> dict[str, list[Span]]:
    def span(start: float, end: float | None, text: str) -> Span:
        return start, start + MOMENT_SECONDS if end is None else end, text

    turns, edges = participant.turns, participant.of_kind("task_started", "task_ended")
    signed = [(turn, turn.last_started, turn.stopped or turn.ended) for turn in turns]
    last = participant.record.end_time()  # ends a task that a crash left open
    return {
        "tasks": [
            span(edge.time, after.time if after else last, "{task} ({condition})".format_map(edge.data))
            for edge, after in zip_longest(edges, edges[1:])
            if edge.kind == "task_started"
        ],
        "signing": [span(start, end, f"turn {turn.number}") for turn, start, end in signed],
        "glosses": [span(start, end, turn.signs) for turn, start, end in signed if turn.signs],
        "wizard": [
            span(start, end, turn.meant or "(not understood)")
            for turn, start, end in signed
            if turn.answered is not None
        ],
        "speech": [span(turn.sounded, turn.ended, turn.said) for turn in turns if turn.sounded is not None],
        "marks": [span(mark.time, None, mark.data["text"]) for mark in participant.of_kind("mark")],
    }


def _in_turn(spans: Iterable[Span]) -> Iterator[tuple[int, int, str]]:
    """In milliseconds. Within a tier, ELAN allows no span that is empty or overlaps another."""
    ordered, free = sorted(spans, key=lambda span: span[0]), 0
    for (start, end, text), following in zip_longest(ordered, ordered[1:]):
        first = max(round(start * 1000), free)
        free = max(round(min(end, following[0] if following else end) * 1000), first + 1)
        yield first, free, text
