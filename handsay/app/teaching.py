"""Recording lessons, and a wearer's own signs and phrases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from calibration.corpus.review import Review
from calibration.history.actions import Action
from calibration.profile import Profile
from calibration.teaching.learning import own_takes
from calibration.teaching.own_signs import TeachingPlan
from calibration.teaching.prompts import Sentence
from device.data.errors import HandsayError
from handsay.app.sensors import SensorOptions
from handsay.app.wiring import Display, ask_about_mouse, wearer_of
from phrasebook.book import Phrasebook
from recognizer.recipe import Recipe
from recognizer.training.progress import Progress
from ui.hub.dialogue import Left
from ui.teaching.session import TOP_UP_SIGNS, TeachingSession


def teach(profile: Profile, wanted: SensorOptions, display: Display, recipe: Recipe, plan: TeachingPlan) -> bool:
    """Whether anything was taught."""
    if not plan.prompts:
        with Action(profile, "teach").change() as change:
            plan.keep_phrase(change)
        return True
    with _session(profile, "teach", wanted, display, recipe, profile.phrasebook()) as session, suppress(Left):
        session.fit()
        session.record("Teach", plan.prompts, plan)
    return session.has_learned


def record(
    profile: Profile,
    wanted: SensorOptions,
    display: Display,
    recipe: Recipe,
    book: Phrasebook,
    count: int,
    prompts: Sequence[Sentence] | None = None,
    weak_signs: Sequence[str] = (),
) -> bool:
    """Record the weak signs, or else the prompts, or else the next lessons. Returns whether anything was learned."""
    with _session(profile, "record", wanted, display, recipe, book) as session, suppress(Left):
        session.fit()
        if weak_signs:
            session.record("Once more", session.top_up_prompts(weak_signs))
        elif prompts is not None:
            session.record("Take", prompts)
        else:
            session.lessons(count)
    return session.has_learned


def weakest_signs(profile: Profile, progress: Progress) -> list[str]:
    if not (weakest := list(Review.of(list(own_takes(profile).values()), progress).missed_shares())):
        raise HandsayError("there are too few takes to tell which signs are weak")
    return weakest[:TOP_UP_SIGNS]


@contextmanager
def _session(
    profile: Profile, command: str, wanted: SensorOptions, display: Display, recipe: Recipe, book: Phrasebook
) -> Iterator[TeachingSession]:
    settings = profile.load_settings()
    model = wanted.model_to_teach(profile)
    with display.dialogue(settings, wanted.open(settings, model, teaching=True)) as dialogue:
        ask_about_mouse(profile, settings, dialogue.hub)
        wearer = wearer_of(profile, settings, dialogue.hub)
        session = TeachingSession(dialogue, profile, command, wearer, book, recipe, model)
        with session.action.change():  # so that an undo after an early quit does not reach an earlier command
            pass
        yield session
