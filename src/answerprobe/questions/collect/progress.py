"""Show on stderr how a run is going: live bars in a terminal, a line now and then elsewhere."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress as bars

from answerprobe.progress import SECONDS_BETWEEN_LINES, stderr_console
from answerprobe.providers.readings import Reading
from answerprobe.questions.collect.pending_call import PendingCall
from answerprobe.terminal import escaped, one_line

_MOST_ANSWERS_SHOWN = 40


class Progress:
    def __init__(self, shown: bool) -> None:
        self.shown = shown
        self._console = stderr_console(quiet=not shown, markup=False, emoji=False, highlight=False)
        self._live = shown and (self._console.is_terminal or self._console.is_jupyter)
        self._bars = self._new_bars()
        self._tasks: dict[str, bars.TaskID] = {}
        self._totals: dict[str, int] = {}
        self._outcomes: dict[str, Counter[str]] = {}
        self._started = self._last_line = 0.0

    def say(self, message: str) -> None:
        self._console.print(escaped(message), soft_wrap=True)

    @contextmanager
    def asking(self, totals: dict[str, int]) -> Iterator[None]:
        self._totals, self._bars = totals, self._new_bars()
        self._started = self._last_line = time.monotonic()
        for assistant, total in totals.items():
            self._outcomes[assistant] = Counter()
            self._tasks[assistant] = self._bars.add_task(assistant, total=total, trouble="")
        if self._live:
            with self._bars:
                yield
        else:
            yield
            self._print_lines()

    def attempted(self, call: PendingCall, reading: Reading, *, retry_due: bool) -> None:
        assistant = call.callee
        self._outcomes[assistant]["retried" if retry_due else reading.outcome] += 1
        task, trouble = self._tasks[assistant], self._trouble(assistant)
        self._bars.update(task, advance=not retry_due, trouble=trouble)
        few = sum(self._totals.values()) <= _MOST_ANSWERS_SHOWN
        if few and not retry_due and not call.basis:
            said = reading.text or f"({reading.outcome}: {reading.reason})"
            self.say(f"{one_line(call.text, 150)}\n  {assistant}: {one_line(said, 150)}")
        elif not self._live and time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._print_lines()

    def _new_bars(self) -> bars.Progress:
        return bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(bar_width=20),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(compact=True),
            bars.TextColumn("left  {task.fields[trouble]}"),
            console=self._console,
            disable=not self._live,
            speed_estimate_period=300,
        )

    def _trouble(self, assistant: str) -> str:
        counts = self._outcomes[assistant]
        kinds = ["failed", *(k for k in counts if k not in ("observed", "failed"))]
        return ", ".join(f"{counts[kind]} {kind.replace('_', ' ')}" for kind in kinds)

    def _print_lines(self) -> None:
        self._last_line = time.monotonic()
        for assistant, total in self._totals.items():
            done = self._outcomes[assistant].total() - self._outcomes[assistant]["retried"]
            line = f"{assistant}: {done:,} of {total:,} asked, {self._trouble(assistant)}"
            if 0 < done < total:
                seconds = (self._last_line - self._started) / done * (total - done)
                line += f", about {timedelta(seconds=round(seconds))} left"
            self.say(line)
