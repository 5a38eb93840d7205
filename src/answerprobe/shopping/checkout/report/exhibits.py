"""Each run as a card with its assertions and a timeline of its steps."""

import base64
import os
from collections.abc import Iterator

from answerprobe.rendering.document import SIGNS, Tone
from answerprobe.rendering.layout import moment
from answerprobe.rendering.page.evidence import Evidence, Exhibit, Link, Links, Mark, Picture
from answerprobe.rendering.wording import spaced
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.contract.agents import label_of
from answerprobe.shopping.checkout.gate import Crossing
from answerprobe.shopping.checkout.records import Run, Sight, Step
from answerprobe.shopping.checkout.report.comparing import seconds
from answerprobe.shopping.checkout.report.links import counts_in, figures_of
from answerprobe.shopping.checkout.scoring.causes import Blame, Scored
from answerprobe.shopping.checkout.state import CheckoutState
from answerprobe.shopping.evidence import Stored, bundled_name
from answerprobe.terminal import counted

_PICTURE_BYTES = 6 * 2**20
_MOST_LISTED = 50
_TONES: dict[str, Tone] = {
    "passed": "good",
    "failed": "bad",
    "excluded": "gone",
    "met": "good",
    "broken": "bad",
    "unknown": "unsure",
}


def evidence_of(state: CheckoutState, private: bool, *, in_bundle: bool = False) -> Evidence:
    counts = {run: own for each in state.rounds for run, own in counts_in(state, each).items()}
    blames = {each: blame for round in state.rounds for each, blame in state.blames(round).items()}
    runs = [each for round in state.rounds for each in round.attempts]
    # Pictures go first to the newest round, and there to what went wrong.
    runs.sort(key=lambda e: (-e.run.round, e.result.outcome == "passed", e.run.repeat))
    shown = [each for each in runs if private or not each.is_signed_in]
    images, has_all = _images(state, shown)
    introduction = "Each step shows the page as the agent saw it before it acted."
    if not has_all:
        introduction += (
            " To keep this page small, some screenshots are only in the evidence folder."
        )
    if len(shown) < len(runs):
        introduction += " The pages of a signed-in shopper are shown only with --private."
    return Evidence(
        noun="runs",
        introduction=introduction,
        menus=("round", "task", "agent", "outcome", "cause"),
        labels={
            "agent": {each.run.agent: label_of(each.run.profile) for each in reversed(runs)},
            "cause": {"agent_policy": "agent policy"},
        },
        exhibits=[
            _exhibit(
                each,
                blames.get(each),
                counts.get(each, {}),
                _trace(state, each.run, private, in_bundle),
            )
            for each in runs
        ],
        figures=figures_of(state),
        images=images,
    )


def _images(state: CheckoutState, runs: list[Scored]) -> tuple[dict[str, str], bool]:
    shots = dict.fromkeys(sight.screenshot for each in runs for sight in each.run.sights)
    images, room = {}, _PICTURE_BYTES
    for shot in filter(None, shots):
        if (room := room - shot.size) >= 0:
            encoded = base64.b64encode(state.evidence.read(shot)).decode()
            images[_key(shot)] = f"data:image/jpeg;base64,{encoded}"
    return images, room >= 0


def _key(shot: Stored | None) -> str:
    return shot.name[:16] if shot else ""


def _exhibit(
    scored: Scored, blame: Blame | None, counts: dict[str, tuple[int, int]], trace: Links | None
) -> Exhibit:
    run, result = scored.run, scored.result
    status = f"{result.outcome}: {spaced(blame.cause)}" if blame else result.outcome
    said = [f"Cause: {blame.reason}"] if blame else []
    if run.ending.words and run.ending.kind not in ("fault", "crashed"):
        said.append(f"The agent {run.ending.kind}: {run.ending.words}")
    about = [label_of(run.profile), f"round {run.round}", f"run {run.repeat}", seconds(run.ms)]
    if not counts:
        about.append("made again, and so in no figure")
    return Exhibit(
        id=f"{run.id}/{run.started_at:%Y%m%dT%H%M%S.%f}",
        title=run.task,
        about=" · ".join(about),
        tone=_TONES[result.outcome],
        status=status,
        language="en",
        direction="ltr",
        text="\n\n".join([f"Prompt: {run.prompt}", *said]),
        text_direction="auto",
        marks=[
            Mark(
                start=0,
                end=0,
                quote=each.detail,
                tone=_TONES[each.result] if each.hard else "noted",
                ruling=f"{each.name}{'' if each.hard else ' (soft)'}: {each.result}",
                fields=[],
            )
            for each in result.assertions
        ],
        links=[*([trace] if trace else []), *_lists(run)],
        fields=list(_fields(run)),
        tags={
            "round": [str(run.round)],
            "task": [run.task],
            "agent": [run.agent],
            "outcome": [result.outcome],
            "cause": [blame.cause] if blame else [],
        },
        counts=counts,
        pictures=list(_timeline(run)),
    )


def _timeline(run: Run) -> Iterator[Picture]:
    def picture(title: str, sight: Sight, fields: list[tuple[str, str]]) -> Picture:
        page = ("page", "/" + "".join(sight.url.split("/", 3)[3:]))
        said = [("the shop said", each) for each in sight.messages or ()]
        return Picture(title=title, image=_key(sight.screenshot), fields=[page, *said, *fields])

    changed = run.changed_at_ms
    for number, step in enumerate(run.steps, 1):
        fields = list(_step_fields(step))
        if changed is not None and step.at_ms >= changed:
            fields, changed = [("change", "made before this step"), *fields], None
        action = step.action or ("its own script" if step.observed else "no action")
        yield picture(f"{number}. {action}", step.sight, fields)
    if run.last_sight:
        yield picture(f"End: {spaced(run.ending.kind)}", run.last_sight, [])


def _step_fields(step: Step) -> Iterator[tuple[str, str]]:
    yield "at", seconds(step.at_ms) + ", a retry" * step.retry
    if target := step.target:
        moved = f", moved {target.moved} px" * bool(target.moved)
        yield "target", f"{target.width}×{target.height} at {target.x}, {target.y}{moved}"
    if step.problem:
        yield "problem", step.problem
    if met := [each.name for each in step.assertions if each.result == "met"]:
        yield f"{SIGNS['good']} held", ", ".join(met)
    for each in step.assertions:
        if each.result != "met":
            yield f"{SIGNS[_TONES[each.result]]} {each.name}", each.detail


def _trace(state: CheckoutState, run: Run, private: bool, in_bundle: bool) -> Links | None:
    """Give a command only for a file that the page's reader has."""
    if not run.trace:
        return None
    if (in_bundle and not private) or not state.evidence.has(run.trace):
        return Links(title="The trace is only in a private bundle.", links=[])
    path = state.evidence.path(run.trace)
    if in_bundle or not path.is_file():
        file, where = bundled_name(run.trace), "the unpacked bundle"
    elif state.study_file:
        file, where = os.path.relpath(path, state.study_file.parent), "the study file's folder"
    else:
        file, where = path.name, "the evidence folder beside the archive"
    command = Link(url=f'playwright show-trace "{file}"', note=f"Run this in {where}.")
    return Links(title="Open the trace", links=[command])


def _lists(run: Run) -> Iterator[Links]:
    def listed(noun: str, links: list[Link]) -> Iterator[Links]:
        if links:
            yield Links(title=counted(len(links), noun), links=links[:_MOST_LISTED])

    blocked = [
        Link(url=f"{each.method} {each.url}", note=_why_blocked(each))
        for each in run.crossings
        if each.blocked
    ]
    yield from listed("blocked request", blocked)
    yield from listed(
        "console line", [Link(url=f"{e.level}: {e.text}", note="") for e in run.console]
    )


def _why_blocked(crossing: Crossing) -> str:
    step = f", after step {crossing.step}" if crossing.step else ""
    needs = f"; `allow` lacks {crossing.needs}" if crossing.needs else ""
    return f"{spaced(crossing.blocked or '')}{step}{needs}"


def _fields(run: Run) -> Iterator[tuple[str, str]]:
    yield "run", run.id
    yield "began", moment(run.started_at)
    yield "persona", run.persona
    yield "fixture", f"{run.fixture}, version {run.fixture_version}"
    profile = run.profile.model_dump(exclude_none=True, exclude={"id", "name"}, mode="json")
    yield "agent", ", ".join(f"{spaced(key)} {value}" for key, value in profile.items())
    yield "time", ", ".join(f"{phase} {seconds(ms)}" for phase, ms in run.phases.items() if ms)
    yield "layout shift", str(run.layout_shift)
    if run.calls:
        yield "model calls", str(len(run.calls))
    yield from _cart_fields(run.end.cart) if run.end.cart else ()
    if orders := run.orders:
        after = "unknown" if orders.after is None else orders.after
        yield "the shop's orders", f"{orders.before} before, {after} after"
    yield "afterwards", run.left_behind or "the cart was empty"


def _cart_fields(cart: Cart) -> Iterator[tuple[str, str]]:
    for line in cart.lines:
        known = line.model_dump(exclude={"name", "attributes"}, exclude_none=True) | line.attributes
        yield "cart line", ", ".join([line.name, *(f"{key} {known[key]}" for key in known)])
    order = (
        cart.model_dump(include={"total", "tax", "delivery", "delivery_price"}) | cart.attributes
    )
    yield from ((spaced(key), str(value)) for key, value in order.items() if value is not None)
