"""A loudspeaker that can be pulled out: SDL's disk driver, writing to a FIFO."""

import os
import select
import threading
import time


class Loudspeaker:
    def __init__(self, folder):
        self._folder, self._path = folder, folder / "out.raw"
        self.environment = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(self._path)}
        self.sounded_at = []
        self.plug()

    def plug(self):
        ready = self._folder.with_suffix(".new")
        ready.mkdir()
        os.mkfifo(ready / self._path.name)
        end, self._pulled = os.open(ready / self._path.name, os.O_RDWR), threading.Event()
        ready.rename(self._folder)
        self._thread = threading.Thread(target=self._listen, args=(end,), daemon=True)
        self._thread.start()

    def unplug(self):
        """Without its folder, SDL cannot make a plain file in its place."""
        if not self._pulled.is_set():
            gone = self._folder.rename(self._folder.with_suffix(".old"))
            (gone / self._path.name).unlink()
            gone.rmdir()
            self._pulled.set()
            self._thread.join()

    close = unplug

    def _listen(self, end):
        while not self._pulled.is_set():
            if select.select([end], [], [], 0.02)[0] and os.read(end, 1 << 16).strip(b"\0"):
                self.sounded_at.append(time.monotonic())
        os.close(end)
