"""Serve the demo shop until it is interrupted."""

import json
import time
from contextlib import suppress

import click

from answerprobe.errors import InputError
from answerprobe.shopping.checkout.demo import DEFECTS, demo_shop

_PORT = click.IntRange(0, 65535)


@click.command()
@click.option("--port", type=_PORT, default=0, help="The shop's port. Default: a free one.")
@click.option("--control-port", type=_PORT, default=0, help="The port that sets fixtures.")
@click.option("--https", is_flag=True, help="Serve the shop with a throwaway certificate.")
@click.option("--defect", "defects", type=click.Choice(DEFECTS), multiple=True, help="Switch on.")
def main(port: int, control_port: int, https: bool, defects: tuple[str, ...]) -> None:
    """Serve the fictional demo shop on loopback, and print its two addresses.

    Example: python -m answerprobe.shopping.checkout.demo --port 8000 --defect late_shift
    """
    try:
        with (
            demo_shop(https=https, defects=defects, port=port, control_port=control_port) as shop,
            suppress(KeyboardInterrupt),
        ):
            click.echo(json.dumps({"url": shop.url, "control_url": shop.control_url}))
            while True:
                time.sleep(3600)
    except InputError as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
