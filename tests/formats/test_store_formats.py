"""The store of takes with its history, and the register of outputs. The samples hold invented readings and paths."""

import shutil
from pathlib import Path

from calibration.history.undoing import undo
from calibration.outputs.register import Origin, origin_of
from calibration.profile import Profile

SAMPLES = Path(__file__).parent


def test_a_store_of_the_second_version_opens_with_its_history():
    (profile := Profile.named("default")).folder.mkdir(parents=True)
    shutil.copy(SAMPLES / "takes-2.sqlite", profile.takes)

    def stored():
        return [(take.signs, take.frames.values.tolist()) for take in profile.store.takes().values()]

    assert stored() == [(("COFFEE",), [[1, 2], [3, 4]])]
    assert [undo(profile)[0].command for _ in range(2)] == ["takes delete", "takes relabel"]
    assert stored() == [(("TEA",), [[1, 2], [3, 4]]), (("MILK",), [[5, 6], [7, 8]])]


def test_the_register_of_outputs_opens(home):
    home.mkdir(exist_ok=True)
    shutil.copy(SAMPLES / "outputs-1.sqlite", home / "outputs.sqlite")
    assert origin_of(Path("/data/takes.csv.kept-1")) == Origin("handsay export", "default", b"old")
