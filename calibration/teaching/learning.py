"""Keeps a profile's model up to date with its takes, without losing what it knows from elsewhere."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from calibration.history.actions import Change
from calibration.profile import Profile
from device.data.channels import CAMERA
from device.data.errors import DamagedFile, HandsayError
from device.data.takes import Take, base_glosses
from recognizer.base.model import BaseModel
from recognizer.learning import adapt, is_makeshift, train
from recognizer.model_file import load_model
from recognizer.models import AnyModel, without_predicted
from recognizer.recipe import USUAL, Recipe
from recognizer.training.progress import Progress
from recognizer.training.sentences import trainable
from recognizer.wearings import as_taught


@dataclass(frozen=True)
class Learned:
    """A model for the profile, and what it knew before it learned from the profile's takes, if anything."""

    model: AnyModel
    starting: AnyModel | None

    @classmethod
    def from_elsewhere(cls, model: AnyModel, last_own_take: int = 0) -> "Learned":
        return cls(model := _marked(model, [last_own_take], own_only=False), model)

    @classmethod
    def over(cls, starting: AnyModel | None, model: AnyModel, own_ids: Collection[int]) -> "Learned":
        return cls(_marked(model, own_ids, own_only=not starting), starting)

    def keep(self, change: Change) -> None:
        change.keep_model(self.model)
        change.keep_starting_model(self.starting)


def learn(profile: Profile, quickly: bool = False, progress: Progress = iter, recipe: Recipe = USUAL) -> Learned:
    """Learns the new takes. It trains afresh, unless `quickly` or the model knows more than the profile's takes."""
    takes, model = profile.store.takes(), profile.load_model()
    if not model or (model.trained_on.own_takes_only and (not quickly or is_makeshift(model))):
        return relearn(profile, progress=progress, recipe=recipe)
    new = [take for id, take in takes.items() if take.pose or id > model.trained_on.last_own_take]
    return Learned.over(
        starting_model(profile, model), adapt(model, new, progress, recipe) if trainable(new) else model, takes
    )


def relearn(
    profile: Profile, source: str | None = None, afresh: bool = False, progress: Progress = iter, recipe: Recipe = USUAL
) -> Learned:
    """From all of the profile's takes. They are laid over the starting model if it has signs that they lack."""
    takes = own_takes(profile)
    present = _model_unless_damaged(profile)
    starting = None if afresh else starting_model(profile, present)
    if not starting or without_predicted(starting) <= _signs_in(list(takes.values())):
        shipped_signs = not (afresh or (isinstance(present, BaseModel) and present.only_own))
        return Learned.over(
            None, train(as_taught(present, list(takes.values())), source, progress, recipe, shipped_signs), takes
        )
    advice = "`handsay train --afresh` learns from the takes alone, and leaves those signs out"
    if source and not (source == CAMERA and isinstance(starting, BaseModel)):
        raise HandsayError(f"the model has signs that no take has, so it cannot be cut down to one source: {advice}")
    try:
        return Learned.over(starting, adapt(starting, list(takes.values()), progress, recipe), takes)
    except HandsayError as error:
        raise HandsayError(f"{error}. The model has signs that no take has: {advice}") from None


def starting_model(profile: Profile, model: AnyModel | None) -> AnyModel | None:
    """What the model knew before the profile's takes. If that was never stored, it is the model itself."""
    if model and model.trained_on.own_takes_only:
        return None
    return load_model(profile.starting_model) if profile.starting_model.exists() else model


def signs_known(profile: Profile) -> frozenset[str]:
    return without_predicted(model) if (model := _model_unless_damaged(profile)) else frozenset()


def own_takes(profile: Profile) -> dict[int, Take]:
    if not (takes := profile.store.takes()):
        raise HandsayError(f"the profile {profile.name} has no takes yet: name a takes table, or `handsay import` one")
    return takes


def _model_unless_damaged(profile: Profile) -> AnyModel | None:
    """Training is how a damaged model is mended."""
    try:
        return profile.load_model()
    except DamagedFile:
        return None


def _signs_in(takes: Sequence[Take]) -> set[str]:
    return {sign for take in trainable(takes) for sign in base_glosses(take.signs)}


def _marked(model: AnyModel, ids: Collection[int], own_only: bool) -> AnyModel:
    trained_on = replace(model.trained_on, last_own_take=max(ids, default=0), own_takes_only=own_only)
    return replace(model, trained_on=trained_on)
