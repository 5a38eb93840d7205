"""The kinds of value, one module each."""

from typing import Any

from answerprobe.claims.kinds import date, money, number, quantity, words
from answerprobe.claims.kinds.base import Kind
from answerprobe.records.facts import Kind as KindName

# An answer is searched in this order, and what one kind has read is lost to those after it.
KINDS: dict[KindName, Kind[Any]] = {
    "email": words.KIND,
    "url": words.KIND,
    "phone": words.KIND,
    "money": money.KIND,
    "address": words.KIND,
    "date": date.KIND,
    "hours": words.KIND,
    "quantity": quantity.KIND,
    "number": number.KIND,
    "yesno": words.KIND,
    "text": words.KIND,
}
