"""Write docs/reference/commands.md from the commands' own help.

Run it after any change to a command: python3 bootstrap.py python docs/generate_commands.py
"""

import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from answerprobe.cli import main

PAGE = Path(__file__).parent / "reference" / "commands.md"
CONTEXT = click.Context(main)

PREAMBLE = """\
<!-- Written by docs/generate_commands.py. Do not edit. -->
# Commands

`answerprobe COMMAND --help` adds examples, and `answerprobe --version` prints the release.

{main}

`report -o` and `export -o` replace their own unedited output, and never a study's own file. For any
other file they ask, or exit with 2 if there is no terminal. A report's file ends in a checksum.
JSON and tables have none, so a value that you changed there is overwritten.

For shell completion, add a line to your shell's start-up file:

- Bash: `eval "$(_ANSWERPROBE_COMPLETE=bash_source answerprobe)"`
- Zsh: `eval "$(_ANSWERPROBE_COMPLETE=zsh_source answerprobe)"`
- Fish: `_ANSWERPROBE_COMPLETE=fish_source answerprobe | source`

These options are shared, and a command's heading names those that it takes:"""


def page() -> str:
    _, *conventions = paragraphs(main)
    commands = list(walk(main, []))
    uses = Counter(line for _, command in commands for line in option_lines(command).values())
    shared = [line for line, count in uses.items() if count > 1]
    preamble = PREAMBLE.format(main="\n\n".join(map(wrapped, conventions)))
    parts = [preamble, listing(shared)]
    for words, command in commands:
        parts += section(words, command, shared)
    return "\n\n".join(parts) + "\n"


def walk(group: click.Group, path: list[str]) -> Iterator[tuple[list[str], click.Command]]:
    for name, command in group.commands.items():
        yield [*path, name], command
        if isinstance(command, click.Group):
            yield from walk(command, [*path, name])


def section(words: list[str], command: click.Command, shared: list[str]) -> Iterator[str]:
    lines = option_lines(command)
    usage = [usage_of(each) for each in command.params if isinstance(each, click.Argument)]
    usage += [usage_of(option) for option, line in lines.items() if line in shared]
    yield f"{'#' * (len(words) + 1)} `{' '.join(words + usage)}`"
    yield wrapped(" ".join(paragraphs(command)))
    if own := [line for line in lines.values() if line not in shared]:
        yield listing(own)


def usage_of(parameter: click.Parameter) -> str:
    name = parameter.make_metavar(CONTEXT)
    if isinstance(parameter, click.Option):
        name = parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {name}"
    return name if parameter.required or name.startswith("[") else f"[{name}]"


def option_lines(command: click.Command) -> dict[click.Option, str]:
    return {each: option_line(each) for each in command.params if isinstance(each, click.Option)}


def listing(lines: list[str]) -> str:
    return "\n".join(wrapped(f"- {line}", "  ") for line in lines)


def paragraphs(command: click.Command) -> list[str]:
    """Return a command's help without its examples, which follow click's no-wrap mark."""
    text = inspect.cleandoc(command.help or "").partition("\b")[0]
    return [marked_up(" ".join(each.split())) for each in text.strip().split("\n\n")]


def option_line(option: click.Option) -> str:
    spelling = " / ".join([", ".join(option.opts), *option.secondary_opts])
    if not option.is_flag:
        spelling += f" {option.make_metavar(CONTEXT)}"
    words = [marked_up(option.help or "")]
    if option.required:
        words.append("Required.")
    if option.multiple:
        words.append("Repeatable.")
    if option.show_default:
        words.append(f"Default: `{option.default}`.")
    return f"`{spelling}`: {' '.join(words)}"


def marked_up(text: str) -> str:
    """Set options' names as code, unless they are in code already."""
    return re.sub(r"`[^`]*`|(--\w[\w-]*)", lambda m: f"`{m[1]}`" if m[1] else m[0], text)


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
