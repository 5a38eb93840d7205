"""What the browser saw on a product page. None always means that it was not read."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from answerprobe.records import Record
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.checkout.checks.product_page import ProductPage

Shown = dict[str, str]
"""The text at each of the product page's fields that was visible."""


class Loading(Record):
    """The page before anything was pressed."""

    url: str
    language: str
    shown: Shown
    shift: Decimal
    """Cumulative layout shift."""
    add_moved: int
    """By how many pixels the add button moved after the load event."""
    add_height: int


class Canonical(Record):
    urls: tuple[str, ...]
    status: int | None = None
    """Of the canonical page, if it is another page of this shop."""
    name: str | None = None
    """The product's name on that page."""


class Control(Record):
    """An element as the browser's accessibility tree has it."""

    role: str
    name: str
    value: str
    chosen: bool | None = None
    """Checked, pressed, selected or current. None if it exposes no such state."""
    group: str = ""
    """The name of the nearest group around it that has one."""
    announced: bool = False
    """It is in a live region or a dialog, or has the focus."""
    gone: bool = False
    """Choosing it took it off the page, so this is how it was before."""


class Update(Record):
    """What one choice did to the page's fields."""

    changed: tuple[str, ...]
    stale_ms: dict[str, int]
    """For how long, at least, a field kept its old value while the add button could be pressed."""


class Selection(Record):
    """The page after the variant was chosen with the mouse."""

    shown: Shown
    updates: tuple[Update, ...]
    choices: tuple[Control, ...]
    quantity: Control | None = None
    add: Control | None = None
    can_add: bool


class Violation(Record):
    """Of one of axe-core's rules."""

    rule: str
    help: str
    count: int
    first: str


class Markup(Record):
    headings: tuple[str, ...]
    axe: str
    """Its version."""
    violations: tuple[Violation, ...]


class Data(Record):
    items: str
    """JSON-LD and microdata, as the text of a JSON list, because they may hold floats."""
    unreadable: int


class Wording(Record):
    blocks: tuple[str, ...]
    """Shown or hidden, and from attributes too."""
    complete: bool
    other_language: bool | None = None
    """A block that was left out as private is in a language that the rules cannot read."""


class Addition(Record):
    """One press of the add button."""

    cart: Cart
    message: str | None = None
    confirmation: Control | None = None


class Repeat(Record):
    """The requests of that press, sent once more."""

    requests: tuple[str, ...]
    statuses: tuple[int, ...]
    cart: Cart


class Impatience(Record):
    """A second press while the answer to the first was held back."""

    second: Literal["pressed", "confirmed", "unpressable"]
    cart: Cart


class Keyboard(Record):
    missed: str | None = None
    """The first control that the keys could not reach or work."""
    shown: Shown = Field(default_factory=dict)
    cart: Cart | None = None


class CheckoutPage(Record):
    """A page or dialog between the addition and the review."""

    name: str
    """By the step that led to it, since its address may differ from round to round."""
    path: str
    violations: tuple[Violation, ...] | None = None
    reached: tuple[str, ...] = ()
    """The script's controls here that the keyboard reaches."""
    faults: tuple[str, ...] = ()
    """A sentence for each of the others."""


class Observations(Record):
    product: ProductPage
    locale: str
    loading: Loading | None = None
    canonical: Canonical | None = None
    selection: Selection | None = None
    markup: Markup | None = None
    data: Data | None = None
    wording: Wording | None = None
    addition: Addition | None = None
    repeat: Repeat | None = None
    impatience: Impatience | None = None
    keyboard: Keyboard | None = None
    checkout: tuple[CheckoutPage, ...] | None = None
    blocked: tuple[str, ...] = ()
    """The hosts whose scripts or styles the stop gate kept from the page."""
    unread: dict[str, str] = Field(default_factory=dict)
    """Why a part above is missing, and under `emptying` why the cart may not be empty."""

    @property
    def language(self) -> str:
        """The page's own, or else the browser's."""
        return (self.loading and self.loading.language) or self.locale
