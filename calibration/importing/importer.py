"""Runs a whole import. It only reads: the caller stores what it returns."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from calibration.exchange.take_index import HANDS
from calibration.importing.cutting import Piece, cut
from calibration.importing.files import stem_of
from calibration.importing.gathering import Progress, Watch, gathered, noting
from calibration.importing.labelling import label_of_take, labels_from_paths
from calibration.importing.labels import Label, label_of
from calibration.importing.log import Given, Log
from calibration.importing.repeats import Known, digest_of
from calibration.importing.report import Report
from device.camera.formats import is_video
from device.data.errors import HandsayError
from device.data.frames import Frames
from device.data.takes import MAX_TAKE_SECONDS, Take
from phrasebook.book import check_row
from phrasebook.notation import Pattern


@dataclass(frozen=True)
class Cut:
    """A take that was found between two rests."""

    file: str
    take: str
    start: float  # seconds into the file
    end: float


@dataclass
class Imported:
    takes: list[Take] = field(default_factory=list)
    phrases: dict[Pattern, str] = field(default_factory=dict)
    already_there: int = 0  # how many takes the profile had already, which `takes` leaves out
    from_logs: bool = False  # whether any file was not a takes table
    cuts: list[Cut] = field(default_factory=list)
    report: Report = field(default_factory=Report)


def import_files(
    sources: Sequence[Path],
    given: Given,
    existing: Iterable[Take] = (),
    outputs: Collection[Path] = (),
    progress: Progress = iter,
    watch: Watch | None = None,
) -> Imported:
    """Raises one error that lists the problems of every file."""
    result = Imported()
    contents, problems = gathered(sources, given, outputs, progress, watch, result.report)
    logs = [each for each in contents.values() if isinstance(each, Log)]
    if given.spelled and contents and not any(map(is_video, contents)) and not problems:
        raise HandsayError("--spelled labels videos, and there are none among these files")
    named, result.from_logs = labels_from_paths(logs, given, result.report), bool(logs)
    known, seen = Known(existing if logs else ()), set()
    for path, content in contents.items():
        with noting(path, problems):
            if isinstance(content, Log):
                takes = _takes_of_log(content, named.get(path), given, known, result)
            else:
                takes = _takes_of_table(content, given, result)
            for take in takes:
                # Equal takes both stay if a takes table names them apart, or if they are one-row examples.
                by_name = isinstance(content, list) or content.examples
                identity = take.signs, digest_of(take.frames.values), by_name and take.name
                if identity in seen:
                    result.report.dropped(path, "copies of another take")
                else:
                    result.takes.append(take)
                seen.add(identity)
    if len(problems) > 1:
        raise HandsayError("\n  ".join([f"nothing was imported, because of {len(problems)} problems:", *problems]))
    if problems or not contents:
        raise HandsayError(problems[0] if problems else f"there are no logs in {', '.join(map(str, sources))}")
    result.takes = _with_distinct_names(result.takes)
    return result


def _pieces(log: Log, given: Given, report: Report) -> list[Piece]:
    if is_video(log.path) and log.clock and not given.take_seconds:  # it was started and stopped by hand
        facts = {fact: text for _, said in log.marks for fact, text in said.items()}
        return [Piece(facts, 0, Frames(log.channels, log.clock.ticks, log.values))]
    pieces = list(cut(log, given, report))
    lone = 0 if log.examples else sum(len(piece.frames) for piece in pieces if not piece.frames.seconds)
    if 2 * lone > len(log.values):
        raise HandsayError(f"{log.path} holds no takes: its label or its clock jumps at almost every row")
    report.dropped(log.path, "lone frames", lone)
    return pieces


def _takes_of_log(log: Log, named: str | None, given: Given, known: Known, result: Imported) -> list[Take]:
    pieces, stored, takes = _pieces(log, given, result.report), known.rows_of(log.values), []
    for number, piece in enumerate(pieces, start=1):
        facts, frames = piece.facts, piece.frames
        if not frames.seconds and not log.examples:
            continue
        if frames.seconds > MAX_TAKE_SECONDS:
            raise HandsayError(f"{log.path} has a take of over {MAX_TAKE_SECONDS} s: lower --take-seconds")
        signs = _signs(label_of_take(log.path, facts, named, given, result.report), result)
        new = np.flatnonzero(~stored[piece.row : piece.row + len(frames)])
        # In a file that has grown, a cut between rests may fall a frame from where it did.
        if len(new) < (min(2, len(frames)) if piece.found_at is None else len(frames)):
            result.already_there += 1
            continue
        wearer = {key: facts.get(key, "") for key in ("signer", "session", "hand")} | given.wearer()
        if (hand := HANDS.get(wearer["hand"].lower())) is None:
            raise HandsayError(f"{log.path} gives the hand as {wearer['hand'][:30]!r}: give --hand left or right")
        name = stem_of(log.path) + (f"-{number:0{len(str(len(pieces)))}}" if len(pieces) > 1 else "")
        # A recorder may have added to a file since it was imported.
        takes.append(Take(name, frames[new[0] :], signs, wearer["signer"], wearer["session"], hand))
        if (start := piece.found_at) is not None:
            result.cuts.append(Cut(str(log.path), name, round(start, 3), round(start + frames.seconds, 3)))
    return takes


def _takes_of_table(takes: list[Take], given: Given, result: Imported) -> list[Take]:
    signs = None if given.label is None else _signs(label_of(given.label), result)
    wearer = given.wearer()
    return [
        Take(
            take.name,
            take.frames,
            take.signs if signs is None or take.pose else signs,
            wearer.get("signer", take.signer),
            wearer.get("session", take.session),
            wearer.get("hand", take.hand),
        )
        for take in takes
    ]


def _signs(label: Label, result: Imported) -> Pattern:
    if label.phrase:
        check_row(label.phrase, label.signs)
        result.phrases.setdefault(label.signs, label.phrase)
    return label.signs


def _with_distinct_names(takes: list[Take]) -> list[Take]:
    """Numbers repeated names. A pose keeps its name, unless its own wearing has it twice."""
    taken, renamed = {take.name for take in takes}, []
    uses: Counter[object] = Counter()
    for take in takes:
        key = (take.name, take.wearing) if take.pose else take.name
        uses[key] += 1
        if uses[key] > 1:
            while (name := f"{take.name} ({uses[key]})") in taken:
                uses[key] += 1
            take = replace(take, name=name)
        renamed.append(take)
    return renamed
