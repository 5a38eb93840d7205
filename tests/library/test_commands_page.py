"""The reference for commands is generated from their help."""

import runpy

import click
from support.studies import ROOT

from answerprobe.cli import main


def options(command):
    yield from (each for each in command.params if isinstance(each, click.Option))
    for inner in getattr(command, "commands", {}).values():
        yield from options(inner)


def test_the_page_of_commands_is_current():
    script = runpy.run_path(str(ROOT / "docs/generate_commands.py"))

    assert script["PAGE"].read_text("utf-8") == script["page"](), (
        "The page is stale. Run: python3 bootstrap.py python docs/generate_commands.py"
    )


def test_each_option_has_help_and_shows_its_default():
    for option in options(main):
        assert option.help, option.opts
        if not option.is_flag and isinstance(option.default, str | int | float):
            assert option.show_default, option.opts
