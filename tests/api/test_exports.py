import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import handsay
from benchmarks.everything.api import CALLS


def loaded_by(code):
    script = f"import sys, handsay; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_importing_loads_no_library():
    assert loaded_by("pass").isdisjoint({"numpy", "polars", "msgspec", "click", "recognizer", "device"})


def test_the_api_loads_no_display_camera_or_optional_library():
    loaded = loaded_by("[getattr(handsay, name) for name in handsay.__all__ if name != 'SignClassifier']")
    assert loaded.isdisjoint({"pygame", "cv2", "sklearn", "scipy", "hmmlearn", "pandas", "ui"})


def test_a_type_checker_sees_the_same_exports():
    source = Path(handsay.__file__)
    block = next(node for node in ast.parse(source.read_text()).body if isinstance(node, ast.If))
    seen = {name.asname: line.module for line in block.body for name in line.names}
    assert sorted(seen) == handsay.__all__ == dir(handsay)
    for name, module in seen.items():
        assert getattr(handsay, name) is getattr(sys.modules[module], name)
        assert (source.parents[1] / module.partition(".")[0] / "py.typed").exists()


def test_every_exported_function_and_method_is_annotated():
    exports = [getattr(handsay, name) for name in handsay.__all__]
    methods = [each for kind in filter(inspect.isclass, exports) for each in vars(kind).values()]
    for function in filter(inspect.isfunction, exports + methods):
        if not function.__name__.startswith("_") and not function.__name__.endswith("_request"):  # scikit-learn's
            assert function.__annotations__.keys() >= {"return", *inspect.signature(function).parameters} - {"self"}


def test_a_mistyped_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="read_take"):
        handsay.read_take  # noqa: B018


def test_every_export_that_can_be_called_is_in_the_benchmark():
    results = {"Grammar", "HandsayError", "Model", "Report", "Spelled", "Stream", "Translation"}
    assert set(handsay.__all__) - set(re.findall(r"\w+", " ".join(CALLS))) == results
