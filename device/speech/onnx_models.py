"""What the voice and the captions share: editing a downloaded ONNX model once, and running it in little memory."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from device.data.durable import sync

LEAST_MAPPED_BYTES = 100_000


def edited(model: Path, edition: str, edit: Callable[[Path, Path], None]) -> Path:
    """The folder that `edit` fills from the model, the first time only. An edit that changes needs a new `edition`.

    It lies beside the model, so that another download of the model is edited afresh.
    """
    folder = model.with_name(f"{model.stem}-{edition}")
    if folder.exists():
        return folder
    from filelock import FileLock

    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            staging = Path(f"{folder}.part")
            shutil.rmtree(staging, ignore_errors=True)  # left by a process that was ended half way
            staging.mkdir()
            edit(model, staging)
            for file in staging.iterdir():
                sync(file)
            staging.rename(folder)
    return folder


def save_mapped(model: Any, path: Path) -> None:
    """Its large weights go in a file of their own, which the runtime maps instead of copying."""
    import onnx

    weights = path.with_suffix(".weights").name
    onnx.save(model, path, save_as_external_data=True, location=weights, size_threshold=LEAST_MAPPED_BYTES)


def frugal_options(threads: int = 0) -> Any:
    """By default the runtime keeps the memory of its largest input for good, and spins while it waits.

    With no number of `threads`, it uses every core.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def open_session(model: Path, options: Any) -> Any:
    import onnxruntime

    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
