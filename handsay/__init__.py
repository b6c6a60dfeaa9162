"""Sign recognition and phrase ranking from Python. docs/python.md shows how.

Each name is imported when it is first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from calibration.evaluation.report import Report as Report
    from device.data.errors import HandsayError as HandsayError
    from device.data.frames import Frames as Frames
    from device.data.takes import Take as Take
    from handsay.api.classifier import SignClassifier as SignClassifier
    from handsay.api.data_frames import (
        takes_from_frame as takes_from_frame,
        takes_to_frame as takes_to_frame,
        takes_to_pandas as takes_to_pandas,
    )
    from handsay.api.evaluation import evaluate as evaluate
    from handsay.api.grammars import (
        Grammar as Grammar,
        grammar_of as grammar_of,
        parse_grammar as parse_grammar,
        read_grammar as read_grammar,
    )
    from handsay.api.models import Model as Model, load_model as load_model, train as train
    from handsay.api.phrasebooks import rank_phrases as rank_phrases, read_phrasebook as read_phrasebook
    from handsay.api.profiles import Profile as Profile
    from handsay.api.streaming import Stream as Stream
    from handsay.api.takes import (
        import_logs as import_logs,
        read_takes as read_takes,
        take_from_array as take_from_array,
        write_takes as write_takes,
    )
    from phrasebook.book import Phrase as Phrase, Phrasebook as Phrasebook
    from phrasebook.lookup import Spelled as Spelled
    from phrasebook.translator import Translation as Translation
    from recognizer.recipe import Recipe as Recipe

_NAMES = {
    "handsay.api.takes": ("import_logs", "read_takes", "take_from_array", "write_takes"),
    "handsay.api.data_frames": ("takes_from_frame", "takes_to_frame", "takes_to_pandas"),
    "handsay.api.models": ("Model", "load_model", "train"),
    "handsay.api.streaming": ("Stream",),
    "handsay.api.grammars": ("Grammar", "grammar_of", "parse_grammar", "read_grammar"),
    "handsay.api.phrasebooks": ("rank_phrases", "read_phrasebook"),
    "handsay.api.evaluation": ("evaluate",),
    "handsay.api.profiles": ("Profile",),
    "handsay.api.classifier": ("SignClassifier",),
    "device.data.takes": ("Take",),
    "device.data.frames": ("Frames",),
    "device.data.errors": ("HandsayError",),
    "recognizer.recipe": ("Recipe",),
    "phrasebook.book": ("Phrase", "Phrasebook"),
    "phrasebook.lookup": ("Spelled",),
    "phrasebook.translator": ("Translation",),
    "calibration.evaluation.report": ("Report",),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'handsay' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return __all__
