"""Compare the page, its Product/Offer data and the cart, field by field and pair by pair."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

from answerprobe.shopping.cart import Line, folded
from answerprobe.shopping.checkout.checks.judging import values
from answerprobe.shopping.checkout.checks.judging.offers import Offer, offers_in
from answerprobe.shopping.checkout.checks.judging.results import Row, outcome_of, quoted
from answerprobe.shopping.checkout.checks.judging.stock import stock_of
from answerprobe.shopping.checkout.checks.observations import Observations, Shown
from answerprobe.shopping.checkout.checks.product_page import FIELDS, Choice
from answerprobe.shopping.measures import spelled

_Same = Callable[[str, str], bool | None]
_Texts = dict[str, list[str]]
_TITLES = {"sku": "id", "former_price": "discount"}


@dataclass(frozen=True)
class _Source:
    name: str
    candidates: list[_Texts] = field(default_factory=list)
    """Several when it is unclear which offer is the chosen variant's."""
    absent: str | None = None
    """Why there is none."""
    as_loaded: Shown | None = None
    """Given when the data may be about the variant that the page opens with."""

    def texts(self, key: str) -> list[str]:
        return list(dict.fromkeys(t for each in self.candidates for t in each.get(key, ())))


def agreement(seen: Observations) -> Iterator[Row]:
    if seen.selection is None or seen.loading is None:
        yield "page, data and cart", "not_checked", seen.unread["selection"]
        return
    choices = seen.product.choices
    page = {key: [text] for key, text in seen.selection.shown.items()}
    page |= {_key(choice): [choice.value] for choice in choices}
    if seen.selection.quantity and seen.selection.quantity.value.isdecimal():
        page["quantity"] = [seen.selection.quantity.value]
    cart = _cart(seen, page)
    data = _data(seen, page.get("sku", []) + cart.texts("sku"), seen.loading.shown)
    sources = (_Source("page", [page]), data, cart)
    yield from ((each.name, "not_checked", each.absent) for each in sources if each.absent)
    price = partial(values.same_price, language=seen.language)
    rules: dict[str, _Same] = {
        "name": lambda one, other: values.same_name(*(_bare(t, choices) for t in (one, other))),
        "sku": values.same_id,
        **{_key(choice): values.same_option for choice in choices},
        "quantity": str.__eq__,
        "price": price,
        "former_price": price,
        "stock": values.same_stock,
        "delivery": values.same_delivery,
        "returns": values.same_returns,
    }
    for key, same in rules.items():
        present = [s for s in sources if not s.absent and (key != "quantity" or s is not data)]
        if len(present) > 1:
            yield from _compare(key, same, present)
    # A product that is not reduced shows no former price.
    for key in (key for key in FIELDS if key != "former_price" and key not in page):
        if selector := getattr(seen.product, key):
            yield (
                f"{_TITLES.get(key, key)}: its place",
                "unmade",
                f"Nothing showed at {selector!r}.",
            )


def _key(choice: Choice) -> str:
    return f"variant ({choice.option})"


def _bare(name: str, choices: Iterable[Choice]) -> str:
    """Return a name without the variant, which each source adds in its own way."""
    variant = {word for c in choices for word in folded(f"{c.option} {c.value}").split()}
    words = [word for word in folded(name).split() if word not in variant]
    return " ".join(words) + "…" * name.endswith(("…", "..."))


def _compare(key: str, same: _Same, sources: list[_Source]) -> Iterator[Row]:
    title = _TITLES.get(key, key)
    if silent := [each.name for each in sources if not each.texts(key)]:
        where = ", ".join(silent)
        yield f"{title}: {where}", "not_checked", f"Not found in: {where}."
    for one, other in combinations([each for each in sources if each.texts(key)], 2):
        verdicts = {
            _any(same, these[key], those[key]) if these.get(key) and those.get(key) else None
            for these in one.candidates
            for those in other.candidates
        }
        holds = verdicts.pop() if len(verdicts) == 1 else None
        doubt = " That does not settle it." if holds is None else ""
        for data in (one, other):
            if holds is False and data.as_loaded is not None:
                loaded = _listed(data.as_loaded, key)
                if not loaded or _any(same, loaded, data.texts(key)) is not False:
                    holds, doubt = None, " The data may be about another variant."
        said = f"The {one.name} says {_said(one, key)}, and the {other.name} {_said(other, key)}."
        yield f"{title}: {one.name} and {other.name}", outcome_of(holds), said + doubt


def _any(same: _Same, these: list[str], those: list[str]) -> bool | None:
    verdicts = {same(this, that) for this in these for that in those}
    return True if True in verdicts else None if None in verdicts else False


def _listed(shown: Shown, key: str) -> list[str]:
    return [shown[key]] if key in shown else []


def _said(source: _Source, key: str) -> str:
    texts = source.texts(key)
    return " or ".join(map(quoted, texts[:3])) + " or others" * (len(texts) > 3)


def _cart(seen: Observations, page: _Texts) -> _Source:
    if seen.addition is None:
        return _Source("cart", absent=seen.unread["addition"])
    cart, choices = seen.addition.cart, seen.product.choices
    lines = cart.lines
    if len(lines) > 1:  # a gift or a deposit came with it
        lines = tuple(x for x in lines if _any(values.same_name, [x.name], page.get("name", [])))
    if len(lines) != 1:
        return _Source("cart", absent="One press added several lines, and none is plainly the one.")
    (line,), currency = lines, cart.currency or ""
    texts = {key: line.value_of(key.replace("_", " ")) or cart.value_of(key) for key in FIELDS}
    texts |= {
        "sku": line.id or texts["sku"],
        "price": None if line.price is None else f"{spelled(line.price)} {currency}".strip(),
        "quantity": str(line.quantity or ""),
        **{_key(choice): _line_option(line, choice, choices) for choice in choices},
    }
    if not texts["stock"] and stock_of("".join(page.get("stock", ()))) == "sold out":
        texts["stock"] = "available: it took the item"
    return _Source("cart", [{key: [text] for key, text in texts.items() if text}])


def _line_option(line: Line, choice: Choice, choices: Iterable[Choice]) -> str | None:
    if said := _option(choice, line.attributes, line.variant or line.name):
        return said
    # The variant's text is against the choice only if it names something that was not chosen.
    elsewhere = _option(choice, {}, line.name)
    return line.variant if line.variant and _bare(line.variant, choices) and not elsewhere else None


def _option(choice: Choice, options: dict[str, str], label: str) -> str | None:
    """Return what a source says of an option: under its name, or else as a part of its label."""
    wanted = folded(choice.option).replace("color", "colour")
    for name, text in options.items():
        if folded(name).replace("color", "colour") == wanted:
            return text
    spelled_out = f" {folded(choice.value)} " in f" {folded(label)} "
    given = folded(choice.value) in map(folded, options.values())
    return choice.value if spelled_out or given else None


def _data(seen: Observations, ids: list[str], as_loaded: Shown) -> _Source:
    if seen.data is None:
        return _Source("data", absent=seen.unread["data"])
    offers, choices = offers_in(seen.data.items), seen.product.choices
    if not offers:
        broken = " Some JSON-LD is not valid JSON." if seen.data.unreadable else ""
        return _Source("data", absent=f"No Product data was found in JSON-LD or microdata.{broken}")

    def options(offer: Offer) -> _Texts:
        found = {_key(c): _option(c, offer.options, offer.label) for c in choices}
        return {key: [text] for key, text in found.items() if text}

    def is_chosen(offer: Offer) -> bool:
        said = options(offer)
        return all(_any(values.same_option, [c.value], said.get(_key(c), [])) for c in choices)

    names = _listed(as_loaded, "name")
    by_id = [each for each in offers if _any(values.same_id, ids, each.own_ids)]
    named = [each for each in offers if _any(values.same_name, names, each.texts["name"])]
    offers = by_id or named or offers
    if chosen := [each for each in offers if is_chosen(each)]:
        return _Source("data", [each.texts | options(each) for each in chosen])
    # An id that the page showed before the choice may be the whole family's.
    if by_id and not _any(values.same_id, ids[:1], _listed(as_loaded, "sku")):
        return _Source("data", [each.texts | options(each) for each in by_id])
    return _Source("data", [each.texts for each in offers], as_loaded=as_loaded)
