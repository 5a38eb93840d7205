"""A full study of fictional assistants: five of them, three languages and many failures."""

import random
from itertools import product

from findings.made_up import app, build, hiding, searching

HOSTILE = (
    "=1+1 </script><img src=https://evil.example/x onerror=alert(1)> [a](javascript:alert(1)) "
    "![b](https://evil.example/y) | $x$ \x1b]0;title\x07 \u202e \uffff _x0041_ {{ 7*7 }}"
)

_PLACES = (
    "Harbour", "Lantern", "Clockwork", "Saltmarsh", "Kite", "Glasshouse", "Tramway", "Beacon",
    "Paper", "Orchard", "Comet", "Lighthouse", "Puppet", "Windmill", "Fossil", "Anchor",
)  # fmt: skip
_QUESTIONS = {
    "en": ("How much is an adult ticket to the {}?", "What does the locker cost at the {}?"),
    "ja": ("{} の大人の入館料はいくらですか？", "{} のロッカーはいくらですか？"),
    "ar": ("كم سعر تذكرة البالغين في {}؟", "كم تكلفة الخزانة في {}؟"),
}
_PRICES = {
    "en": ("Adults pay **{}**.\n\nTickets are sold at the door.", "A locker costs {}."),
    "ja": ("大人の入館料は {} です。\n\nチケットは入口で購入できます。", "ロッカーは {} です。"),
    "ar": ("سعر تذكرة البالغين {} فقط.\n\nتُباع التذاكر عند المدخل.", "تكلفة الخزانة {} فقط."),
}
_UNKNOWN = {"en": "I could not find that.", "ja": "見つかりませんでした。", "ar": "لم أجد ذلك."}
_SITES = ("city-guide", "travel-tips", "reviews", "forum", "maps", "encyclopedia", "deals")
# For each: how often it is right, how often it guesses, and how often the call fails.
_HABITS = {
    "alder-on": (0.93, 0.1, 0.04),
    "alder-off": (0.4, 0.5, 0.03),
    "birch": (0.82, 0.25, 0.06),
    "cedar": (0.78, 0.3, 0.35),
    "dogwood": (0.65, 0.6, 0.1),
}
_ASSISTANTS = [
    app("alder-on", name="Alder", model="alder-2", search=True),
    app("alder-off", name="Alder", model="alder-2"),
    app("birch", name="Birch", model="birch-pro", search=True),
    app("cedar", name="Cedar", model="cedar-1", search=True, effort="low"),
    app("dogwood", name="Dogwood app", model="as the app shows it", search=True, memory=True),
]


def showcase(folder, *, with_facts=True, places=None, repeats=2):
    luck, names = random.Random(7), [f"{place} Museum" for place in _PLACES[:places]]
    answers = []
    for assistant, name in product(_HABITS, names):
        knack = luck.gauss(0, 0.08)
        for language, topic, repeat in product(_QUESTIONS, (0, 1), range(1, repeats + 1)):
            about = {"assistant": assistant, "question": _id(name, topic), "language": language}
            about |= {"repeat": repeat, "collected_at": f"2026-01-0{repeat}T10:00:00Z"}
            answers.append(about | _answer(luck, assistant, knack, name, language, topic))
    return build(
        folder,
        answers,
        name="Fictional assistants on fictional museums",
        assistants=_ASSISTANTS,
        questionsets=[_questionset(language, names, with_facts) for language in _QUESTIONS],
        facts=[fact for name in names for fact in _facts(name)] * with_facts,
        repeats=repeats,
        contact="corrections@study.example",
    )


def _id(name, topic):
    return f"{name.split()[0].lower()}.{('adult', 'locker')[topic]}"


def _site(name):
    return f"{name.split()[0].lower()}.example"


def _facts(name):
    shared = {"subject": name, "kind": "money", "source": f"https://{_site(name)}/tickets"}
    shared |= {"checked": "2026-01-01"}
    yield shared | {"id": _id(name, 0), "label": "adult ticket", "value": "14.50 EUR"}
    yield shared | {"id": _id(name, 1), "label": "locker", "published": False}


def _questionset(language, names, with_facts):
    questions = [
        {"id": _id(name, n), "text": text.format(name), "facts": [_id(name, n)] * with_facts}
        for name in names
        for n, text in enumerate(_QUESTIONS[language])
    ]
    credits = {"written": {"by": "model", "name": "a test"}, "checked": {"by": "nobody"}}
    return {"language": language, **credits, "questions": questions}


def _answer(luck, assistant, knack, name, language, topic):
    skill, guessing, failing = _HABITS[assistant]
    if luck.random() < failing:
        return {"outcome": luck.choice(["failed", "failed", "timed_out", "refused", "truncated"])}
    right = luck.random() < skill + knack - 0.12 * (language == "ar")
    text = _UNKNOWN[language]
    if topic == 0 and (right or luck.random() < 0.7):
        text = _PRICES[language][0].format("€14.50" if right else f"€{luck.randint(8, 13)}.00")
    elif topic == 1 and luck.random() < guessing:
        text = _PRICES[language][1].format("€2")
    elif topic == 1 and language == "en":
        text = "The museum does not publish the price of a locker."
    sites = [f"{site}.example" for n, site in enumerate(_SITES) if luck.random() < 0.8 - n / 10]
    own = [_site(name)] * (luck.random() < (0.8 if right else 0.3))
    cited = own[: luck.random() < 0.8] + [site for site in sites[:3] if luck.random() < 0.4]
    pages = {site: f"https://{site}/tickets" for site in own + sites}
    links, rest = [pages[s] for s in cited], [pages[s] for s in pages if s not in cited]
    if assistant == "dogwood":
        return {"text": text, "cited": links}
    if assistant == "birch":
        return hiding(text, cited, "birch-pro-0115")
    if assistant == "alder-off":
        return searching(text, model="alder-2-0110")
    return searching(text, links, rest, "cedar-1-0108" if assistant == "cedar" else "alder-2-0110")
