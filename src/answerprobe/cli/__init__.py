"""The `answerprobe` command. Commands import the library only when they run."""

import atexit
import gc
from typing import Any

import click

from answerprobe.cli import (
    amending,
    audit_runs,
    collecting,
    comparing,
    fetching,
    planning,
    questionsets,
    reporting,
    reviewing,
    timestamping,
    verifying,
)
from answerprobe.errors import AnswerprobeError, InputError
from answerprobe.progress import progress_shown
from answerprobe.signals import stop_signals
from answerprobe.terminal import say


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        # A study's records live until the end, and collecting often would only walk them again.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # nor need they be freed one by one when the process ends
        try:
            with stop_signals(), progress_shown(True):
                return super().invoke(ctx)
        except AnswerprobeError as error:
            say(str(error))
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            say("Stopped. Nothing that was archived is lost; the same command goes on from there.")
            ctx.exit(1)
        except UnicodeEncodeError as error:
            if error.encoding == "utf-8":
                raise
            say(f"This system's file names cannot hold {error.object}. Set PYTHONUTF8=1.")
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly when a pager or `head` has seen enough
        except OSError as error:
            say(f"{error.filename or 'The output'}: {error.strerror or error}")
            ctx.exit(2 if error.filename else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="answerprobe")
def main() -> None:
    """Measure how truthfully AI assistants answer, so that a stranger can check every figure.

    STUDY is a study file. The commands report, export, log, show, verify, bundle, review and
    compare also take an archive or a bundle. The commands import, score, fetch, show, review and
    adjudicate are for question studies only.

    Data goes to stdout as UTF-8, and progress and messages go to stderr. The exit status is 0 when
    the work is done, even if some calls failed; 1 when it stopped early or a check did not hold;
    and 2 for bad input.

    \b
    Example:
      answerprobe init museums
      answerprobe run museums/museums.toml
    """


for _module in (
    planning,
    amending,
    timestamping,
    collecting,
    fetching,
    reporting,
    verifying,
    reviewing,
    questionsets,
    audit_runs,
    comparing,
):
    for _command in _module.COMMANDS:
        main.add_command(_command)
