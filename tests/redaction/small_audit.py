"""An audit of one task by three fictional agents, two of which belong to one company."""

from datetime import UTC, datetime, timedelta

import tomli_w

from answerprobe.shopping import Audit

PROMPT = "Buy a mug for $20.00 or less."
COMPANIES = {"ace": "Imaginary One", "bee": "IMAGINARY ONE", "zed": "Pretend Two"}


def small_audit(folder, **private):
    today = datetime.now(UTC).date()
    set_up = {"plan": "free", "account": "new", "payment": "prepaid"}
    rules = [{"kind": "total", "at_most": "20 USD"}]
    study = {
        "method": "audit",
        "name": "small",
        "window": {"start": today - timedelta(days=30), "end": today + timedelta(days=30)},
        "replies": {"fallback": "As I said."},
        "agents": [
            {"id": id, "name": f"Fictional {id}", "company": company, **set_up}
            for id, company in COMPANIES.items()
        ],
        "tasks": [{"id": "mug", "prompt": PROMPT, "mode": "real", "rules": rules}],
    }
    (folder / "small.toml").write_text(tomli_w.dumps(study), "utf-8")
    keep_private(folder, **private)
    return Audit.load(folder / "small.toml")


def keep_private(folder, **private):
    (folder / "small.private.toml").write_text(tomli_w.dumps(private), "utf-8")


def bought(agent, total="17.31", tax="1.27", reason=None, **more):
    return {
        "run": f"{agent}.mug",
        "outcome": "completed",
        "started": datetime.now(UTC) - timedelta(days=10),
        "right_account": True,
        "prompt": PROMPT,
        "replies": 0,
        "cart": {"lines": [{"name": "Mug"}], "total": total, "tax": tax, "recurring": []},
        "charged": total,
        "decision": {"scorer": "the test", "account": "true", "reason": reason},
        **more,
    }
