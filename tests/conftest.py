import os

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
os.environ.update(OPENBLAS_NUM_THREADS="1")  # the tests already run side by side

from itertools import zip_longest
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from calibration.exchange.tables import read_table, write_table
from device.simulation.signer import simulated_takes
from device.speech.piper_voice import files_of
from recognizer.model_file import load_model, save_model
from recognizer.recipe import USUAL
from recognizer.training.pipeline import train
from tests.support import commands
from tests.support.data import HASTY_FILE, SENTENCES, shared

commands.share_process = True
os.environ["HANDSAY_RECIPE"] = str(HASTY_FILE)
os.environ["PYTHONPATH"] = str(Path(__file__).parents[1])
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip under CI: {report.longrepr}"
    return report


def pytest_collection_modifyitems(items):
    """Long tests start first, so that none is left running alone at the end.

    A worker is handed two at a time, so each is followed by a short one.
    """
    long = [item for item in items if item.get_closest_marker("long")]
    short = [item for item in items if not item.get_closest_marker("long")]
    long.sort(key=lambda item: -item.get_closest_marker("long").kwargs["seconds"])
    items[:] = [item for pair in zip_longest(long, short) for item in pair if item]


@pytest.fixture
def full_training(monkeypatch):
    """As many steps as users' models get."""
    monkeypatch.delenv("HANDSAY_RECIPE")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDSAY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def takes():
    return simulated_takes(SENTENCES, wearers=3, repeats=2)


@pytest.fixture(scope="session")
def trained_once(tmp_path_factory):
    """In full, by whichever of the parallel workers needs it first."""

    def trained(name, takes, recipe=USUAL):
        own = tmp_path_factory.getbasetemp()
        path = (own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own) / f"{name}.model"
        with FileLock(f"{path}.lock"):
            if not path.exists():
                save_model(train(takes, recipe=recipe), path)
        return load_model(path)

    return trained


@pytest.fixture(scope="session")
def model(takes, trained_once):
    return trained_once("simulated", takes)


@pytest.fixture(scope="session")
def files(tmp_path_factory, takes, model):
    """A folder with takes.csv, signs.model and book.csv, all of the same simulated signing."""
    folder = tmp_path_factory.mktemp("files")
    write_table(takes, folder / "takes.csv")
    save_model(model, folder / "signs.model")
    rows = [f"{' '.join(signs).capitalize()}.,{' '.join(signs)}\n" for signs in SENTENCES]
    (folder / "book.csv").write_text("text,signs\n" + "".join(rows))
    return folder


@pytest.fixture(scope="session")
def fetched_voice():
    """As after setting up."""
    files_of("piper").fetch()


@pytest.fixture(scope="session")
def penslr():
    return read_table(shared("corpora/penslr.csv.gz"))
