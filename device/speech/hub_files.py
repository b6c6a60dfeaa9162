"""Models from the Hugging Face hub. The network is touched only for a file that is not in its cache."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from device.data.errors import HandsayError
from device.downloads import download_advice

PROGRESS_BYTES = 256 * 1024  # the library's own 10 MB would show no progress for minutes on a slow line

# Both libraries report home unless told not to before they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


@dataclass(frozen=True)
class HubFiles:
    repository: str
    names: tuple[str, ...]

    def cached(self) -> list[Path]:
        """All of them, or none."""
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.repository, name) for name in self.names]
        paths = [Path(each) for each in found if isinstance(each, str)]
        return paths if len(paths) == len(self.names) else []

    def fetch(self, on_progress: Callable[[float], None] = lambda _: None) -> list[Path]:
        try:
            return self.cached() or self._download(on_progress)
        except Exception as error:  # the library's errors differ with its version and its HTTP client
            raise HandsayError(download_advice(error)) from error

    def _download(self, on_progress: Callable[[float], None]) -> list[Path]:
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
        from tqdm import tqdm

        # Offline, this fails at once, where a download would try again for 25 seconds.
        sizes = [get_hf_file_metadata(hf_hub_url(self.repository, name)).size or 1 for name in self.names]
        paths: list[Path] = []

        class Progress(tqdm):  # type: ignore[type-arg]
            def __init__(self, *args: Any, **options: Any) -> None:
                options.pop("name", None)  # which older releases of the library pass, and tqdm refuses
                options.update(disable=False, leave=False, mininterval=0.5)
                super().__init__(*args, **options)

            def display(self, *args: Any, **options: Any) -> None:
                on_progress(min(1, (sum(sizes[: len(paths)]) + self.n) / sum(sizes)))

        Progress.set_lock(threading.RLock())  # the default is a semaphore, which would outlive this process
        constants.DOWNLOAD_CHUNK_SIZE = PROGRESS_BYTES
        for name in self.names:
            paths.append(Path(hf_hub_download(self.repository, name, tqdm_class=Progress)))
        return paths
