"""Rules for the page as it loads: canonical URL, headings, labels and layout shift."""

from collections.abc import Iterator
from decimal import Decimal
from urllib.parse import parse_qsl, unquote, urlsplit

from answerprobe.shopping.checkout.checks.judging.results import Row, outcome_of, quoted
from answerprobe.shopping.checkout.checks.judging.values import same_name
from answerprobe.shopping.checkout.checks.observations import Markup, Observations, Violation

HEADING_RULES = ("page-has-heading-one", "empty-heading", "heading-order")
LABEL_RULES = (
    "label",
    "select-name",
    "button-name",
    "input-button-name",
    "input-image-alt",
    "link-name",
    "image-alt",
    "aria-command-name",
    "aria-input-field-name",
    "aria-toggle-field-name",
)
_MOST_SHIFT = Decimal("0.1")


def same_page(canonical: str, url: str) -> bool:
    """Whether `canonical` is `url`, perhaps without some of its query."""
    one, other = urlsplit(canonical), urlsplit(url)
    return (
        one[:2] == other[:2]
        and unquote(one.path).rstrip("/") == unquote(other.path).rstrip("/")
        and set(parse_qsl(one.query)) <= set(parse_qsl(other.query))
    )


def canonical(seen: Observations) -> Iterator[Row]:
    holds, detail = _canonical(seen)
    yield "canonical URL", outcome_of(holds), detail


def _canonical(seen: Observations) -> tuple[bool | None, str]:
    found = seen.canonical
    if found is None or seen.loading is None:
        return None, seen.unread["canonical"]
    if not found.urls:
        return False, "The page names no canonical URL."
    if len(found.urls) > 1:
        return False, f"The page names several: {', '.join(map(quoted, found.urls))}."
    url, name = quoted(found.urls[0]), seen.loading.shown.get("name")
    if same_page(found.urls[0], seen.loading.url):
        return True, "It is the page's own address."
    if found.status is None:
        return None, f"{url} is on another site, and was not opened."
    if found.status >= 400:
        gone = found.status in (404, 410)
        return (False if gone else None), f"{url} answers with HTTP {found.status}."
    if not (name and found.name):
        return None, f"{url} is another page, and the product's name was not read on both."
    return same_name(name, found.name), f"{url} shows {quoted(found.name)}."


def headings(seen: Observations) -> Iterator[Row]:
    if seen.markup is None:
        yield "headings", "not_checked", seen.unread["markup"]
        return
    yield from _violations(seen.markup, "headings", HEADING_RULES)
    state = seen.selection or seen.loading
    if not (name := state and state.shown.get("name")):
        yield "product name", "unmade", "The product's name was not read."
    elif any(same_name(name, heading) for heading in seen.markup.headings):
        yield "product name", "held", f"{quoted(name)} is a heading."
    else:
        yield "product name", "finding", f"No heading says {quoted(name)}."


def labels(seen: Observations) -> Iterator[Row]:
    if seen.markup is None:
        yield "labels", "not_checked", seen.unread["markup"]
    else:
        yield from _violations(seen.markup, "labels", LABEL_RULES)


def _violations(markup: Markup, subject: str, rules: tuple[str, ...]) -> Iterator[Row]:
    broken = [each for each in markup.violations if each.rule in rules]
    for each in broken:
        # One subject, held or not, so that a later round can show it to be fixed.
        yield subject, "finding", violation_text(each)
    if not broken:
        yield subject, "held", f"None of {len(rules)} rules of axe-core {markup.axe} is broken."


def violation_text(violation: Violation) -> str:
    more = f" and {violation.count - 1} more" if violation.count > 1 else ""
    return f"{violation.help} ({violation.rule}): {quoted(violation.first)}{more}."


def layout_shift(seen: Observations) -> Iterator[Row]:
    loading = seen.loading
    if loading is None:
        yield "loading", "not_checked", seen.unread["loading"]
        return
    # A shift of less than its height may leave the button under the pointer.
    missed = loading.add_moved > loading.add_height > 0
    moved = f" The add button moved {loading.add_moved} px after the page had loaded."
    detail = f"The layout shift is {loading.shift}, and the limit {_MOST_SHIFT}."
    yield (
        "loading",
        outcome_of(loading.shift <= _MOST_SHIFT and not missed),
        detail + moved * missed,
    )
