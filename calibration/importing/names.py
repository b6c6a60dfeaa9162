"""Labels from the names of files or of their folders."""

import re
from collections.abc import Sequence
from pathlib import Path

from calibration.importing.files import stem_of

Words = tuple[str, ...]

# Take numbers, dates and the like: take3, trial_02, user1, (2), 2026-04-07T07-55, and the 12 of hello12.
NUMBERING = re.compile(
    r"(?<![^\W_])(take|trial|rep|sample|rec|recording|session|subject|signer|user|participant)[ _-]?\d+"
    r"|(?<=\w[_ -])[pstv]\d+(?![^\W_])(?![_ -]*\d+$)|^[ps]\d+(?=[_ -][^\W\d_])|\d+(T\d+)?",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
FILLER = re.compile(
    r"raw|data(set)?s?|logs?|out(put)?|serial|captures?|recordings?|samples?|takes?|gloves?|sensors?|gestures?|"
    r"sentences?|phrases?|signs?|files?|putty|teraterm|untitled|train(ing)?|test(ing)?|val(idation)?|sessions?|days?",
    re.IGNORECASE,
)
DEFAULT_VIDEO_NAME = re.compile(r"^(img|vid|mov|mvi|pxl|dsc[fn]?|win|gopr|video)(?=[ _-]?\d)", re.IGNORECASE)


def labels_of_videos(paths: Sequence[Path], wanted: str | None) -> dict[Path, tuple[str, str]]:
    """Each video's label, after where it comes from. A gloss in capitals or a letter needs no guessing."""
    plain = [path.with_name(DEFAULT_VIDEO_NAME.sub("", path.name)) for path in paths]
    source, guesses = labels_by_name(plain, wanted)
    labels = {}
    for path, stem, guess in zip(paths, map(stem_of, plain), guesses, strict=True):
        is_gloss = bool(WORD.fullmatch(stem)) and not NUMBERING.search(stem) and (stem.isupper() or len(stem) == 1)
        labels[path] = ("name", stem) if is_gloss and wanted != "folder" else (source, guess)
    return labels


def word_in(name: str) -> str:
    return " ".join(_words(DEFAULT_VIDEO_NAME.sub("", name)))


def labels_by_name(paths: Sequence[Path], wanted: str | None) -> tuple[str, list[str]]:
    """Where the labels come from, "name" or "folder", and each file's. One that cannot be told is empty."""
    stems, folders = [stem_of(path) for path in paths], [path.absolute().parent.name for path in paths]
    by_name, by_folder = _labels(stems), _labels(folders, numbers_too=True)
    if wanted:
        return wanted, (by_folder if wanted == "folder" else _labels(stems, numbers_too=True))
    names_differ, folders_differ = len(set(by_name)) > 1, len(set(by_folder)) > 1 and all(by_folder)
    if folders_differ and not all(map(FILLER.fullmatch, by_folder)):
        # As in hello/a.csv and hello/b.csv, or hello/hello_alice.csv.
        never_repeat = len(set(by_name)) == len(paths) > len(set(by_folder))
        echoed = all(folder.lower() in stem.lower() for folder, stem in zip(folders, stems, strict=True))
        if not names_differ or not all(by_name) or never_repeat or echoed:
            return "folder", by_folder
    # The folder of files that are only numbered is their label. That of a stray capture.txt is not.
    if not any(by_name) and all(NUMBERING.search(stem) for stem in stems) and not folders_differ:
        return "folder", by_folder
    return "name", by_name


def _labels(names: Sequence[str], numbers_too: bool = False) -> list[str]:
    if numbers_too and len(set(names)) > 1 and not any(map(_words, names)):  # signs for numbers, or class numbers
        return [next(iter(re.findall(r"\d+", name)), "") for name in names]
    words = [_words(name) for name in names]
    if len({tuple(map(str.lower, each)) for each in words}) > 1:
        words = [each[::-1] for each in _without_common_start([each[::-1] for each in _without_common_start(words)])]
    else:
        words = [tuple(word for word in words[0] if not FILLER.fullmatch(word))] * len(words)
    # Spaces between capitals would part glosses, and a file holds one sign unless its name has such spaces itself.
    return [
        ("-" if "".join(each).isupper() and " " not in name else " ").join(each)
        for name, each in zip(names, words, strict=True)
    ]


def _words(name: str) -> Words:
    return tuple(WORD.findall(NUMBERING.sub(" ", name)))


def _without_common_start(words: list[Words]) -> list[Words]:
    """Every name keeps a word, since "thank" and "thank you" may be two signs."""
    while all(len(each) > 1 for each in words) and len({each[0].lower() for each in words}) == 1:
        words = [each[1:] for each in words]
    return words
