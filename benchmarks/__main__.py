import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does
NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name[0] != "_" and not module.ispkg
]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"No benchmark is named {unknown.pop()}. There are: {', '.join(NAMES)}")
    for name in sys.argv[1:] or NAMES:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HANDSAY_HOME"] = folder
            importlib.import_module(f"benchmarks.{name}").main(Path(folder))
