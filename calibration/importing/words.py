"""What is left of a file's name without its dates, take numbers and the marks that tools add."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

Words = tuple[str, ...]

ALONE, END = r"(?<![^\W_])", r"(?![^\W_])"
MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
STAMPS = re.compile(
    r"\.(\w+\.)?[0-9a-z]{8}\.ingestion-.*|\.(?=[a-z]*\d)[0-9a-z]{8}(\.s\d+)?$"  # Edge Impulse's
    r"|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\(\d+\)|\.mp4| - copy\b|^copy of "
    rf"|{ALONE}(\d{{4}}[-_.]\d\d[-_.]\d\d|\d\d?[-_.](\d\d?|{MONTH})[-_.]20\d\d|\d{{8}})"
    rf"(([T_ -]| at )\d\d?([-_.:]\d\d){{1,2}}(\.\d+)?( ?[ap]m)?|[T_ -]\d{{6}})?Z?{END}"
    rf"|{ALONE}((?=\w{{6}})[0-9a-f]*\d[a-f][0-9a-f]*|[a-z]*(\d+[a-z]+){{2}}\d[0-9a-z]*){END}|\d{{4,}}",
    re.IGNORECASE,
)
# take3, trial_02, user1, and the s1 of s1_yes
NUMBERED = re.compile(
    rf"{ALONE}(take|trial|rep|sample|rec|recording|session|subject|signer|user|participant|person|seq|run|aug)[ _-]?\d+"
    rf"|(?<=\w[_ -])[pstv]\d+{END}(?![_ -]*\d+$)|^[ps]\d+(?=[_ -][^\W\d_]|$)",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
CLASS = re.compile(r"gestures?|signs?|class|label|letter|num(ber)?s?|digits?", re.IGNORECASE)
TOOL = re.compile(
    r"raw|rec|landmarks?|keypoints?|cleaned|(pre)?processed|normali[sz]ed|filtered|aug(mented)?|flip(ped)?|mirrored|"
    r"trimmed|export(ed)?|converted|csv|json|txt|mp4|accelerometer|gyroscope|imu|metawear",
    re.IGNORECASE,
)
FILLER = re.compile(
    r"data(set)?s?|logs?|out(put)?|serial|captures?|recordings?|samples?|takes?|gloves?|sensors?|gestures?|readings|"
    r"sentences?|phrases?|signs?|files?|putty|teraterm|untitled|train(ing)?|test(ing)?|val(idation)?|sessions?|days?|"
    rf"mp|episodes?|frames|sequences?|numbers|digits|{TOOL.pattern}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Name:
    words: Words
    number: str  # the first that is not a date or a take's
    lone: bool  # it is the name's only number, so it may be the take's after all
    whole: Words  # the words with the digits that are joined to them

    @property
    def counts_classes(self) -> bool:
        """Whether its number is a class, as in gesture_3."""
        return bool(self.number) and any(map(CLASS.fullmatch, self.words)) and self.wordless

    @property
    def wordless(self) -> bool:
        return all(FILLER.fullmatch(word) or CLASS.fullmatch(word) for word in self.words)


@lru_cache(maxsize=4096)
def name_of(text: str) -> Name:
    plain, numbered = NUMBERED.subn(" ", STAMPS.sub(" ", text))
    numbers = re.findall(r"\d+", plain)
    words = WORD.findall(re.sub(r"\d+", " ", plain))
    while len(words) > 1 and (TOOL.fullmatch(words[-1]) or TOOL.fullmatch(words[0])):
        words.pop(-1 if TOOL.fullmatch(words[-1]) else 0)
    whole = tuple(re.findall(r"[^\W\d_]+\d+[^\W\d_]*", plain))
    return Name(tuple(words), str(int(numbers[0])) if numbers else "", len(numbers) + numbered == 1, whole)


def is_worded(label: str) -> bool:
    return any(map(str.isalpha, label))


def labels_among(texts: Sequence[str], numbers_too: bool = False) -> list[str]:
    """What tells each name from the others. With `numbers_too`, any number will do where there is no word."""
    names = _without_prefix(list(map(name_of, texts)))
    numbers = _numbers(names, numbers_too and len(set(texts)) > 1)
    worded = [name for name, number in zip(names, numbers, strict=True) if not number]
    words = _told_apart([name.words for name in worded])
    labels = iter(map(_with_digits, worded, words))
    return [number or _joined(next(labels), text) for text, number in zip(texts, numbers, strict=True)]


def _joined(words: Words, text: str) -> str:
    """THANK_YOU.csv holds one sign, and THANK YOU.csv two."""
    return ("-" if "".join(words).isupper() and " " not in text else " ").join(words)


def _without_prefix(names: list[Name]) -> list[Name]:
    """Drops the shared word of names like episode_A_01 and episode_7_01, so that the 7 is seen to be a label."""
    shared = len({name.words[:1] for name in names}) == 1 and len({bool(name.words[1:]) for name in names}) == 2
    if shared and all(name.words[1:] or (name.number and not name.lone) for name in names):
        return [replace(name, words=name.words[1:]) for name in names]
    return names


def _numbers(names: list[Name], any_will_do: bool) -> list[str]:
    """For the names whose label is a number: 7_01, gesture_7_01, digit_7, or 7 among letters."""
    worded = [name for name in names if not name.wordless]
    takes_are_numbered = any(name.number for name in worded)

    def is_label(name: Name) -> bool:
        if not name.lone or (any_will_do and not (worded and name.words)):
            return True
        says_so = name.counts_classes and not all(map(FILLER.fullmatch, name.words))
        return not takes_are_numbered and (says_so or (bool(worded) and not name.words))

    numbers = [name.number if name.wordless and is_label(name) else "" for name in names]
    return (
        numbers if worded or len(set(numbers)) > 1 or any(name.counts_classes for name in names) else [""] * len(names)
    )


def _told_apart(words: list[Words]) -> list[Words]:
    copies = {f"{' '.join(each)} copy".lower() for each in words}
    words = [each[:-1] if " ".join(each).lower() in copies else each for each in words]
    if len({tuple(map(str.lower, each)) for each in words}) > 1:
        return [each[::-1] for each in _without_common_start([each[::-1] for each in _without_common_start(words)])]
    return [tuple(word for word in each if not FILLER.fullmatch(word)) for each in words]


def _with_digits(name: Name, words: Words) -> Words:
    """Digits that are joined to the label belong to it, if they lie within it or the take has a number of its own."""
    for whole in name.whole:
        if tuple(re.findall(r"\D+", whole)) == words and (len(words) > 1 or not name.lone):
            return (whole,)
    return words


def _without_common_start(words: list[Words]) -> list[Words]:
    """Every name keeps a word, since "thank" and "thank you" may be two signs."""
    while all(len(each) > 1 for each in words) and len({each[0].lower() for each in words}) == 1:
        words = [each[1:] for each in words]
    return words
