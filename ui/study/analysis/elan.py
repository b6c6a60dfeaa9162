"""A participant's record as an ELAN annotation file."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import count, zip_longest
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from boltons.fileutils import atomic_save

from ui.study.analysis.participants import Participant, plain

SCHEMA = {
    "FORMAT": "2.8",
    "VERSION": "2.8",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv2.8.xsd",
}
TYPE = "text"
MOMENT_SECONDS = 0.5  # ELAN has no points in time, and a span must be wide enough to click

Span = tuple[float, float, str]


def write_elan(participant: Participant, videos: Sequence[Path], path: Path) -> None:
    """The videos lie beside it."""
    made = datetime.now(UTC).isoformat(timespec="seconds")
    document = Element("ANNOTATION_DOCUMENT", SCHEMA, AUTHOR="handsay", DATE=made)
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    for video in videos:
        links = {"MEDIA_URL": video.resolve().as_uri(), "RELATIVE_MEDIA_URL": f"./{video.name}"}
        SubElement(header, "MEDIA_DESCRIPTOR", links, MIME_TYPE="video/mp4")
    tiers = {name: list(_in_turn(spans)) for name, spans in _tiers(participant).items()}
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(sum(map(len, tiers.values())))

    times = sorted(
        (time, name, n) for name, spans in tiers.items() for n, span in enumerate(spans) for time in span[:2]
    )
    slots = {key: f"ts{number}" for number, key in enumerate(times, 1)}
    order = SubElement(document, "TIME_ORDER")
    for (time, *_), slot in slots.items():
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time))
    ids = count(1)
    for name, spans in tiers.items():
        tier = SubElement(document, "TIER", TIER_ID=name, LINGUISTIC_TYPE_REF=TYPE, PARTICIPANT=participant.label)
        for n, (start, end, text) in enumerate(spans):
            ends = {"TIME_SLOT_REF1": slots[start, name, n], "TIME_SLOT_REF2": slots[end, name, n]}
            span = SubElement(
                SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", ends, ANNOTATION_ID=f"a{next(ids)}"
            )
            SubElement(span, "ANNOTATION_VALUE").text = plain(text)
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=TYPE, TIME_ALIGNABLE="true", GRAPHIC_REFERENCES="false")
    indent(document)
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(tostring(document, "UTF-8", xml_declaration=True))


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
