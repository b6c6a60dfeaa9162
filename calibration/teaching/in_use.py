"""Learns a phrase from the take that the wearer has just made of it, in the middle of a conversation."""

from calibration.history.actions import Action
from calibration.profile import Profile
from calibration.teaching.grading import Grader
from calibration.teaching.learning import Learned, starting_model
from device.data.errors import HandsayError
from device.data.takes import Take
from phrasebook.own import check_keepable
from recognizer.learning import with_one_more
from recognizer.models import AnyModel

COMMAND = "learning a phrase in use"


def learn_in_use(profile: Profile, present: AnyModel | None, take: Take, text: str, new_way: bool) -> None:
    """One change, which `undo` takes back. `present` is the model in use, and stands in if the profile has none.

    With `new_way`, the take's signs are added to the wearer's own phrases, as a way of signing that text.
    """
    if not (grade := Grader().grade(take, [])).usable:
        raise HandsayError(grade.problem)
    if new_way:
        check_keepable(text, take.signs)
    stored, kept = profile.store.takes(), profile.load_model()
    model = kept or present
    starting = starting_model(profile, kept) if kept else present if present and present.variant_names else None
    seen = kept.trained_on.last_own_take if kept else 0
    unseen = [each for id, each in stored.items() if each.pose or id > seen]
    learned = with_one_more(model, [*unseen, take], None if starting else [*stored.values(), take])
    with Action(profile, COMMAND).change() as change:
        if not (ids := change.add_takes([take])):
            raise HandsayError("The same as an earlier take")
        Learned.over(starting, learned, ids).keep(change)
        if new_way:
            change.add_phrases([(text, take.signs)])
        change.mark_taught(text)
