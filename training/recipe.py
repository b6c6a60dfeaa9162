"""Training's settings. They were chosen on the dev signers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    width: int = 256
    blocks: int = 4
    embedding: int = 192
    dropping: float = 0.15  # of channels, and of whole blocks
    restyling: float = 1.2  # the strength of the changes to hands and view
    sharpness: float = 20.0  # cosines times this are logits
    margin: float = 0.1
    smoothing: float = 0.1
    pull: float = 1.0  # of a sign's steps towards their mean
    phonology: float = 2.0  # the weight of ASL-LEX's properties as targets
    sharing: float = 1.0  # and as parts of the prototypes
    batch_frames: int = 4000
    rate: float = 6e-3
    matrix_rate: float = 0.02
    decay: float = 0.05
    gauge_steps: int = 8000
    steps: int = 8000  # without the held-out signers
    second_steps: int = 2000  # and then with them
    drawing_steps: int = 2500
    letter_frames: int = 3000  # in a batch
    real_share: float = 0.15  # of the spelled words, the rest being made up
    scout_steps: int = 1200
    letter_steps: int = 5000
    second_letter_steps: int = 1500
    seed: int = 0
