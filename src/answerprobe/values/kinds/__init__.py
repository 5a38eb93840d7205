"""The kinds of value, one module each."""

from typing import Any

from answerprobe.values.facts import Kind as KindName
from answerprobe.values.kinds import (
    address,
    date,
    email,
    hours,
    items,
    money,
    number,
    phone,
    quantity,
    status,
    url,
    words,
    yesno,
)
from answerprobe.values.kinds.base import Kind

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
    "status": status.KIND,
    "text": words.KIND,
    "list": items.KIND,
}
