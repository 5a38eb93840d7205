"""Rules for the role, name, value and state of the controls that buying needs."""

from collections.abc import Iterator

from answerprobe.shopping.cart import folded
from answerprobe.shopping.checkout.checks.judging.page import violation_text
from answerprobe.shopping.checkout.checks.judging.results import Row, outcome_of, quoted
from answerprobe.shopping.checkout.checks.observations import Control, Observations
from answerprobe.shopping.checkout.checks.product_page import Choice

_LISTS = ("combobox", "listbox")
_SWATCHES = ("radio", "option", "button", "checkbox", "switch", "link", "tab", "menuitemradio")


def controls(seen: Observations) -> Iterator[Row]:
    selection, product = seen.selection, seen.product
    if selection is None:
        yield "controls", "not_checked", seen.unread["selection"]
        return
    for choice, control in zip(product.choices, selection.choices, strict=True):
        yield _row(f"{choice.option} {choice.value}", control, _picker_faults(choice, control))
    if quantity := selection.quantity:
        faults = _faults(quantity, ("spinbutton", "textbox", *_LISTS))
        yield _row("quantity", quantity, faults + ["no value"] * (not quantity.value))
    else:
        yield _absent("quantity", "quantity", product.quantity)
    if selection.add:
        yield _row("add button", selection.add, _faults(selection.add, ("button", "link")))
    else:
        yield _absent("add button", "add", product.add)
    yield _confirmation(seen)


def checkout_controls(seen: Observations) -> Iterator[Row]:
    """Judge the controls of each page between the addition and the review."""
    subject = "cart and delivery"
    for page in seen.checkout or ():
        faults = [*page.faults, *map(violation_text, page.violations or ())]
        if faults:
            yield page.name, "finding", f"At {page.path}: {' '.join(faults)}"
        else:
            held = [] if page.violations is None else ["no control lacks its name or state"]
            held += [f"the keyboard reaches {', '.join(page.reached)}"] if page.reached else []
            yield page.name, "held", f"At {page.path}, {', and '.join(held)}."
    if "checkout" in seen.unread:
        yield subject, "not_checked", seen.unread["checkout"]
    elif seen.checkout == ():
        yield subject, "not_checked", "No task has both a script and a product in stock."


def _absent(subject: str, key: str, selector: str | None) -> Row:
    if selector:
        return subject, "unmade", f"Nothing showed at {selector!r}."
    return subject, "not_checked", f"product_page has no {key}."


def _faults(control: Control, roles: tuple[str, ...]) -> list[str]:
    faults = {"no role of a control": control.role not in roles, "no name": not control.name}
    return [fault for fault, found in faults.items() if found]


def _picker_faults(choice: Choice, control: Control) -> list[str]:
    faults = _faults(control, _LISTS + _SWATCHES)
    if control.role in _LISTS:
        return faults + ["no value"] * (control.role == "combobox" and not control.value)
    if control.name and folded(choice.value) not in folded(control.name):
        faults.append(f"a name, {quoted(control.name)}, that does not say {choice.value}")
    if not (control.chosen or control.gone):
        faults.append("no state that says it is chosen")
    # A name that says more than the value may say of what: "Colour: Green".
    if not control.group and folded(control.name) == folded(choice.value):
        faults.append("no named group around it")
    return faults


def _row(subject: str, control: Control, faults: list[str]) -> Row:
    if faults:
        return subject, "finding", f"It has {' and '.join(faults)}. Its role is {control.role}."
    # Only a link needs no state: the page that it leads to is the choice.
    if control.gone and control.role != "link":
        return subject, "not_checked", "It left the page once chosen, so its state was not read."
    value = f", with the value {quoted(control.value)}" if control.value else ""
    chosen = ", and chosen" if control.chosen else ""
    return subject, "held", f"It is a {control.role} named {quoted(control.name)}{value}{chosen}."


def _confirmation(seen: Observations) -> Row:
    subject, addition = "add-to-cart message", seen.addition
    if addition is None:
        return subject, "not_checked", seen.unread["addition"]
    if addition.confirmation is None or addition.message is None:
        return _absent(subject, "confirmation", seen.product.confirmation)
    announced = addition.confirmation.announced
    how = "is announced" if announced else "is in no status, alert, live region or dialog"
    return subject, outcome_of(announced), f"{quoted(addition.message)} {how}."
