"""The kinds of value, one module each."""

from typing import Any

from answerprobe.claims.kinds import (
    address,
    date,
    email,
    hours,
    money,
    number,
    phone,
    quantity,
    url,
    words,
    yesno,
)
from answerprobe.claims.kinds.base import Kind
from answerprobe.records.facts import Kind as KindName

# An answer is searched in this order, and what one kind has read is lost to those after it.
KINDS: dict[KindName, Kind[Any]] = {
    "email": email.KIND,
    "url": url.KIND,
    "phone": phone.KIND,
    "money": money.KIND,
    "address": address.KIND,
    "date": date.KIND,
    "hours": hours.KIND,
    "quantity": quantity.KIND,
    "number": number.KIND,
    "yesno": yesno.KIND,
    "text": words.KIND,
}
