"""The constants of training. A model is saved with the recipe that made it."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, to_builtins

from device.data.errors import HandsayError
from device.data.text_files import read_toml
from device.data.validation import Section, validated

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Size = Annotated[int, Meta(ge=1, le=4096)]
Offset = Annotated[int, Meta(ge=-100, le=100)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Spread = Annotated[float, Meta(ge=0, le=10)]


class Recipe(Section, frozen=True, kw_only=True, repr_omit_defaults=True):
    """The defaults are the one recipe that all published figures use. A pair is a least and a most."""

    base_encoder: bool = True  # for hand landmarks alone. It then needs none of the other constants.

    # Sign models, and their first alignment.
    states_per_sign: tuple[Annotated[int, Meta(ge=2, le=100)], Annotated[int, Meta(ge=2, le=100)]] = (3, 10)
    frames_per_state: Annotated[float, Meta(ge=0.1, le=100)] = 1.7
    passes: Annotated[int, Meta(ge=0, le=100)] = 8

    # Gaussians of the features themselves, beside the encoders.
    streams: bool = False  # hand shape, position and movement apart
    subunits: tuple[Count, Count] | None = None  # tied states, with a covariance for each; or else one for all
    frames_per_subunit: Count = 40

    # Encoders.
    encoders: Annotated[int, Meta(ge=0, le=16)] = 2  # for each source
    context: Annotated[tuple[Offset, ...], Meta(min_length=1)] = (-6, -4, -2, -1, 0, 1, 2, 4, 6)
    hidden: tuple[Size, ...] = (192, 192)
    encoded: Size = 48
    most_targets: Count = 1000  # states beyond this many share outputs
    steps: tuple[Count, Count] = (300, 3000)
    steps_per_root_frame: Count = 18
    batch: Size = 256
    learning_rate: Annotated[float, Meta(ge=0, le=1)] = 5e-3
    weight_decay: Share = 0.15
    label_smoothing: Share = 0.2
    dropout: Share = 0.0

    # What the encoders learn to ignore: standard deviations on features of unit variance, and then shares.
    gain: Spread = 0.12
    offset: Spread = 0.2
    noise: Spread = 0.2
    crosstalk: Spread = 0.1  # channels leak into each other, as when a sensor is turned
    variation: Spread = 0.6  # times what two takes of some other sign differ by
    tempo: Spread = 0.33
    jitter: Spread = 0.4
    other_neighbours: Share = 0.8  # of each side's far context, swapped for another take's: any sign may follow any
    dead_sensors: Share = 0.02
    augmented_frames: Count = 24_000  # at least, for the encoded streams' means and covariance

    def checked(self) -> "Recipe":
        """One made in Python has met no check yet. Its numbers may be NumPy's, as in a grid search."""
        try:
            return _recipe_of(to_builtins(self, enc_hook=_plain))
        except ValueError as error:
            raise HandsayError(f"the recipe cannot be used: {error}") from None


USUAL = Recipe()
MAX_BYTES = 100_000


def read_recipe(path: Path) -> Recipe:
    """A TOML file of the constants that differ from the usual ones."""
    try:
        return _recipe_of(read_toml(path, MAX_BYTES))
    except ValueError as error:
        raise HandsayError(f"{path}: {error}") from None


def _recipe_of(values: object) -> Recipe:
    recipe = validated(values, Recipe)
    for name in ("states_per_sign", "subunits", "steps"):
        if (pair := getattr(recipe, name)) and pair[0] > pair[1]:
            raise ValueError(f"{name}: give the least first, and then the most")
    return recipe


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
