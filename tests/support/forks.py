"""Run the command in a process of its own, without waiting seconds each time for litellm to load.

Each is forked from one server that has loaded it, and has the environment of the first test that
asked. Put such tests in `xdist_group("forks")`, so that only one worker starts a server. To test
how Python starts or ends, use `studies.process`.
"""

import multiprocessing
import os
import sys

from answerprobe.cli import main
from support.studies import process

_LOADED = [
    "answerprobe.cli",
    "answerprobe.questions.study",
    "answerprobe.questions.collect.collector",
    "pytest",
]


class _Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, *typed, preexec_fn=None):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_LOADED)
        ours, theirs = zip(context.Pipe(duplex=False), context.Pipe(duplex=False), strict=True)
        self._child = context.Process(target=_run, args=(list(map(str, typed)), theirs, preexec_fn))
        self._child.start()
        self.stdout, self.stderr = (os.fdopen(os.dup(end.fileno()), "rb") for end in ours)
        for end in (*ours, *theirs):
            end.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stdout.close()
        self.stderr.close()
        self.wait()

    def poll(self):
        return self._child.exitcode

    def wait(self, timeout=None):
        self._child.join(timeout)
        return self._child.exitcode

    def send_signal(self, number):
        os.kill(self._child.pid, number)

    def kill(self):
        self._child.kill()


def _run(arguments, pipes, prepare):
    for number, pipe in enumerate(pipes, 1):
        os.dup2(pipe.fileno(), number)
        pipe.close()
    if prepare:
        prepare()
    main(arguments, prog_name="answerprobe")


forked = process if sys.platform == "win32" else _Fork
