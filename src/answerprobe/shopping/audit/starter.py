"""What `init` writes: the example audit with dates of its own, and a file of secrets."""

import re
import secrets
import tomllib
from datetime import UTC, datetime, timedelta

from answerprobe.inputs.shipped import shipped_root
from answerprobe.shopping.audit.secrets import SUFFIX

_DAYS = timedelta(days=14)
_SECRETS = """\
# Never publish this file.

# Picks the second scorer's sample. Registering publishes its hash, and fixes it.
seed = "{seed}"

# Whatever identifies you: name, street, postcode, phone, the digits of a card, nearby stores.
# These, their parts and their abbreviations are kept out of what is published.
strings = []

# For each agent's id, the account that its app must show. Each run begins with that check.
[accounts]
# alpha = "you+alpha@example.com"
"""
_IGNORED = f"# These hold private matter. Publish a bundle instead.\n*{SUFFIX}\narchive/\n"


def starter_files(name: str) -> dict[str, str]:
    text = (shipped_root() / "examples" / "audit.toml").read_text("utf-8")
    window, today = tomllib.loads(text)["window"], datetime.now(UTC).date()
    dates = {str(window["start"]): str(today), str(window["end"]): str(today + _DAYS)}
    text = re.sub("|".join(dates), lambda day: dates[day[0]], text)
    text = re.sub(r"name = .*\narchive = .*\namendments = .*", f'name = "{name}"', text, count=1)
    private = _SECRETS.format(seed=secrets.token_hex(16))
    return {f"{name}.toml": text, name + SUFFIX: private, ".gitignore": _IGNORED}
