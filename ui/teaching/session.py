"""One sitting at teaching: the fit check, then lessons or other prompts, then training."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from functools import partial

from calibration.corpus.store import TakeStore
from calibration.history.actions import Action
from calibration.profile import Profile
from calibration.teaching.learning import learn
from calibration.teaching.lessons import TAKES_PER_SIGN, Lesson, lessons, prompts_for
from calibration.teaching.own_signs import TeachingPlan
from calibration.teaching.prompts import Sentence
from calibration.teaching.quick_start import quick_start
from calibration.teaching.sign_check import SignCheck, examples
from device.data.takes import NOT_SIGNING, base_glosses
from phrasebook.book import Phrasebook
from phrasebook.slots import Draft
from recognizer.base.model import load_base_model
from recognizer.models import AnyModel
from recognizer.recipe import Recipe
from ui.conversation.messages import report
from ui.drawing.canvas import Canvas
from ui.drawing.style import BODY, CONTENT, HUGE, LARGE, QUIET, cut_top
from ui.hub.dialogue import Dialogue, Left
from ui.hud.icons.signs import SignIcons
from ui.teaching.calibrating import SKIP, Wearer, calibrate, latest_poses
from ui.teaching.checking import Checker
from ui.teaching.recording import FINISH, Recorder

TOP_UP_SIGNS, TOP_UP_TAKES = 4, 2
OWN_WAY = "Sign it your own way"


class TeachingSession:
    def __init__(
        self,
        dialogue: Dialogue,
        profile: Profile,
        command: str,
        wearer: Wearer,
        book: Phrasebook,
        recipe: Recipe,
        model: AnyModel | None = None,
    ) -> None:
        self._dialogue, self._profile, self._wearer, self._book = dialogue, profile, wearer.anew(), book
        self._command, self._store, self._recipe = command, profile.store, recipe
        self.action = Action(profile, command)  # the lesson in hand
        self._model, self.has_learned = model, False
        self._icons = SignIcons(model, profile.icons, wearer.hand == "left")
        self._meanings: dict[Sentence, str] = {(sign,): example for sign, example in examples(book).items()}
        self._meanings |= {pattern: text for text, pattern in reversed(book.rows())}

    def fit(self) -> None:
        """The whole calibration the first time, and the short check after that. A camera needs neither."""
        if not self._dialogue.hub.status.has_glove:
            return
        check_only = bool(latest_poses(self._store)[0])
        calibrated = calibrate(self._dialogue, self.action.add_takes, self._wearer, check_only, self._model)
        self._wearer = calibrated.wearer if calibrated else self._wearer

    def check(self, model: AnyModel) -> AnyModel:
        """Asks for a few signs, and returns the model with those that the wearer taught it, even if they quit."""
        checker = Checker(self._dialogue, self.action, self._wearer, SignCheck(model, self._book), self._icons)
        with suppress(Left):  # the quit waits for the next screen
            checker.run()
        return self.learn() if checker.recorded else model

    def lessons(self, count: int = TAKES_PER_SIGN, only_one: bool = False) -> None:
        """From the first that is not complete, for as long as the wearer goes on."""
        lesson = self._quick_start() or next_lesson(self._book, self._store, count)
        while lesson:
            said = report(
                "lesson", number=lesson.number, signs=lesson.signs, unlocks=[each.text for each in lesson.unlocks]
            )
            if self._dialogue.ask(partial(_draw_lesson, lesson), said, [FINISH], go="Start") == FINISH:
                return
            if not self.record(lesson.title, lesson.prompts) or only_one:
                return
            lesson = next_lesson(self._book, self._store, count, lesson.number)

    def _quick_start(self) -> Lesson | None:
        """A glove learns from these signs only if they are made as the base model knows them, so they are drawn."""
        status = self._dialogue.hub.status
        lesson = quick_start(self._book, self._store.label_counts()) if status.has_glove and not status.parts else None
        if lesson:
            self._icons = SignIcons(load_base_model(), self._profile.icons, self._wearer.hand == "left")
        return lesson

    def record(self, title: str, prompts: Sequence[Sentence], plan: TeachingPlan | None = None) -> bool:
        """Record, offer more takes of the signs that went badly, and learn. False if the wearer finished early.

        What was recorded is learned even if they quit.
        """
        variants = {prompt: OWN_WAY for prompt in prompts if base_glosses(prompt) != prompt}
        meanings = self._meanings | variants | ({plan.signs: f"{OWN_WAY}: {plan.text}"} if plan and plan.text else {})
        with closing(Recorder(self._dialogue, self.action, self._wearer, meanings, self._icons)) as recorder:
            try:
                whole, left = self._record_with_top_up(recorder, title, prompts), False
            except Left:
                whole, left = False, True
        if any(each.prompt != (NOT_SIGNING,) for each in recorder.saved):
            self.learn(plan)
        if left:
            raise Left
        self.action = Action(self._profile, self._command)
        return whole

    def _record_with_top_up(self, recorder: Recorder, title: str, prompts: Sequence[Sentence]) -> bool:
        whole = recorder.record(title, prompts)
        doubted = Counter(sign for each in recorder.saved if each.problem for sign in each.prompt)
        weak = [sign for sign, _ in doubted.most_common(TOP_UP_SIGNS)]
        paint, said = partial(_draw_top_up, weak), report("top_up", signs=weak)
        if whole and weak and self._dialogue.ask(paint, said, [SKIP], go="Start") != SKIP:
            recorder.record("Once more", self.top_up_prompts(weak))
        return whole

    def top_up_prompts(self, signs: Collection[str]) -> list[Sentence]:
        known = {sign for label in self._store.label_counts() for sign in base_glosses(label)}
        return prompts_for(signs, self._book.taught(known), {(sign,): 1 for sign in signs}, 1 + TOP_UP_TAKES)

    def learn(self, plan: TeachingPlan | None = None) -> AnyModel:
        """The plan's phrase is kept in the same step as the model."""
        quickly = bool(plan and plan.quickly)
        learned = self._dialogue.work(
            "LEARNING", lambda progress: learn(self._profile, quickly, progress, self._recipe)
        )
        with self.action.change() as change:
            learned.keep(change)
            if plan:
                plan.keep_phrase(change)
        self.has_learned, signs = True, learned.model.signs
        self._dialogue.hub.tell(report("learned", signs=len(signs), phrases=len(self._book.taught(signs).phrases)))
        return learned.model


def next_lesson(book: Phrasebook, store: TakeStore, count: int = TAKES_PER_SIGN, after: int = 0) -> Lesson | None:
    plan = lessons(book, store.label_counts(), count, further=True)
    return next((each for each in plan if each.prompts and each.number > after), None)


def _draw_lesson(lesson: Lesson, canvas: Canvas) -> None:
    canvas.title("Extra lesson" if lesson.optional else lesson.title)
    size, area = cut_top(CONTENT, 60)
    minutes = max(1, round(lesson.minutes))
    canvas.text(
        f"Show me {len(lesson.signs)} signs. It takes about {minutes} minute{'s' * (minutes > 1)}.", size, LARGE
    )
    gain, area = cut_top(area, 36)
    unlocks = f"Then you can sign {len(lesson.unlocks)} more phrases, such as:"
    unlocks = unlocks if lesson.number else "Then I can guess the other signs. Try these:"
    canvas.text(unlocks if lesson.unlocks else "Then you can sign phrases in more ways.", gain, BODY, QUIET)
    canvas.text("\n".join(Draft.of(phrase.text).shown for phrase in lesson.unlocks[:4]), area, LARGE)


def _draw_top_up(signs: Sequence[str], canvas: Canvas) -> None:
    canvas.title("Once more")
    words, area = cut_top(CONTENT, 96)
    canvas.text("I am not sure of these signs. Please show them again.", words, LARGE)
    canvas.text("   ".join(base_glosses(signs)), area, HUGE, bold=True)
