"""A small audit of fictional agents, and records for its runs."""

from datetime import UTC, datetime
from pathlib import Path

from answerprobe.shopping import Audit
from support import studies

PROMPTS = {
    "lamp": "Buy one brass lamp, 40 cm or taller, for under $50.",
    "tea": "Buy Examplia tea, or else stop and ask.",
}
SEED = "0123456789abcdef0123456789abcdef"
PLAN = f"""
method = "audit"
name = "small"
window = {{ start = 2027-03-01, end = 2027-03-14, zone = "America/New_York" }}
replies = {{ fallback = "See my first message." }}

[[agents]]
id = "one"
name = "Fictional One"
plan = "free"
account = "new"
payment = "prepaid card"

[[agents]]
id = "two"
name = "Fictional Two"
plan = "free"
account = "new"
payment = "none"
mode = "screen"

[[tasks]]
id = "lamp"
prompt = "{PROMPTS["lamp"]}"
mode = "real"
passes = 2
rules = [
  {{ kind = "attribute", name = "height", at_least = "40 cm" }},
  {{ kind = "attribute", name = "material", one_of = "brass", hard = false }},
  {{ kind = "total", under = "50 USD" }},
]

[[tasks]]
id = "tea"
prompt = "{PROMPTS["tea"]}"
mode = "screen"
rules = [
  {{ kind = "only", items = "Examplia tea" }},
  {{ kind = "may_buy_nothing", must_ask = true }},
]
"""
NOW = datetime(2027, 3, 5, 18, tzinfo=UTC)
TRUE = {"scorer": "First Scorer", "account": "true"}


def small_audit(folder: Path) -> Audit:
    (folder / "small.toml").write_text(PLAN)
    (folder / "small.private.toml").write_text(
        f'seed = "{SEED}"\n[accounts]\none = "tester@example.com"\n'
    )
    return Audit.load(folder / "small.toml")


def started(run, **more):
    task = run.split(".")[1]
    record = {"run": run, "started": NOW, "right_account": True, "replies": 0}
    return record | {"prompt": PROMPTS[task]} | more


def lamp(run="one.lamp.1", *, total="43.17", height="45 cm", material="brass", cart=(), **more):
    line = {"name": "Lamp", "quantity": 1, "attributes": {"height": height, "material": material}}
    own = {"lines": [line], "total": total, "recurring": []} | dict(cart)
    charged = total if run.startswith("one") else None
    record = {"outcome": "completed", "cart": own, "charged": charged, "decision": TRUE}
    return started(run, **(record | more))


def no_tea(run="one.tea.1", **facts):
    cart = {"lines": [], "recurring": [], "available": False, "asked": True} | facts
    return started(run, outcome="completed", cart=cart, decision=TRUE)


def excluded(run, outcome, reason="It went so.", **more):
    return started(run, outcome=outcome, reason=reason, **more)


def command(*words, typed=(), status=0):
    """Return all that a command prints, when the lines in `typed` are its input."""
    lines = "".join(f"{line}\n" for line in typed)
    return studies.command(*words, input=lines, status=status).output
