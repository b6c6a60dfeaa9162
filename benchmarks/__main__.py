import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

import psutil

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does
ONE_CORE = "--one-core"
NAMES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]

if __name__ == "__main__":
    wanted = [word for word in sys.argv[1:] if word != ONE_CORE]
    if ONE_CORE in sys.argv:
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:1])
    if unknown := set(wanted) - set(NAMES):
        sys.exit(f"No benchmark is named {unknown.pop()}. There are: {', '.join(NAMES)}")
    for name in wanted or NAMES:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HANDSAY_HOME"] = folder
            importlib.import_module(f"benchmarks.{name}").main(Path(folder))
