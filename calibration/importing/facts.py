"""The names under which logs say what was signed, by whom and how fast: in comments, or over columns."""

import re
from functools import lru_cache

from calibration.importing.log import Facts

COMMENT_MARKS = ("#", "//")
LABEL_WORDS = "label|gesture|sign|class|gloss|letter|word|phrase|sentence|target|activity"
TAKE_WORDS = "take|trial|recording|rep|repetition|sample|sequence|example|instance|segment|window|run|clip|attempt"
NAMES = {
    "signs": re.compile("signs"),
    "label": re.compile(rf"(\w+_)?label|({LABEL_WORDS})e?s?(_?(name|id|idx|no|num|number|text))?"),
    "take": re.compile(rf"({TAKE_WORDS})(_?(id|idx|no|num|number))?|(seq|file|video)_?id|id"),
    "signer": re.compile(r"(signer|subject|user|participant|person)(_?(id|name))?"),
    "session": re.compile(r"session(_?id)?"),
    "hand": re.compile(r"(dominant_)?hand"),
}
ONLY_IN_COMMENTS = {
    "rate": re.compile(r"((sample|sampling|frame)_?)?(rate|freq|frequency|hz)(_hz)?|fps|fs"),
    "interval": re.compile(r"((sample|sampling)_?)?(interval|period)_?ms"),
    "duration": re.compile(r"duration(_(s|sec|seconds))?"),
}
# A comma ends a value only if another key follows, since a sentence may hold one.
PAIR = re.compile(r"(\w[\w ()]{0,40}?)\s*[:=]\s*(.*?)\s*(?:[,;|\t]\s*(?=\w[\w ]*[:=])|\s(?=\w+=)|$)")


@lru_cache(maxsize=4096)  # every file of a folder has the same columns
def key_of(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", name.lower()))


@lru_cache(maxsize=4096)
def fact_named(name: str) -> str | None:
    return next((fact for fact, pattern in NAMES.items() if pattern.fullmatch(key_of(name))), None)


def is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith(COMMENT_MARKS)


def facts_in(comment: str) -> Facts:
    """From a line such as `# label=Thank you.`, to which a spreadsheet may have added quotes and empty cells."""
    pairs = PAIR.findall(comment[:1000].strip(' \t,;"').lstrip("#/"))
    return {
        fact: value.strip('"')
        for name, value in pairs
        for fact, pattern in (NAMES | ONLY_IN_COMMENTS).items()
        if pattern.fullmatch(key_of(name)) and not (fact == "label" and name.lower() == "signs")
    }
