"""Installs a wheel and a git URL afresh, outside the checkout, and looks for other platforms' wheels."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

from benchmarks._timing import seconds, show

ROOT = Path(__file__).parents[1]
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_36",  # Raspberry Pi OS 12
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
)
PYTHONS = ("3.11", "3.12", "3.13")


def main(folder: Path) -> None:
    install(folder)
    look_for_wheels()


def install(folder: Path) -> None:
    def run(*command: object) -> str:
        return subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    url = f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", url)
    for name, target in (("wheel", next(folder.glob("*.whl"))), ("git URL", url)):
        venv.create(home := folder / name.split()[0], with_pip=True, symlinks=True)
        show(f"{name}: pip install", seconds(run, home / "bin/pip", "install", "--quiet", target), "s")
        show("  on disk, with all dependencies", int(run("du", "-sB1", home).split()[0]) / 1e6, "MB", "1,100")
        events = map(json.loads, run(home / "bin/handsay", "demo", "--headless").splitlines())
        show("  phrases spoken by the demo", sum(each["event"] == "spoken" for each in events), "", "3")


def look_for_wheels() -> None:
    for platform in PLATFORMS:
        for python in PYTHONS:
            command = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary", ":all:", ROOT / "pyproject.toml"]
            command += ["--python-platform", platform, "--python-version", python, "--no-python-downloads"]
            command += ["--no-binary", "docopt"]  # num2words needs it. It has no wheel, but is one Python file.
            done = subprocess.run(command, capture_output=True, env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"})
            cause = done.stderr.decode().partition("Because ")[2].partition(" and ")[0]
            print(f"  wheels for {platform}, Python {python}: {cause if done.returncode else 'all there'}")
