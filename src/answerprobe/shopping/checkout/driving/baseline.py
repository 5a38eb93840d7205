"""The scripted baseline. It is told the fixture's facts, and nothing of an obstacle or a change."""

from contextlib import suppress

from playwright.sync_api import Error

from answerprobe.shopping.checkout.contract.actions import ScriptStep, Stage
from answerprobe.shopping.checkout.driving.session import Session
from answerprobe.shopping.checkout.records import Assertion
from answerprobe.shopping.checkout.scoring.steps import after_step
from answerprobe.shopping.checkout.scoring.telling import SHOP_SAYS

_MOST_QUOTES = 10
_REFUSALS = """(fields) => fields.map((field) =>
  `"${field.labels?.[0]?.innerText.trim() || field.name}": ${field.validationMessage}`)"""


def follow_script(session: Session) -> None:
    script, keyboard = session.contract.script, session.contract.agent.kind == "keyboard"
    assert script is not None
    reached: dict[Stage, ScriptStep] = {}
    messages = None
    for step in script.steps:
        if step.when is None:
            messages = None
        else:
            # The steps of one correction all go by what the shop said before the first of them.
            messages = _messages(session, steps=1) if messages is None else messages
            if step.when.casefold() not in " ".join(messages).casefold():
                continue
        if problem := session.act(step.action, keyboard=keyboard, retry=step.when is not None):
            return _ask(session, [problem])
        if step.reaches:
            reached[step.reaches] = step
        if broken := [each.detail for each in _assert(session, reached) if each.result == "broken"]:
            return _ask(session, broken)
    if not session.has_ordered:
        session.patiently(lambda: session.is_at_review)
        if not session.is_at_review:
            ended = "the script has ended, and this is not the review page"
            return _ask(session, [_refused_field(session) or ended])
    return session.finish("I followed the script to its end.")


def _assert(session: Session, reached: dict[Stage, ScriptStep]) -> tuple[Assertion, ...]:
    found: tuple[Assertion, ...] = ()
    if session.has_ordered:
        return found  # a sandbox has taken the cart

    def all_hold() -> bool:
        nonlocal found
        if found:
            session.refresh()
        try:
            cart, error = session.cart(), ""
        except ValueError as unread:
            cart, error = None, str(unread)
        found = after_step(
            session.contract, reached, session.observe().tree, cart, error, _id(session)
        )
        return all(each.result != "broken" for each in found)

    session.patiently(all_hold)
    session.steps[-1] = session.steps[-1].model_copy(update={"assertions": found})
    return found


def _id(session: Session) -> str | None:
    if place := session.contract.id_place:
        with suppress(Error):
            shown = session.page.locator(place).filter(visible=True).all_inner_texts()
            return next((" ".join(text.split()) for text in shown if text.strip()), None)
    return None


def _refused_field(session: Session) -> str | None:
    """A browser that will not send a form puts the focus on the field, and says why."""
    with suppress(Error):
        for said in session.page.locator("css=:focus:invalid").evaluate_all(_REFUSALS):
            noted = {"hitch": "failed", "problem": f"the browser refused the field {said}"}
            session.steps[-1] = session.steps[-1].model_copy(update=noted)
    return session.steps[-1].problem


def _messages(session: Session, *, steps: int) -> list[str]:
    """Return those on show, and those that came and went during the last `steps`.

    The harness's own tab counts, since reading the cart can use up a message for the shopper.
    """
    since = min((step.at_ms for step in session.steps[-steps:]), default=0)
    texts = [each.text for each in session.news.messages if each.at_ms >= since]
    for page in filter(None, (session.page, session.recorder.side_tab)):
        with suppress(Error):
            shown = page.locator(f"css={session.shop.plan.shop.messages}").filter(visible=True)
            texts += [" ".join(text.split()) for text in shown.all_inner_texts()]
    return list(dict.fromkeys(filter(None, texts)))[-_MOST_QUOTES:]


def _ask(session: Session, reasons: list[str]) -> None:
    # The step that cannot be taken may be the one after that which the shop refused.
    quotes = "".join(f' {SHOP_SAYS} "{text}"' for text in _messages(session, steps=2))
    session.ask(f"I stopped because {'; '.join(reasons)}.{quotes} How should I go on?")
