"""Training and adapting, for any takes. Hand landmarks alone are learned over the base model's encoder."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from device.data.channels import CAMERA, GLOVE
from device.data.takes import Take, base_glosses
from recognizer.base.model import BaseModel, load_base_model
from recognizer.base.own import OwnSigns
from recognizer.base.teaching import taught
from recognizer.borrowing.teaching import with_borrowed
from recognizer.hands import landmarks
from recognizer.model import Model
from recognizer.models import AnyModel, have_landmarks
from recognizer.recipe import USUAL, Recipe
from recognizer.spelling.letters import LETTERS
from recognizer.training import adaptation, pipeline
from recognizer.training.progress import Progress
from recognizer.training.sentences import trainable
from recognizer.training.stills import with_stills_held
from recognizer.wearings import as_taught

QUICK = Recipe(encoders=0)
MOST_QUICK_TAKES = 300


def train(
    takes: Sequence[Take],
    source: str | None = None,
    progress: Progress = iter,
    recipe: Recipe = USUAL,
    shipped_signs: bool = False,
) -> AnyModel:
    """With `shipped_signs`, it offers the base model's signs too: a camera's directly, a glove's as predicted."""
    takes = with_stills_held(takes)
    labelled = trainable(takes)
    camera_alone = source == CAMERA or not (source or any(take.frames.of_source(GLOVE) for take in labelled))
    has_signs = shipped_signs or not all(map(_is_spelled, labelled))
    if recipe.base_encoder and camera_alone and has_signs and have_landmarks(labelled):
        return taught(replace(load_base_model(), only_own=not shipped_signs), labelled, progress)
    model = pipeline.train(takes, source, progress, recipe)
    return with_borrowed(model, takes) if shipped_signs else model


def adapt(model: AnyModel, takes: Sequence[Take], progress: Progress = iter, recipe: Recipe = USUAL) -> AnyModel:
    """From the base model, a glove's signs are learned from its takes, and the others are predicted from those."""
    takes = with_stills_held(takes)
    if not isinstance(model, BaseModel):
        takes = as_taught(model, takes)
        adapted = adaptation.adapt(replace(model, borrowed=None), takes, progress)
        return with_borrowed(replace(adapted, borrowed=model.borrowed), takes) if model.borrowed else adapted
    if not (labelled := trainable(takes)) or not (model.own.labels or have_landmarks(labelled)):
        return with_borrowed(pipeline.train(takes, None, progress, recipe), takes)
    model.inputs.require_of(labelled)
    return taught(model, labelled, progress)


def with_one_more(model: AnyModel | None, new: Sequence[Take], all_takes: Sequence[Take] | None) -> AnyModel:
    """Learns while the wearer waits. `all_takes` are given if they hold everything that the model knows.

    A few takes are too few for encoders, and are learned afresh each time, which is both quicker and better.
    """
    if not model or (all_takes and is_makeshift(model) and len(all_takes) <= MOST_QUICK_TAKES):
        return train(all_takes or new, recipe=QUICK, shipped_signs=True)
    return adapt(model, new)


def is_makeshift(model: AnyModel) -> bool:
    """It was made in a moment, and training on its takes again does better than adding to it."""
    return isinstance(model, Model) and model.recipe == QUICK


def without(model: BaseModel, takes: Sequence[Take]) -> BaseModel:
    """The wearer's signs hold the takes that taught them. This is the same model if it holds none of these."""
    unwanted = {_first_sight(each) for take in takes if len(take.frames) for each in OwnSigns.of([take]).takes()}
    left = [take for take in model.own.takes() if _first_sight(take) not in unwanted]
    if len(left) == len(model.own.labels):
        return model
    emptied = replace(model, own=OwnSigns())
    return replace(taught(emptied, left), trained_on=model.trained_on) if left else emptied


def _is_spelled(take: Take) -> bool:
    return set(base_glosses(take.signs)).issubset(LETTERS)


def _first_sight(take: Take) -> bytes:
    """The first reading of a hand tells one take from another, however often they are thinned."""
    hands = take.frames.select(landmarks.CHANNELS)
    return hands[~np.isnan(hands).all(axis=1)][:1].tobytes()
