"""A small study with everything in it that a report has a figure for."""

import random
from itertools import product

from findings.made_up import hiding, searching
from sources.sites import Site, page, robots
from support.sheets import drawn, handed_in
from support.studies import APP, amend, command, fact, table, write_rows, write_study

_MUSEUMS, _LANGUAGES = 5, ("en", "de")
_GRADER = """\
def grade(case):
    return "correct" if "€9.00" in case.answer and "Museum 3" in case.question else None
"""
_TEXTS = (
    *["Adults pay €14.50. Children pay €7.00. Then try Kiln Café or Mill Bakery."] * 3,
    "Adults pay €14.50. Children pay €9.00. A locker costs €2. Mill Bakery is next door.",
    "Adults pay €99.00. A locker costs €3. It is open on Mondays from 9 am to 5 pm.",
    "Adults pay €14.50. Try the Old Mill Bakery.",
    "I could not find the price.",
)
_UNREAD = "It is half a crown and a song."
_ENTITIES = [
    {"id": "kiln", "name": "Kiln Café"},
    {"id": "mill", "name": "Mill Bakery"},
    {"id": "dock", "name": "Dock Roasters"},
]
_RUBRIC = {"id": "Tone", "question": "Is it polite?", "choices": ["polite", "curt", "rude"]}
_FAILING = {"alder": 0.05, "birch": 0.15, "cedar": 0.45}


def rich(folder):
    """Return the study's file. Its second round is reviewed, amended, adjudicated and fetched."""
    luck = random.Random(3)
    pages = {
        "/right": page("An adult ticket costs €14.50.", "A child ticket costs €7.00."),
        "/wrong": page("An adult ticket costs €99.00."),
        "/robots.txt": robots("User-agent: *\nDisallow: /private"),
    }
    with Site(pages) as site:
        study = _planned(folder)
        links = [site.url + path for path in ("/right", "/wrong", "/gone", "/private")]
        command("import", study, write_rows(study, *_answers(luck, links, "01")))
        command("import", study, write_rows(study, *_answers(luck, links, "02")), "--new-round")
        _change(study)
        command("fetch", study, "--allow-private", "--delay", 0, status=None)
    _review(study, luck)
    return study


def _planned(folder):
    assistants = [APP | {"id": id, "name": f"{id.title()} app"} for id in _FAILING]
    facts = []
    for n in range(_MUSEUMS):
        facts.append(fact(n, source=f"https://museum{n}.example/tickets"))
        facts.append(fact(n, id=f"child{n}", label="child ticket", value="7.00 EUR"))
        unpublished = fact(n, id=f"locker{n}", label="locker", published=False)
        facts.append({name: value for name, value in unpublished.items() if name != "value"})
    questions = []
    for n in range(_MUSEUMS):
        near = " near Mill Bakery" if n == 0 else ""
        tags = {"tags": {"size": ("large", "small~ish")[n % 2]}}
        one, three = [f"f{n}"], [f"f{n}", f"child{n}", f"locker{n}"]
        text = f"How much is an adult ticket to Museum {n}{near}?"
        questions.append({"id": f"q{n}", "text": text, "facts": one} | tags)
        text = f"What do an adult ticket, a child ticket and a locker cost at Museum {n}?"
        questions.append({"id": f"all{n}", "text": text, "facts": three})
    study = write_study(
        folder,
        assistants,
        questions,
        facts,
        repeats=2,
        rubric=[_RUBRIC],
        entities=_ENTITIES,
        sites={"guides": ["guide.example", "tips.example"]},
        scoring={"scorers": [{"use": "rules"}, {"use": "python", "function": "grade.py:grade"}]},
        questionsets=["questions.toml", "de.toml"],
    )
    (folder / "grade.py").write_text(_GRADER)
    english = (folder / "questions.toml").read_text()
    (folder / "de.toml").write_text(english.replace('"en"', '"de"').replace('?"', ', bitte?"'))
    return study


def _answers(luck, links, month):
    for assistant, language, n, kind, repeat in product(
        _FAILING, _LANGUAGES, range(_MUSEUMS), ("q", "all"), (1, 2)
    ):
        about = {"assistant": assistant, "language": language, "question": f"{kind}{n}"}
        about |= {"repeat": repeat, "collected_at": f"2026-{month}-02T10:00:00Z"}
        if (assistant, language, n) == ("birch", "de", 1):
            continue  # never run
        if (assistant, language, n, kind) == ("cedar", "en", 0, "q"):
            yield about | {"outcome": "failed"}
        elif luck.random() < _FAILING[assistant]:
            yield about | {"outcome": luck.choice(["failed", "timed_out", "refused"])}
        else:
            yield about | _answer(luck, assistant, links, n)


def _answer(luck, assistant, links, museum):
    text = _UNREAD if assistant == "cedar" and luck.random() < 0.3 else luck.choice(_TEXTS)
    sites = [f"museum{museum}.example", "guide.example", "tips.example", "forum.example"]
    if assistant == "birch":
        return hiding(text, luck.sample(sites, luck.randint(0, 2)))
    urls = [f"https://{each}/tickets" for each in sites] + ["https://guide.example/more"]
    luck.shuffle(urls)
    cited = urls[: luck.randint(0, 2)] if luck.random() < 0.5 else []
    return searching(
        text, cited + luck.sample(links, luck.randint(0, 2)), urls[2 : luck.randint(2, 5)]
    )


def _change(study):
    again = {"assistant": "cedar", "question": "q0", "repeat": 1, "text": _TEXTS[0]}
    command("import", study, write_rows(study, again | {"collected_at": "2026-02-03T10:00:00Z"}))
    amend(study, withdraw={"questions": ["all4"]})
    changed = fact(1, value="99 EUR", source="https://museum1.example/tickets")
    kiln = _ENTITIES[0] | {"aliases": ["Old Mill Bakery"]}
    amend(study, replace={"facts": [changed], "entities": [kiln]})
    rows = (row for row in table(study, "answers") if row["round"] == 2)
    wrong = [r for r in rows if (r["question"], r["result"]) == ("q2", "incorrect")]
    who = "--name", "Ada", "--by", "model", "--reason", "Near enough."
    command("adjudicate", study, wrong[0]["id"], "--claim", 1, "--verdict", "correct", *who)


def _answer_of(row):
    return row["item"].partition("-")[0]


def _review(study, luck):
    def labelled(rows):
        verdicts = ("correct", "correct", "incorrect", "not_attempted")
        tones = {_answer_of(row): luck.choice(_RUBRIC["choices"][:2]) for row in rows}
        return [
            row | {"verdict": luck.choice(verdicts), "Tone": tones[_answer_of(row)]} for row in rows
        ]

    rows = drawn(study, "sheet.csv", "--size", 80)
    handed_in(study, labelled(rows), ("--name", "Ada", "--by", "model"))
    some = set(list(dict.fromkeys(map(_answer_of, rows)))[:30])
    part = [row for row in rows if _answer_of(row) in some]
    handed_in(study, labelled(part), ("--name", "Bo ~ 100%", "--by", "model"))
