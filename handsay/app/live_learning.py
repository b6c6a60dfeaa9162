"""What a running conversation can sign, and how that changes when something is taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from calibration.history.undoing import entries, undo
from calibration.recovery import Recovery
from calibration.teaching.in_use import COMMAND, learn_in_use
from device.data.errors import HandsayError
from device.data.frames import Frames
from handsay.app.live_calibration import LiveCalibration
from phrasebook.book import SHIPPED, Phrasebook
from phrasebook.own import with_texts
from phrasebook.reach import can_sign
from phrasebook.ways import with_whole_signs
from recognizer.base.model import BaseModel, load_base_model
from recognizer.models import AnyModel, can_spell
from ui.conversation.learning import Learn, LearningDone, SignsChanged, Unlearn
from ui.hud.screens import Hints
from ui.live.recognition import LiveRecognizer

Books = dict[str, Phrasebook]


def books_to_sign(books: Books, model: AnyModel | None, to_teach: Sequence[str]) -> Books:
    """The books with the phrases that were saved to teach later. Until they are taught, their English finds them."""
    taught = model.variant_names if model else ()
    return {
        name: with_texts(book, to_teach) if name in SHIPPED else with_whole_signs(book, taught)
        for name, book in books.items()
    }


def signs_of(model: AnyModel | None, books: Books) -> SignsChanged:
    if not model:
        return SignsChanged(books, frozenset(), frozenset(), can_spell=False)
    signing_books = frozenset(name for name, book in books.items() if can_sign(book, model))
    return SignsChanged(books, signing_books, model.signs, can_spell(model))


@dataclass
class LiveLearning:
    """Its work is done on the recognizer's thread, so the very next take is read with what was learned."""

    files: Recovery
    recognizer: LiveRecognizer
    calibration: LiveCalibration
    given_books: Books  # from a file, for this conversation
    hints_for: Callable[[AnyModel | None, Books], Hints]
    post: Callable[[object], None]
    follows_profile: bool  # or else another model was named, and stays in use

    def __post_init__(self) -> None:
        """Notes the model to go back to, if an undo leaves the profile with none."""
        self._first_model = None if self.files.profile.model.exists() else self.recognizer.model
        if isinstance(self.recognizer.model, BaseModel):
            self._first_model = load_base_model()

    def change(self, asked: Learn | Unlearn) -> None:
        self.recognizer.between_takes(partial(self._change, asked, self.recognizer.last_take()))

    def take_up(self, to_teach: Sequence[str] = ()) -> None:
        """Use the profile's model and phrases as they are now, and these texts, which may not be saved yet."""
        self.recognizer.between_takes(partial(self._take_up, to_teach))

    def _change(self, asked: Learn | Unlearn, frames: Frames | None) -> None:
        try:
            if isinstance(asked, Unlearn):
                self._undo()
            elif (session := self.recognizer.session) and session.glove.is_rewired:
                raise HandsayError("The glove is not as taught")
            elif frames:
                take = self.calibration.wearer.take("in-use", frames, asked.signs)
                learn_in_use(self.files.profile, self.recognizer.model, take, asked.text, asked.new_way)
            else:
                raise HandsayError("The take is gone")
        except (HandsayError, OSError) as error:
            self.post(LearningDone(asked, str(error)))
        else:
            self._take_up(())
            self.post(LearningDone(asked))

    def _undo(self) -> None:
        if [entry.command for entry in entries(self.files.profile) if not entry.undone][-1:] != [COMMAND]:
            raise HandsayError("Something else was changed after it")
        undo(self.files.profile)

    def _take_up(self, to_teach: Sequence[str]) -> None:
        files = Recovery(self.files.profile)
        model = (files.model() or self._first_model) if self.follows_profile else self.recognizer.model
        books = books_to_sign(files.books | self.given_books, model, [*files.settings.preferences.to_teach, *to_teach])
        self.recognizer.use(model, books, self.calibration.session_for(model))
        for news in (*files.troubles, signs_of(model, books), self.hints_for(model, books)):
            self.post(news)
