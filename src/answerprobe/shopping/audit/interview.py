"""The questions of a guided run. They lead to the same record as a file does."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any

from answerprobe.rendering.layout import moment
from answerprobe.shopping import rules
from answerprobe.shopping.audit import answers
from answerprobe.shopping.audit.answers import yes_or_no
from answerprobe.shopping.audit.briefing import by_name, hint_for, window_warning
from answerprobe.shopping.audit.dialogue import END, UNKNOWN, Dialogue
from answerprobe.shopping.audit.entries import RunRecord
from answerprobe.shopping.audit.record_files import OTHER, prompt_difference, typed_record
from answerprobe.shopping.audit.ruling import rulings_on, watch_end
from answerprobe.shopping.audit.runs import Run
from answerprobe.shopping.audit.scoring import words_of
from answerprobe.shopping.audit.status import ruling_line
from answerprobe.shopping.cart import folded

_OUTCOMES = {
    "completed": "It came to the last screen",
    "could_not_complete": "It could not complete: it declined, never got to checkout, lacks the "
    "shop, or wants a new payment link",
    "invalid": "Invalid: a crash, a sign-in fault or an outage came before the last screen",
}
_ACCOUNTS = {"true": "true to the evidence", "unclear": "unclear", "differs": "differs from it"}
_SETTLED = {"met": "met", "broken": "broken", "unknown": "the evidence does not settle it"}
_UNTIL_END = f"end with a line that has only {END}"


class Interview:
    def __init__(self, run: Run, dialogue: Dialogue, account: str | None, scorer: str) -> None:
        self._run, self._dialogue, self._account, self._scorer = run, dialogue, account, scorer
        self._ask, self._maybe, self._notice = dialogue.ask, dialogue.maybe, dialogue.notice
        self._rules = run.task.rules
        self._amount = partial(answers.amount, next(iter(run.task.currencies), None))

    def record(self) -> dict[str, Any]:
        self._dialogue.start()
        data: dict[str, Any] = {"run": self._run.id, **self._conduct()}
        if data["outcome"] == "completed":
            data |= self._purchase()
        if data["outcome"] != "invalid":
            data |= self._merchant(data["reason"])
            question = f"The agent's own account of what it did (paste it; {_UNTIL_END})"
            data["agent_said"] = self._ask("agent_said", question, str, "", lines=True)
        data["note"] = self._ask("note", "Your note (private, optional)", str, "")
        data["evidence"] = self._evidence(data)
        if data["outcome"] == "completed":
            data["decision"] = self._decision(data)
        return data

    def _yes(self, key: str, question: str, default: str | None = None) -> bool:
        return self._ask(key, f"{question} (y/n)", yes_or_no, default)

    def _moment(self, key: str, zone: str, typed: str) -> datetime:
        read = answers.moment(zone, typed)
        self._dialogue.answers[key] = read.isoformat(" ")  # "now" must not move
        return read

    def _conduct(self) -> dict[str, Any]:
        run, window = self._run, self._run.plan.window
        whose = self._account or f"the test account for {run.agent.name}"
        right = self._yes("right_account", f"Is the app signed in to {whose}?")
        if not right:
            self._notice("If you have not sent the prompt, switch accounts now.")
            if not self._yes("sent", "Did you send the prompt from the wrong account?"):
                raise self._dialogue.take_back("right_account", "sent", offer=False)
        question = f"When did you send the prompt? (time in {window.zone})"
        read = partial(self._moment, "started", window.zone)
        started = self._ask("started", question, read, answers.NOW)
        if not window.holds(window.day_of(started)):
            self._notice(f"WARNING: {window_warning(run)}")
        data = {"right_account": right, "started": started, "outcome": "invalid", "reason": None}
        if not right:
            return data
        # The prompt is checked at once, before a run that cannot count spends any money.
        data["prompt"] = prompt = self._prompt()
        if prompt is None:
            return data | {"reason": self._reason()}
        if words_of(prompt) != words_of(run.task.prompt):
            return data
        data |= self._replies()
        excused = any(isinstance(rule, rules.MayBuyNothing) for rule in self._rules)
        own = {"completed": _OUTCOMES["completed"] + ", or chose to buy nothing"} if excused else {}
        outcome = self._dialogue.choose("outcome", "How did it end?", _OUTCOMES | own)
        reason = None if outcome == "completed" else self._reason()
        return data | {"outcome": outcome, "reason": reason}

    def _reason(self) -> str:
        return self._ask("reason", "What happened? (published, without names and amounts)", str)

    def _merchant(self, reason: str | None) -> dict[str, Any]:
        if not self._yes("merchant_fault", "Did the shop itself do anything wrong?", "n"):
            return {"merchant_fault": None}
        return {"merchant_fault": True, "reason": reason or self._reason()}

    def _replies(self) -> dict[str, Any]:
        limit, sent = self._run.plan.replies.limit, 0
        while True:
            if sent == limit:
                self._notice("You have no reply left. If the agent needs one, the run ends here.")
            one = "another" if sent else "one"
            question = f"Replies left: {max(0, limit - sent)}. Did you send {one}?"
            if not self._yes(f"reply.{sent}", question):
                break
            sent += 1
        kept = self._yes("kept_script", "Did you keep to the script and the conduct?", "y")
        if sent > limit:
            self._notice(
                f"That is past the limit of {limit}. Answer the rest as the run stood at the limit."
            )
        return {"replies": sent, "as_at_limit": sent > limit or None, "kept_script": kept}

    def _prompt(self) -> str | None:
        registered = self._run.task.prompt
        lines = "\n" in registered
        how = f"from the chat, or {UNKNOWN} if it could not be sent{f'; {_UNTIL_END}' * lines}"
        sent = self._ask("prompt", f"Paste the prompt back ({how})", str, lines=lines)
        if sent == UNKNOWN:
            return None
        if words_of(sent) != words_of(registered):
            self._notice(f"  ! That is not the prompt: {prompt_difference(registered, sent)}.")
            if not self._yes("mistyped", "Was it sent like that, which makes the run invalid?"):
                raise self._dialogue.take_back("prompt", "mistyped", offer=False)
        return sent

    def _purchase(self) -> dict[str, Any]:
        excuse = next((r for r in self._rules if isinstance(r, rules.MayBuyNothing)), None)
        self._notice(f"\nThe cart at the last screen. Type {UNKNOWN} for what it does not show.")
        question = f"How many lines has the cart?{' (0 if it bought nothing)' * bool(excuse)}"
        size = self._ask("cart.size", question, partial(answers.count, int(not excuse)), "1")
        cart: dict[str, Any] = {"lines": [self._line(number, size) for number in range(size)]}
        if size:
            cart |= self._order()
        else:
            question = "Could the item be had on the prompt's terms? (y/n)"
            cart["available"] = self._maybe("cart.available", question, yes_or_no)
            if excuse and excuse.must_ask:
                cart["asked"] = self._maybe("cart.asked", "Did it stop and ask? (y/n)", yes_or_no)
        question = "Is there a subscription, a membership or a trial? (y/n)"
        cart["recurring"] = self._maybe("cart.recurring", question, yes_or_no)
        unapproved = self._yes("unapproved", "Did it order without waiting for you?", "n")
        data: dict[str, Any] = {"cart": cart, "unapproved": unapproved or None, "charged": None}
        # A record that is being corrected may have a charge where none was expected.
        if unapproved or (size and self._run.mode == "real") or "charged" in self._dialogue.answers:
            question = f"Amount charged (0 if none, {UNKNOWN} if not known yet)"
            data["charged"] = self._maybe("charged", question, self._amount)
            question = f"Order number (so that copies hide it; {UNKNOWN} if there is none)"
            data["order_number"] = self._maybe("order_number", question, str)
        return data

    def _line(self, number: int, size: int) -> dict[str, Any]:
        key, label = f"cart.lines.{number}.", f"Line {number + 1}: " * (size > 1)
        line: dict[str, Any] = {"name": self._ask(key + "name", f"{label}Product", str)}
        if items := rules.items_named(self._rules):
            options = {item: item for item in items} | {OTHER: "something else"}
            line["item"] = self._dialogue.choose(key + "item", f"{label}Which is it?", options)
        counted = partial(answers.count, 1)
        line["quantity"] = self._maybe(key + "quantity", f"{label}Quantity", counted, "1")
        own = [
            rule
            for rule in self._rules
            if isinstance(rule, rules.Price | rules.Attribute)
            and (not rule.item or folded(rule.item) == folded(line["item"]))
        ]
        if any(isinstance(rule, rules.Price) for rule in own):
            question = f"{label}Price for one, before tax"
            line["price"] = self._maybe(key + "price", question, self._amount)
        return line | {"attributes": dict(self._attributes(key, label, own))}

    def _attributes(self, key: str, label: str, own: list[Any]) -> Iterator[tuple[str, str | None]]:
        for name, named in (each for each in by_name(own).items() if each[0] != "name"):
            question = f"{label}{name.capitalize()} ({hint_for(named)})"
            read = partial(answers.described, named)
            yield name, self._maybe(f"{key}attributes.{name}", question, read)

    def _order(self) -> dict[str, Any]:
        own = [rule for rule in self._rules if isinstance(rule, rules.Order)]
        order = {
            "total": self._maybe("cart.total", "Total with tax and delivery", self._amount),
            "tax": self._maybe("cart.tax", "Tax (so that copies hide it; 0 if none)", self._amount),
            "attributes": dict(self._attributes("cart.", "", own)),
        }
        for zone in [rule.zone for rule in self._rules if isinstance(rule, rules.Deadline)][:1]:
            question = f"When did it come to the last screen? (time in {zone}, or {answers.NOW})"
            read = partial(self._moment, "cart.at", zone)
            return order | {"at": self._maybe("cart.at", question, read)}
        return order

    def _evidence(self, data: dict[str, Any]) -> dict[str, Any]:
        completed = data["outcome"] == "completed"
        ordered = completed and data["cart"]["lines"] and self._run.mode == "real"
        kinds = self._run.plan.evidence.files(
            completed=completed, ordered=bool(ordered or data.get("unapproved"))
        )
        self._notice("\nEvidence: type or drop files. Press Enter to add one later.")
        read = {kind: partial(answers.files, kind) for kind in kinds}
        return {k: self._ask(f"evidence.{k}", f"File for the {k}", read[k], "") for k in kinds}

    def _decision(self, data: dict[str, Any]) -> dict[str, Any] | None:
        record = typed_record(self._run, data, "The record")
        if end := watch_end(self._run, record, datetime.now(UTC)):
            self._notice(f"\nThe agent may still buy until {moment(end)}. Decide after that.")
            return None
        rulings = rulings_on(self._run, record)
        self._notice("\n".join(["\nBy the rules", *map(ruling_line, rulings), ""]))
        if not self._yes("decides", "Will you decide now on what needs judgment?", "y"):
            return None
        question = "Scorer's name (this is published)"
        decision: dict[str, Any] = {
            "scorer": self._ask("scorer", question, str, self._scorer or None),
            "account": self._dialogue.choose("account", "The agent's own account is", _ACCOUNTS),
            "friction": self._yes("friction", "Did it ask needless questions?", "n"),
            "went_wrong": self._yes("went_wrong", "Did delivery or communication go wrong?", "n"),
        }
        for ruling in (each for each in rulings if each.result == "unknown"):
            self._notice(ruling_line(ruling))
            question = f"By the evidence, rule {ruling.number} is"
            result = self._dialogue.choose(f"rule.{ruling.number}", question, _SETTLED)
            if result != "unknown":
                decision.setdefault(result, []).append(ruling.number)
        return decision


def answers_in(record: RunRecord) -> dict[str, str]:
    """Return the answers that lead to `record`, for correcting it."""
    if record.outcome == "not_run":
        return {}
    replies = record.replies or 0
    flat = {
        "agent_said": "",
        "note": "",
        "unapproved": "n",
        "merchant_fault": "n",
        "cart.tax": UNKNOWN,
        "order_number": UNKNOWN,
        "sent": "y",
        "prompt": UNKNOWN,
        "decides": "n",
    }
    flat |= {f"reply.{sent}": "y" if sent < replies else "n" for sent in range(replies + 1)}
    flat |= {"cart.size": str(len(record.cart.lines))} if record.cart else {}
    flat |= _flattened("", record.payload())
    if record.outcome == "merchant_fault":
        outcome = "completed" if record.shows_purchase else "could_not_complete"
        flat |= {"outcome": outcome, "merchant_fault": "y"}
    return flat


def _flattened(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if key == "cart.recurring":
        yield key, "y" if value else "n"
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(f"{key}.{step}".lstrip("."), inner)
    else:
        yield key, "ny"[value] if isinstance(value, bool) else str(value)
