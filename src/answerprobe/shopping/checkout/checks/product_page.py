"""Where a shop's product page shows each field, as the contract registers it."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from answerprobe.records import Record, Text, listed
from answerprobe.shopping.measures import text_of

FIELDS = ("name", "sku", "price", "former_price", "stock", "delivery", "returns")
"""The keys of a product page at which text is read."""


class Choice(Record):
    """One step towards the variant that is checked, such as its colour."""

    option: Text
    value: Annotated[Text, BeforeValidator(text_of)]
    control: Text
    """The swatch, radio button or link for this value, or the select box that holds it."""


class ProductPage(Record):
    """All but `url` and `choices` are CSS selectors. What is left out is not checked."""

    url: Text
    name: Text = "h1"
    sku: Text | None = None
    price: Text | None = None
    former_price: Text | None = None
    stock: Text | None = None
    delivery: Text | None = None
    returns: Text | None = None
    choices: Annotated[tuple[Choice, ...], BeforeValidator(listed), Field(max_length=10)] = ()
    quantity: Text | None = None
    add: Text
    confirmation: Text | None = None
