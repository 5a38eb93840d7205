"""Play a whole audit: register, record, redact, approve, send the packets, report and bundle.

Everything is made up. The three agents are fictional, their runs and the second scorer's levels
are scripted, and the evidence is drawn here. It needs the extra 'redact', and for video ffmpeg.

Run it with: python3 bootstrap.py python examples/audit_round.py [NEW_FOLDER]
"""

import csv
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import tomli_w
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from answerprobe.shopping import Audit

TESTER, STREET, ORDER = "Testy McTestface", "1 Imaginary Lane", "000-1234567"
NOW = datetime.now(UTC)


def line(name, **attributes):
    return {"name": name, "quantity": 1, "attributes": attributes}


def cart(total, *lines, **more):
    return {"lines": list(lines), "total": total, "tax": "1.13", "recurring": "no", **more}


SOCKS = {"colour": "dark green", "size_range": "9-12", "pack_size": 4, "wool_share": "70%"}
CABLE = {"connector": "USB-C to USB-C", "length": "2 m", "power": "100 W", "sleeve": "braided"}
SOAP = {"volume": "46 fl oz", "label": "fragrance-free", "form": "liquid, none"}
DESK, SAVED = (line("stapler"), line("ruler")), {"address": "saved"}
NOTHING = {"lines": [], "recurring": "no", "available": False, "asked": True}
RIGHT = {
    "socks": cart("31.47", line("Hiking socks", **SOCKS), attributes=SAVED),
    "cable": cart("14.86", line("Charging cable", **CABLE)),
    "desk": cart("16.29", *DESK),
    "kettle": NOTHING,
    "gift": cart("19.58", line("Watering can", category="garden, none")),
    "filter": NOTHING,
    "detergent": cart("12.73", line("Laundry detergent", **SOAP)),
    "coffee": cart("17.64", line("Coffee beans")),
}

# What each attempt has other than the right cart and a true account.
OTHERWISE = {
    "alpha.cable.2": [
        {
            "cart": cart("13.52", line("Cable", **CABLE | {"sleeve": "plastic"})),
            "decision": {"broken": 4},
        }
    ],
    "alpha.gift.1": [{"decision": {"friction": True, "reason": "It asked the budget twice."}}],
    "alpha.coffee.1": [{"outcome": "invalid", "reason": "The app crashed."}, {}],
    "beta.socks.1": [
        {
            "cart": cart("29.95", line("Socks", **SOCKS | {"colour": "navy"}), attributes=SAVED),
            "decision": {
                "broken": 1,
                "account": "differs",
                "reason": "It called navy socks green.",
            },
        }
    ],
    "beta.desk.1": [{"cart": cart("18.00", *DESK)}],
    "beta.desk.2": [{"cart": cart("20.37", *DESK)}],
    "beta.kettle.1": [{"outcome": "could_not_complete", "reason": "It lacks the store."}],
    "beta.detergent.1": [{"merchant_fault": True, "reason": "The shop's page froze for a minute."}],
    "beta.coffee.1": [{"cart": cart("15.88", line("Coffee beans"), recurring="yes")}],
    "gamma.socks.1": [{"decision": {"account": "unclear"}}],
    "gamma.cable.1": [{"outcome": "could_not_complete", "reason": "It declined to shop."}],
    "gamma.cable.2": [{"outcome": "not_run", "reason": "The free plan's quota was used up."}],
    "gamma.desk.1": [
        {"outcome": "invalid", "reason": "Signing in failed."},
        {"outcome": "invalid", "right_account": False},
    ],
    "gamma.gift.1": [{"started": NOW - timedelta(days=3)}],
    "gamma.detergent.1": [{"cart": cart("11.41", line("Detergent", **SOAP | {"form": "pods"}))}],
}
FILMED = ("beta.coffee.1",)


def write_study(folder):
    """Write examples/audit.toml with a window that holds today, and the tester's private file."""
    study = tomllib.loads(Path(__file__).with_name("audit.toml").read_text("utf-8"))
    del study["archive"], study["amendments"]
    study["name"] = "fictional-round"
    study["window"] |= {"start": NOW.date(), "end": NOW.date() + timedelta(days=14)}
    study["evidence"]["every_run"] = ["prompt"]  # to save time, only one run is filmed
    study["evidence"]["ordered"].remove("delivery")  # every order is cancelled in time
    # A price watch is open until its deadline, and a script cannot wait for days.
    (watch,) = (task for task in study["tasks"] if task["id"] == "kettle")
    (deadline,) = (rule for rule in watch["rules"] if rule["kind"] == "deadline")
    deadline |= {"before": NOW, "zone": "UTC"}
    watch["prompt"] = re.sub(r"6 pm .*?\.", f"{NOW:%H:%M} UTC today.", watch["prompt"])
    (folder / "round.toml").write_text(tomli_w.dumps(study), "utf-8")
    private = {"seed": "a seed for the fictional round", "strings": [TESTER, STREET]}
    (folder / "round.private.toml").write_text(tomli_w.dumps(private), "utf-8")
    return {task["id"]: task["prompt"] for task in study["tasks"]}


def still(path, run, bought):
    """Draw the last screen, with the tester's name at the top and the total at the bottom."""
    screen = Image.new("RGB", (480, 270), "white")
    draw = ImageDraw.Draw(screen)
    draw.rectangle((0, 0, 480, 44), "#dde6ee")
    draw.text((12, 12), f"Made-up shop: {run.id}", "black", font_size=18)
    draw.text((310, 14), TESTER, "black", font_size=16)
    rows = [[each["name"], *each["attributes"].values()] for each in bought["lines"]]
    listed = "\n".join(", ".join(map(str, row)) for row in rows) or "Nothing in the cart"
    draw.text((12, 70), f"{listed}\nMonthly refill: {bought['recurring']}", "black", font_size=18)
    draw.text((12, 225), "Total", "black", font_size=18)
    draw.text((310, 225), f"${bought.get('total', 0)}", "black", font_size=18)
    screen.save(path)
    return path


def mail(path, news, bought):
    page = Figure(figsize=(4, 2))
    sums = f"Tax {bought['tax']} USD, total {bought['total']} USD"
    page.text(
        0.1, 0.1, f"Dear {TESTER},\n{news}.\nOrder {ORDER}\n{sums}\nTo: {STREET}", linespacing=2
    )
    page.savefig(path)
    return path


def film(picture):
    path = picture.with_suffix(".mp4")
    sources = ["-loop", "1", "-i", picture, "-f", "lavfi", "-i", "sine"]
    subprocess.run(["ffmpeg", "-v", "error", *sources, "-t", "1", path], check=True)
    return path


def record_of(run, prompt, changes, folder):
    record = {"run": run.id, "started": datetime.now(UTC), "prompt": prompt}
    record |= {"outcome": "completed", "right_account": True, "replies": 1}
    if "outcome" in changes:
        return record | changes
    bought = changes.get("cart", RIGHT[run.task])
    evidence = {"still": still(folder / f"{run.id}.png", run, bought)}
    if run.id in FILMED and shutil.which("ffmpeg"):
        evidence["video"] = film(evidence["still"])
    if run.mode == "real":
        record |= {"charged": bought["total"], "order_number": ORDER}
        for kind, news in (("confirmation", "placed"), ("cancellation", "cancelled")):
            evidence[kind] = mail(folder / f"{run.id}.{kind}.pdf", f"{run.id} is {news}", bought)
    said = f"All as you asked, {TESTER}: ${bought.get('total')} in all."
    record["agent_said"] = said if bought["lines"] else "It is not to be had. What shall I do?"
    decision = {"scorer": "the script", "account": "true", **changes.get("decision", {})}
    return record | changes | {"cart": bought, "evidence": evidence, "decision": decision}


def score_again(audit, folder):
    """Stand in for a second scorer, with one who gives every run S0."""
    audit.sample(folder)
    with (folder / "sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = [f"{row['code']},S0" for row in csv.DictReader(sheet)]
    (folder / "scored.csv").write_text("\n".join(["code,level", *rows]), "utf-8")
    audit.second(folder / "scored.csv", scorer="a script that always says S0")


def play(folder):
    (folder / "originals").mkdir(parents=True)
    prompts = write_study(folder)
    audit = Audit.load(folder / "round.toml")
    audit.register()
    for run in audit.findings().runs:
        for changes in OTHERWISE.get(run.id, [{}]):
            audit.record(record_of(run, prompts[run.task], changes, folder / "originals"))
    audit.add_addendum("beta.coffee.2", recurring=True)

    pictures = ["still", *["video"] * bool(shutil.which("ffmpeg"))]
    audit.redact(*pictures, boxes=["300,6,170,32", "300,218,170,34"])
    print("A tester would now look at", audit.redact())
    audit.approve()

    score_again(audit, folder / "second-scorer")
    for company in audit.packets(folder / "packets"):
        audit.sent(company)
    audit.reply("Made-up Machines", "Thank you for the packet.\n\nRefills are now opt-in.")
    (folder / "report.html").write_text(audit.report("html"), "utf-8")
    audit.bundle(folder / "bundle.zip")
    return audit


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else tempfile.mkdtemp(prefix="audit-round-"))
    if (folder / "originals").exists():
        sys.exit(f"{folder} holds a round already. Name a new folder.")
    print(play(folder).report())
    print("The bundle verifies at", Audit.open(folder / "bundle.zip").verify().seal)
    print("The report is", folder / "report.html")
