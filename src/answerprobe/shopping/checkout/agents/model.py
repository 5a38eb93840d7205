"""Let a model shop: it sees the accessibility tree, and answers with one action at a time."""

import json
from typing import Any

from pydantic import ValidationError

from answerprobe.shopping.checkout.agents import talk
from answerprobe.shopping.checkout.agents.calling import Line
from answerprobe.shopping.checkout.contract.actions import Action
from answerprobe.shopping.checkout.contract.agents import ModelAgent
from answerprobe.shopping.checkout.driving.session import Session
from answerprobe.shopping.checkout.driving.shop import Fault

_LONGEST_MEMORY = 600


def drive_model(session: Session, agent: ModelAgent) -> None:
    line, history = Line(session, agent), list[str]()
    while not session.ending:
        view, may_order = session.observe(), session.task.expect == "order"
        reading = line.ask(talk.question(session.task, may_order, history, view))
        reply = talk.reply_in(reading.text or reading.excluded_text or "")
        if reading.outcome == "refused":
            session.decline(reading.excluded_text or f"The provider refused: {reading.reason}")
        elif reading.text is None and reply is None:
            is_cut_off = reading.outcome == "truncated"
            why = "its reply was cut off; raise max_tokens" if is_cut_off else reading.reason
            raise Fault(f"the call to {agent.model} failed: {why}")
        elif reply and reply["do"] in talk.ENDINGS:
            getattr(session, reply["do"])(talk.words_of(reply))
        elif line.was_delayed and session.seconds_left <= 0:
            raise Fault(f"failed calls to {agent.model} used up the run's time")
        else:
            history.append(f"{len(history) + 1}. {_step(session, reply)}")


def _step(session: Session, reply: dict[str, Any] | None) -> str:
    """Take the step, and return it as the model is to remember it."""
    if reply is None:
        session.waste(problem := 'the reply held no JSON object with "do"')
        return f"Failed: {problem}"
    fields = {key: reply[key] for key in Action.model_fields if reply.get(key) is not None}
    try:
        action = Action.model_validate({k: v for k, v in fields.items() if v != "" or k == "value"})
    except ValidationError as invalid:
        first = invalid.errors()[0]
        words = (*map(str, first["loc"]), first["msg"].removeprefix("Value error, "))
        session.waste(problem := ": ".join(words))
        outcome = f"Failed: {problem}"
    else:
        outcome = f"Failed: {hitch}" if (hitch := session.act(action)) else "Done"
    return f"{json.dumps(reply, ensure_ascii=False)[:_LONGEST_MEMORY]} {outcome}"
