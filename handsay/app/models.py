"""Training and adapting, to a file or into the profile."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from calibration.history.actions import Action
from calibration.outputs.output import Output
from calibration.profile import Profile
from calibration.teaching.learning import Learned, own_takes, relearn, signs_known, starting_model
from device.data.takes import Take
from handsay.app.inputs import model_at, takes_in
from recognizer import learning
from recognizer.base.model import BaseModel
from recognizer.model import Model
from recognizer.model_file import save_model
from recognizer.models import AnyModel, can_spell, have_landmarks
from recognizer.recipe import Recipe
from recognizer.training.alphabet import swapped_letters
from recognizer.training.progress import Progress


@dataclass(frozen=True)
class Made:
    model: AnyModel
    path: Path
    takes: list[Take]
    lost_signs: list[str]  # that the profile's model had until now


def train(
    profile: Profile,
    tables: Sequence[Path],
    out: Output | None,
    source: str | None,
    afresh: bool,
    recipe: Recipe,
    progress: Progress,
) -> Made:
    takes = takes_in(profile, tables)
    if out:
        return _written(learning.train(takes, source, progress, recipe), out, takes)
    if tables:
        model = learning.train(takes, source, progress, recipe, shipped_signs=not afresh)
        return _kept(profile, "train", Learned.from_elsewhere(model), takes)
    return _kept(profile, "train", relearn(profile, source, afresh, progress, recipe), takes)


def adapt(
    profile: Profile,
    tables: Sequence[Path],
    model_path: Path | None,
    out: Output | None,
    recipe: Recipe,
    progress: Progress,
) -> tuple[Made, dict[str, str]]:
    """With the letters that were shown under each other's name, and are learned the right way round."""
    own = {} if tables else own_takes(profile)
    takes = takes_in(profile, tables) if tables else list(own.values())
    base = model_at(profile, model_path, have_landmarks(takes))
    model = learning.adapt(base, takes, progress, recipe)
    if isinstance(model, BaseModel):
        swapped = model.own_letters.swapped if any(len(take.signs) == 1 == len(take.signs[0]) for take in takes) else {}
    else:
        swapped = swapped_letters(base, takes) if isinstance(base, Model) and can_spell(base) else {}
    if out:
        return _written(model, out, takes), swapped
    if tables:
        learned = Learned.from_elsewhere(model, 0 if model_path else base.trained_on.last_own_take)
    elif isinstance(base, BaseModel) and not base.own.labels:  # there is nothing in it that could be lost
        learned = Learned.over(None, model, own)
    else:
        learned = Learned.over(base if model_path else starting_model(profile, base), model, own)
    return _kept(profile, "adapt", learned, takes), swapped


def _written(model: AnyModel, out: Output, takes: list[Take]) -> Made:
    with out.writing() as path:
        save_model(model, path)
    return Made(model, out.path, takes, [])


def _kept(profile: Profile, command: str, learned: Learned, takes: list[Take]) -> Made:
    lost = sorted(signs_known(profile) - learned.model.signs)
    with Action(profile, command).change() as change:
        learned.keep(change)
    return Made(learned.model, profile.model, takes, lost)
