"""From a trained encoder to the whole model: the signs' variants, and the perceptron that draws them."""

from collections.abc import Mapping, Sequence

import numpy as np

from device.data.takes import VARIANT_MARK
from recognizer.arrays import Floats, log_softmax
from recognizer.base.encoder import EXTRA_OUTPUTS, GAP, Encoder
from recognizer.base.gauge import Gauge
from recognizer.base.layers import unit
from recognizer.base.tracks import RATE_HZ, Tracks, batched
from recognizer.base.weights import Weights
from training.clips import CLIP_HZ, Clip
from training.sentences import MARGIN
from training.sketching import train_drawing
from training.variants import variants_of
from training.views import BODY, NOSE_HEIGHT, SHOULDERS


def packed(
    gauge: Gauge, encoder: Encoder, prototypes: Mapping[str, Floats], clips: Sequence[Clip], drawing_steps: int
) -> Weights:
    variants = variants_of(prototypes, clips, np.array([embedding_of(clip, encoder) for clip in clips]))
    drawn = [(each.prototype, each.clips) for each in variants if each.clips and VARIANT_MARK not in each.name]
    names, vectors = tuple(each.name for each in variants), np.array([each.prototype for each in variants])
    return Weights(gauge, encoder, names, vectors, train_drawing(drawn, drawing_steps))


def embedding_of(clip: Clip, encoder: Encoder) -> Floats:
    """Half from a camera that gives everything, and half from one that gives neither depth nor body."""
    frames = slice(max(clip.start - MARGIN, 0), clip.end + MARGIN, CLIP_HZ // RATE_HZ)
    hands = np.where(clip.seen, clip.hands, np.nan)[..., frames] * SHOULDERS
    body = BODY[..., None].repeat(hands.shape[-1], axis=-1) * SHOULDERS
    hands[1] -= NOSE_HEIGHT
    body[1] -= NOSE_HEIGHT
    aspect, flat = np.ones(hands.shape[-1], np.float32), hands * np.array([1, 1, 0], np.float32)[:, None, None, None]
    outputs, _ = encoder.outputs(batched([Tracks(hands, body, aspect), Tracks(flat, body * np.nan, aspect)]))
    signing = 1 - np.exp(log_softmax(outputs[..., -EXTRA_OUTPUTS:-1])[..., GAP])
    return unit(np.einsum("rs,rse->e", signing, unit(outputs[..., :-EXTRA_OUTPUTS])))
