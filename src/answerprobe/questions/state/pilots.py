"""Find a study's pilots, which lie beside its archive as NAME.pilot-1.sqlite and so on."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from answerprobe.lifecycle.pilots import ListedPilot
from answerprobe.lifecycle.state import NotRegisteredError, registered_archive
from answerprobe.questions.plan.assemble import Setup
from answerprobe.questions.state.study import QuestionState


def pilot_path(archive: Path, number: int) -> Path:
    return archive.with_name(f"{archive.stem}.pilot-{number}.sqlite")


def pilot_paths(archive: Path) -> dict[int, Path]:
    """Return them by number, in order."""
    named = re.compile(re.escape(archive.stem) + r"\.pilot-([1-9][0-9]*)\.sqlite")
    beside = archive.parent.iterdir() if archive.parent.is_dir() else ()
    return dict(sorted((int(m[1]), path) for path in beside if (m := named.fullmatch(path.name))))


def pilots_before(setup: Setup) -> Iterator[ListedPilot]:
    """Yield those that a study is registered after. A pilot lists the earlier ones too."""
    archive = setup.archive
    if setup.plan.pilot:
        archive = archive.with_stem(archive.stem.rpartition(".pilot-")[0])
    for number, path in pilot_paths(archive).items():
        if path == setup.archive:
            continue
        with suppress(NotRegisteredError), registered_archive(path) as opened:
            state = QuestionState(opened).catch_up()
            if pilot := state.plans[0].pilot:
                yield ListedPilot(
                    number=number,
                    at=state.registered_at,
                    calls=pilot.calls,
                    answers=state.results_seen(),
                    dollars=state.spending.dollars,
                    seal=state.seal,
                )
