"""Labels from the names of files or of their folders."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from calibration.importing.files import stem_of
from calibration.importing.words import FILLER, WORD, Name, is_worded, labels_among, name_of
from device.data.errors import HandsayError
from device.data.messages import some

DEFAULT_VIDEO_NAME = re.compile(r"^(img|vid|mov|mvi|pxl|dsc[fn]?|win|gopr|video)(?=[ _-]?\d)", re.IGNORECASE)
LEVELS = {"name": 0, "folder": 1, "outer-folder": 2}


def labels_of_videos(paths: Sequence[Path], wanted: str | None) -> dict[Path, tuple[str, str]]:
    """For each video, where its label comes from and the label. A name in capitals is taken as it is."""
    plain = [path.with_name(DEFAULT_VIDEO_NAME.sub("", path.name)) for path in paths]
    glosses = [stem if _is_gloss(stem := stem_of(path)) and wanted in (None, "name") else "" for path in plain]
    source, guesses = ("name", glosses) if all(glosses) else labels_by_name(plain, wanted)
    pairs = zip(paths, glosses, guesses, strict=True)
    return {path: ("name", gloss) if gloss else (source, guess) for path, gloss, guess in pairs}


def _is_gloss(stem: str) -> bool:
    return bool(WORD.fullmatch(stem)) and not re.search(r"\d", stem) and (stem.isupper() or len(stem) == 1)


def word_in(path: Path, wanted: str) -> str:
    return " ".join(name_of(DEFAULT_VIDEO_NAME.sub("", _at(path, LEVELS[wanted]))).words)


def labels_by_name(paths: Sequence[Path], wanted: str | None) -> tuple[str, list[str]]:
    """Where the labels come from, "name" or "folder", and each file's. One that cannot be told is empty."""
    if wanted:
        return wanted, labels_among([_at(path, LEVELS[wanted]) for path in paths], numbers_too=True)
    stems = [stem_of(path) for path in paths]
    by_name, folders = labels_among(stems), _folders(paths, stems)
    worded = [label * is_worded(label) for label in by_name]
    by_folder = labels_among(folders, numbers_too=True)
    folders_differ = len(set(by_folder)) > 1 and all(by_folder)
    if folders_differ and not all(map(FILLER.fullmatch, by_folder)):
        # As in hello/a.csv and hello/b.csv, or hello/hello_alice.csv.
        never_repeat = len(set(worded)) == len(paths) > len(set(by_folder))
        if len(set(worded)) == 1 or not all(by_name) or never_repeat or all(map(_echoes, folders, stems)):
            _check_one_level(paths, folders, stems)
            return "folder", by_folder
    if any(worded) or folders_differ:
        return "name", by_name
    # The folder of files that are only numbered is their label. That of a stray capture.txt is not.
    names = list(map(name_of, stems))
    if len(set(by_name)) > 1 and (not all(by_folder) or all(name.counts_classes for name in names)):
        return "name", by_name
    if len(set(by_name)) > 1:
        choice = f"{by_folder[0]} or the numbers {some(sorted(set(by_name)))}"
        raise HandsayError(f"the labels could be {choice}: choose with --label-from folder or --label-from name")
    return ("folder", by_folder) if all(re.search(r"\d", stem) for stem in stems) else ("name", by_name)


def _at(path: Path, level: int) -> str:
    return stem_of(path) if level == 0 else Path(os.path.abspath(path / ("../" * level))).name  # noqa: PTH100


def _folders(paths: Sequence[Path], stems: Sequence[str]) -> list[str]:
    """For each file, the folder that may be its label: the nearest with a word in its name, of those that differ."""
    chains = [Path(os.path.abspath(path)).parts[:-1] for path in paths]  # noqa: PTH100, as links are not to be followed
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*chains, strict=False))))
    folders = []
    for chain, stem in zip(chains, stems, strict=True):
        own = chain[shared:][::-1] or chain[-1:]
        echoed = (folder for folder in (*own, *chain[shared - 1 : shared]) if _echoes(folder, stem))
        worded = (folder for folder in own if _has_words(name_of(folder)))
        classes = (folder for folder in own if name_of(folder).counts_classes)
        numbered = (folder for folder in own[::-1] if re.fullmatch(r"\d{1,3}", folder))
        folders.append(next(echoed, None) or next(worded, None) or next(classes, None) or next(numbered, own[0]))
    return folders


def _has_words(name: Name) -> bool:
    return not all(map(FILLER.fullmatch, name.words))


def _echoes(folder: str, stem: str) -> bool:
    words, within = (" ".join(name_of(each).words).lower() for each in (folder, stem))
    return _has_words(name_of(folder)) and bool(re.search(rf"\b{re.escape(words)}\b", within))


def _check_one_level(paths: Sequence[Path], folders: Sequence[str], stems: Sequence[str]) -> None:
    """In ann/tea/1.csv and tea/ann/1.csv, only the count of each tells the signs from the signers."""
    if all(map(_echoes, folders, stems)) or list(folders) != [_at(path, 1) for path in paths]:
        return
    inner, outer = ({name_of(_at(path, level)).words for path in paths} for level in (1, 2))
    outer = {words for words in outer if not all(map(FILLER.fullmatch, words))}
    if 1 < len(inner) <= len(outer):
        inside, outside = (some(sorted(" ".join(words) for words in each), 3) for each in (inner, outer))
        advice = "choose with --label-from folder or --label-from outer-folder"
        raise HandsayError(f"the labels could be {inside} or else {outside}: {advice}")
