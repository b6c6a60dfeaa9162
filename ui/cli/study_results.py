"""The study commands that work on what was recorded."""

import click

COMMANDS: list[click.Command] = []
