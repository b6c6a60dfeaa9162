"""study."""

import click

from ui.cli import study_results


@click.group(commands=study_results.COMMANDS)
def study() -> None:
    """Run and analyse Wizard-of-Oz studies."""
