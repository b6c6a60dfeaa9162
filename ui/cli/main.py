"""The entry point, which turns every expected failure into one line."""

import os
import sys
from importlib import import_module

import click

from calibration import CalibrationError
from device import DeviceError
from phrasebook import PhrasebookError
from recognizer import RecognizerError
from ui.cli.options import profile_option
from ui.study import StudyError

COMMAND_MODULES = (
    "archive",
    "camera",
    "converse",
    "corpus",
    "evaluate",
    "first_run",
    "hardware",
    "importing",
    "models",
    "own_signs",
    "personal",
    "phrases",
    "simulate",
    "study",
    "teaching",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="handsay", message="handsay %(version)s")
@profile_option
def handsay() -> None:
    """Sign a phrase, pick it from a list, and have it spoken. Start with `handsay demo`."""


for module in COMMAND_MODULES:
    commands = [each for each in vars(import_module(f"ui.cli.{module}")).values() if isinstance(each, click.Command)]
    nested = [inner for each in commands if isinstance(each, click.Group) for inner in each.commands.values()]
    for command in commands:
        if command not in nested:
            handsay.add_command(command)


def main() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would be printed among the JSON
    # The products here are too small for BLAS to share out well, and its idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.umask(0o077)
    try:
        handsay(prog_name="handsay")
    except (CalibrationError, DeviceError, PhrasebookError, RecognizerError, StudyError) as error:
        sys.exit(f"handsay: {error}")
    except OSError as error:
        sys.exit(f"handsay: {error.filename}: {error.strerror}" if error.filename else f"handsay: {error}")
