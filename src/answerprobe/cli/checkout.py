"""Commands of the checkout method."""

from pathlib import Path

import click


def run_checkout(study: Path, *, new_round: bool, retry_failed: bool, strict: bool) -> None:
    raise NotImplementedError


COMMANDS: tuple[click.Command, ...] = ()
