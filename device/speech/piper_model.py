"""Piper's network, run so that a long phrase needs little more memory than a short one.

Its first half turns phonemes into frames, and its second half, the vocoder, turns those into sound. The vocoder needs
15 MB for each second that it makes at once, but looks at nearby frames only. So it is given a piece at a time, with a
margin, and makes the same sound.
"""

from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from device.speech.onnx_models import edited, frugal_options, open_session, save_mapped

EDITION = "halves-1"
FRAMER, VOCODER = "framer.onnx", "vocoder.onnx"
VOCODER_START = "/dec/conv_pre/Conv"  # the name of its first node
PIECE_FRAMES, MARGIN_FRAMES = 100, 14  # a frame lasts 12 ms


class PiperModel:
    """It stands in for the runtime's session, of which Piper calls only `run`."""

    def __init__(self, model: Path) -> None:
        folder, options = edited(model, EDITION, _split), frugal_options()
        self._framer = open_session(folder / FRAMER, options)
        options.enable_cpu_mem_arena = True  # its pieces are all alike, and fresh memory for each would be slow
        self._vocoder = open_session(folder / VOCODER, options)

    def run(self, _outputs: None, inputs: dict[str, Any]) -> list[NDArray[np.float32]]:
        (frames,) = self._framer.run(None, inputs)
        count = frames.shape[-1]
        edges = np.linspace(0, count, ceil(count / PIECE_FRAMES) + 1).astype(int)
        return [np.concatenate([self._sound(frames, start, end) for start, end in pairwise(edges)])]

    def _sound(self, frames: NDArray[np.float32], start: int, end: int) -> NDArray[np.float32]:
        """`frames` is (1, features, frames)."""
        first = max(0, start - MARGIN_FRAMES)
        piece = frames[..., first : end + MARGIN_FRAMES]
        (sound,) = self._vocoder.run(None, {self._vocoder.get_inputs()[0].name: piece})
        return sound.reshape(piece.shape[-1], -1)[start - first : end - first].ravel()


def _split(model: Path, folder: Path) -> None:
    import onnx
    import onnxruntime

    # Working out its constants once removes over half of its nodes, so that it loads sooner.
    options = frugal_options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded := folder / "folded.onnx")
    open_session(model, options)
    whole = onnx.load(folded)
    folded.unlink()
    frames = next(node.input[0] for node in whole.graph.node if node.name == VOCODER_START)
    whole.graph.ClearField("value_info")
    whole.graph.value_info.append(onnx.helper.make_tensor_value_info(frames, onnx.TensorProto.FLOAT, [1, None, None]))
    halves = onnx.utils.Extractor(whole)
    save_mapped(halves.extract_model([each.name for each in whole.graph.input], [frames]), folder / FRAMER)
    save_mapped(halves.extract_model([frames], [whole.graph.output[0].name]), folder / VOCODER)
