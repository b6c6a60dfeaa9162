"""Moonshine (MIT, Useful Sensors), a small model that writes down English speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from device.captions.slimming import slimmed
from device.captions.utterances import RATE_HZ, Samples
from device.speech.hub_files import HubFiles
from device.speech.onnx_models import frugal_options, open_session

FILES = HubFiles(
    "onnx-community/moonshine-base-ONNX",
    ("onnx/encoder_model_quantized.onnx", "onnx/decoder_model_merged_quantized.onnx", "tokenizer.json"),
)
START, END = 1, 2
SILENCE_AFTER = RATE_HZ // 5  # without it, sound that stops in mid-word makes the model stutter
TOKENS_A_SECOND, SPARE_TOKENS = 7, 6  # more than anyone says, so that only a model going round in circles is stopped


@dataclass(frozen=True)
class Hearing:
    text: str = ""
    tokens: tuple[int, ...] = ()


class _Vocabulary(msgspec.Struct):
    vocab: dict[str, int]


class _Tokenizer(msgspec.Struct):
    model: _Vocabulary


class Moonshine:
    def __init__(self) -> None:
        encoder, decoder, tokenizer = FILES.fetch()
        options = frugal_options(threads=1)
        self._decoder, self._encoder = open_session(slimmed(decoder), options), open_session(encoder, options)
        pieces = msgspec.json.decode(tokenizer.read_bytes(), type=_Tokenizer).model.vocab
        self._spellings = {token: _spelling(piece) for piece, token in pieces.items() if token > END}
        self._no_memory = {
            each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32)
            for each in self._decoder.get_inputs()
            if each.name.startswith("past_key_values")
        }

    def hear(self, samples: Samples, draft: Sequence[int] = ()) -> Hearing:
        """`draft` holds the tokens heard in the start of these samples. One pass checks them, to save decoding."""
        sound = self._encoder.run(None, {"input_values": np.pad(samples, (0, SILENCE_AFTER))[None]})[0]
        scores, memory = self._decode([START, *draft], sound, None)
        best = scores.argmax(axis=1).tolist()
        held = next((place for place, token in enumerate(draft) if token != best[place]), len(draft))
        tokens = best[: held + 1]
        memory = {name: kept[:, :, : held + 1] if ".decoder." in name else kept for name, kept in memory.items()}
        while tokens[-1] != END and len(tokens) < TOKENS_A_SECOND * len(samples) / RATE_HZ + SPARE_TOKENS:
            scores, newer = self._decode(tokens[-1:], sound, memory)
            memory |= {name: kept for name, kept in newer.items() if ".decoder." in name}
            tokens.append(int(scores[0].argmax()))
        said = tokens[:-1] if tokens[-1] == END else _without_circling(tokens)
        text = b"".join(self._spellings.get(token, b"") for token in said).decode(errors="ignore")
        return Hearing(" ".join(text.split()), tuple(said))

    def _decode(self, tokens: list[int], sound: Any, memory: dict[str, Any] | None) -> tuple[Any, dict[str, Any]]:
        """Scores of the token after each of these (tokens, vocabulary), and the attention's keys and values."""
        given = {
            "input_ids": np.array([tokens], np.int64),
            "encoder_hidden_states": sound,
            "use_cache_branch": np.array([memory is not None]),
        }
        scores, *kept = self._decoder.run(None, given | (memory or self._no_memory))
        return scores[0], dict(zip(self._no_memory, kept, strict=True))


def _without_circling(tokens: list[int]) -> list[int]:
    """Cut off an ending that repeats itself."""
    for period in range(1, len(tokens) // 2 + 1):
        if tokens[-period:] == tokens[-2 * period : -period]:
            end = len(tokens)
            while end > period and tokens[end - 1] == tokens[end - 1 - period]:
                end -= 1
            return tokens[:end]
    return tokens


def _spelling(piece: str) -> bytes:
    return bytes.fromhex(piece[3:5]) if piece.startswith("<0x") else piece.replace("▁", " ").encode()
