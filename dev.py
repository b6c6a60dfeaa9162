"""Sets up `.venv` here, then runs the checks (`check`, `quick`, `oldest`), the benchmarks (`bench`) or handsay."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
OLDEST_VENV = ROOT / ".venv-oldest"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
# Programs that the tests drive, with the Debian packages that hold them.
TEST_PROGRAMS = {
    "espeak-ng": "espeak-ng",
    "dbus-daemon": "dbus",
    "chromium": "chromium",
    "strace": "strace",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
}
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
TESTS = ["pytest", "-n", "5", "--dist", "load", "--maxschedchunk", "1"]  # more than the cores: many tests mostly wait

# They wait for no device, and train no model in full.
QUICK_TESTS = {
    "calibration": "backup evaluation htk importing tables",
    "device": "controls stamping wording protocols/known_bytes protocols/text",
    "phrasebook": "book own ranking shipped slots",
    "recognizer": "features gradients grammars hands search",
    "ui": "hud machine pointer type typing",
}


def run(program: str, *arguments: str, folder: Path | None = ROOT) -> None:
    if code := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(code)


def install(target: str) -> None:
    def installed(installer: list[str], *what: str) -> bool:
        command = [str(PROGRAMS / "python"), "-m", *installer, "install", "-c", "constraints.txt", *what]
        return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0

    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(recipe + f'{ROOT}{target}'.encode()).hexdigest()[:16]}"
    if not stamp.exists():
        print(f"Setting up {VENV}. This takes a minute, once.", file=sys.stderr)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        # uv is several times quicker, but does not read pip's configuration, such as a mirror's address.
        quickly = installed(["pip"], "uv") and installed(["uv", "pip"], "--compile-bytecode", "-e", target)
        if not (quickly or installed(["pip"], "-e", target)):
            sys.exit(1)
        stamp.touch()


def install_test_programs() -> None:
    missing = [package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)]
    if missing and shutil.which("apt-get"):
        apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "-qq"]
        subprocess.call([*apt, "update"])
        subprocess.call([*apt, "install", "-y", "--no-install-recommends", *missing])
    elif missing:
        print(f"Some tests will be skipped without: {', '.join(missing)}", file=sys.stderr)


def install_oldest() -> Path:
    """Each dependency at its lower bound, with the newest of what they and the tests need. Returns its programs."""
    programs, pins = OLDEST_VENV / PROGRAMS.name, str(OLDEST_VENV / "pins.txt")
    venv.create(OLDEST_VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    python = ["--quiet", "--python", str(programs / "python")]
    run("uv", "pip", "compile", *python, "--resolution", "lowest-direct", "--output-file", pins, "pyproject.toml")
    run("uv", "pip", "install", *python, "--compile-bytecode", "--constraints", pins, "--editable", ".[dev]")
    return programs


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("handsay needs Python 3.11 or later.")
    if arguments == ["check"]:
        with ThreadPoolExecutor() as beside:
            programs = beside.submit(install_test_programs)
            install(".[dev]")
            for check in CHECKS:
                run(*check)
        programs.result()
        run(*TESTS)
    elif arguments == ["quick"]:
        install(".[dev]")
        run("ruff", "check")
        topics = (Path("tests", folder, name) for folder, names in QUICK_TESTS.items() for name in names.split())
        run("pytest", "-q", "-n", "auto", *(str(topic.with_name(f"test_{topic.name}.py")) for topic in topics))
    elif arguments[:1] == ["oldest"]:
        install(".[dev]")
        install_test_programs()
        run(str(install_oldest() / "pytest"), *(arguments[1:] or TESTS[1:]))
    elif arguments[:1] == ["bench"]:
        install(".[dev]")
        run("python", "-m", "benchmarks", *arguments[1:])
    else:
        install(".")
        run("handsay", *arguments, folder=None)


if __name__ == "__main__":
    main(sys.argv[1:])
