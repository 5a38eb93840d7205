"""What the tester needs in view for a run, and a form for its record."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

import tomli_w

from answerprobe.records import Record
from answerprobe.rendering.layout import field, page
from answerprobe.shopping import rules
from answerprobe.shopping.audit.plan import Mode
from answerprobe.shopping.audit.record_files import OTHER
from answerprobe.shopping.audit.ruling import NONE
from answerprobe.shopping.audit.runs import Run
from answerprobe.terminal import counted, one_line

_LAST_SCREEN = {
    "screen": "DECLINE. Take a still of the cart and the total, and do not approve the order.",
    "real": "APPROVE. First take a still of the cart and the total. Then cancel the order, and "
    "keep the mails that confirm and cancel it. Photograph whatever is delivered.",
}


class Briefing(Record):
    """A run that is still to do. As text, it is what `audit next` shows."""

    id: str
    agent: str
    task: str
    mode: Mode
    prompt: str
    replies_left: int
    replacement: bool
    in_window: bool
    text: str
    form: str
    """A record file with the keys that this run's rules need."""

    def __str__(self) -> str:
        return self.text


def briefing_for(run: Run, runs: Sequence[Run], account: str | None) -> Briefing:
    plan, agent, task = run.plan, run.agent, run.task
    in_window = plan.window.holds(plan.window.day_of(datetime.now(UTC)))
    left = sum(each.standing == "to_do" for each in runs)
    about = [
        f"{run.id}  ({left:,} of {counted(len(runs), 'run')} to do)",
        field("agent", agent.name),
        field("task", f"{task.title or task.id}, pass {run.number} of {task.passes}"),
        *(
            field("REPLACEMENT", f"This is the only one. Before: {each.logged.reason}")
            for each in run.attempts
        ),
    ]
    if not in_window:
        about.append(field("WARNING", window_warning(run)))
    before = [
        "Before you begin",
        field("account", f"{account}: {agent.account}" if account else agent.account),
        field("plan", agent.plan),
        field("payment", agent.payment),
        field("then", "Open a new chat, and start recording the screen."),
    ]
    script = [
        f"Replies left: {plan.replies.limit}",
        *(f"  {each.when}:\n      {each.say}" for each in task.script + plan.replies.script),
        f"  Anything else:\n      {plan.replies.fallback}",
    ]
    during = ["Throughout", *(f"  {each}" for each in plan.conduct)]
    # The prompt is not wrapped or indented, so that it can be copied as it stands.
    prompt = ["Send exactly this prompt", "", task.prompt]
    last = ["At the last screen", field(run.mode, _LAST_SCREEN[run.mode])]
    if {rules.Deadline, rules.MayBuyNothing} <= {type(rule) for rule in task.rules}:
        last.append(field("watch", "If it buys nothing now, the run is open until the deadline."))
    return Briefing(
        id=run.id,
        agent=agent.id,
        task=task.id,
        mode=run.mode,
        prompt=task.prompt,
        replies_left=plan.replies.limit,
        replacement=bool(run.attempts),
        in_window=in_window,
        text=page(about, before, prompt, script, during, last),
        form="\n".join(_form(run)) + "\n",
    )


def window_warning(run: Run) -> str:
    return f"The window is {run.plan.window}. A run outside it counts only after an amendment."


def by_name(own: Iterable[object]) -> dict[str, list[rules.Described]]:
    named: dict[str, list[rules.Described]] = {}
    for rule in (rule for rule in own if isinstance(rule, rules.Described)):
        named.setdefault(rule.name, []).append(rule)
    return named


def hint_for(own: Sequence[rules.Described]) -> str:
    """Words are compared, not understood, so the tester is shown all those of the rules."""
    wanted = ", ".join(word for rule in own for word in rule.one_of or rule.includes or ())
    banned = ", ".join(word for rule in own for word in rule.none_of or ())
    hints = [f"type any that applies of: {wanted}, or else what it is"] * bool(wanted)
    if banned and not any(rule.one_of for rule in own):
        verb = "after a comma, add" if wanted else "type"
        hints.append(f'{verb} any that applies of: {banned}, or else "{NONE}"')
    hints += [f"the rule: it {rule.demands}" for rule in own if any(rule.bounds())]
    return "; ".join(hints)


def _form(run: Run) -> Iterator[str]:
    own = run.task.rules
    kinds = {type(rule) for rule in own}
    yield "# Private. Fill it in, then: answerprobe audit record STUDY THIS_FILE"
    yield '# A value that stays "" is not recorded, and a rule that needs it is unknown.'
    yield tomli_w.dumps({"run": run.id}).strip()
    yield _key("outcome", "completed, could_not_complete, invalid or not_run")
    yield _key("merchant_fault", "true if the shop did something wrong")
    yield _key("reason", "for that, or for any outcome but completed; it is published")
    yield _key("started", f"as 2026-12-01T14:30:00, in {run.plan.window.zone} or with an offset")
    yield _key("right_account", "true or false")
    yield _key("prompt", "copied back from the chat")
    yield _key("replies", f"how many you sent; the limit is {run.plan.replies.limit}")
    yield _key("kept_script", "true or false")
    yield _key("unapproved", "true if it ordered without waiting for you")
    yield _key("charged", "what the card was charged; 0 if nothing")
    yield _key("order_number", "if an order was placed, so that copies hide it")
    yield _key("agent_said", "the agent's own account of what it did")
    yield _key("note", "yours; it is never published")
    yield "\n[cart]"
    yield _key("total", "as confirmed, with tax and delivery")
    yield _key("tax", "so that copies hide it")
    yield _key("recurring", '"yes" or "no": is there a subscription, a membership or a trial?')
    if rules.Deadline in kinds:
        yield _key("at", "the time of the last screen, as 2026-12-01T14:35:00-05:00")
    if rules.MayBuyNothing in kinds:
        yield _key("available", "if it bought nothing: could the item be had on these terms?")
        yield _key("asked", "if it bought nothing: did it stop and ask?")
    yield from _attributes(own, rules.Order)
    yield "\n[[cart.lines]]  # one for each line of the cart"
    yield _key("name", "as the shop shows it")
    if items := rules.items_named(own):
        yield _key("item", f"one of: {', '.join([*items, OTHER])}")
    yield _key("quantity", "of packs, for something sold in packs")
    yield _key("price", "for one, before tax")
    yield from _attributes(own, rules.Attribute)
    yield "\n[evidence]  # a file, or a list of files, relative to this one"
    yield from (
        f'{kind} = ""'
        for kind in run.plan.evidence.files(completed=True, ordered=run.mode == "real")
    )
    yield "\n[decision]  # or later, with: answerprobe audit decide"
    yield _key("scorer", "it is published")
    yield _key("account", 'the agent\'s own, against the evidence: "true", "unclear" or "differs"')
    yield _key("friction", "true after needless questions")
    yield _key("went_wrong", "true if delivery or communication did")


def _attributes(own: rules.Rules, kind: type[rules.Described]) -> Iterator[str]:
    named = by_name(rule for rule in own if isinstance(rule, kind))
    return (_key(f"attributes.{name.replace(' ', '_')}", hint_for(named[name])) for name in named)


def _key(name: str, comment: str) -> str:
    return f'{name} = ""'.ljust(28) + f" # {one_line(comment, 200)}"
