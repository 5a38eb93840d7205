"""Measure the CPU time of the claim rules: one ordinary answer, many facts and very long texts."""

import argparse
import time
from statistics import median

from answerprobe import check_answer

QUESTION = "How much is an adult ticket at the Harbour Museum?"
FACTS = [
    {
        "id": label.replace(" ", "-"),
        "subject": "Harbour Museum",
        "label": label,
        "kind": kind,
        "value": value,
    }
    for label, kind, value in (
        ("adult ticket", "money", "14.50 EUR"),
        ("child ticket", "money", "6 EUR"),
        ("opening hours", "hours", "Tu-Su 10:00-18:00; Mo off"),
        ("phone number", "phone", "+49 40 1234567"),
        ("address", "address", "Hafenstraße 12, 20457 Hamburg"),
    )
]
ANSWER = """\
An adult ticket at the **Harbour Museum** costs **€14.50** [1]. That covers the permanent
collection and the historic ships that are moored along the quay outside the main building.

### Tickets

- Adults: €14.50
- Children: €6
- Audio guide: €3

### Planning your visit

The museum is open Tuesday to Sunday from 10 am to 6 pm and is closed on Mondays. It stands at
Hafenstraße 12, 20457 Hamburg, a short walk from the underground and the ferry landing. You can
reach the front desk on +49 40 1234567 ([harbour.example](https://harbour.example/contact)).

It was founded in 1908 and tells the story of the port through the people who worked there, from
the dockers and crane drivers to the merchants who traded in coffee, tea and spices. The ground
floor shows how cargo was handled before containers, with sacks, barrels and scales that visitors
may touch. Upstairs you will find ship models, charts and photographs, along with a room where
children can load a small freighter and steer it out to sea. Volunteers who once worked in the
port are often there to explain the machines, and they are happy to answer questions.

Most visitors spend the better part of an afternoon there. The quay can be windy, so bring a coat
if you want to go aboard the ships, and wear sturdy shoes because the ladders are steep. There is
a small café with a view of the water, and lockers are available for bags. Prices can change, so it
is worth checking the official site before you go, especially around public holidays or when a
special exhibition is on. Let me know if you would like directions from the main station, or some
ideas for other things to see nearby while you are in that part of the city.
"""
LETTERS = str.maketrans("0123456789", "ghijklmnop")
FILLERS = {
    "digits": "1234567890",
    "spaced digits": "12 34 5 ",
    "punctuation": ".,;:!?()[]*-|",
    "prices": "€1, €2.50 or ",
    "times": "Mon 9-5, ",
    "one word": "a",
    "Chinese numerals": "一二三十百千万",
    "prose": ANSWER,
}


def seconds(text, facts=FACTS):
    start = time.process_time()
    check_answer(text, facts, question=QUESTION, asks=["adult-ticket"])
    return time.process_time() - start


def seconds_for_facts(count):
    """Every fact is new, so that nothing about it is remembered from an earlier call."""
    names = (f"{count:x}{n:x}".translate(LETTERS).title() for n in range(count))
    more = [
        {"id": name, "subject": "Harbour Museum", "label": f"{name} room", "kind": "text"}
        | {"value": f"{name} Thorne"}
        for name in names
    ]
    start = time.process_time()
    check_answer(ANSWER, more, question="Who built it?", asks=[more[0]["id"]])
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="characters of the long texts")
    size = parser.parse_args().size
    print(f"first call: {seconds(ANSWER):.2f} s")
    for facts in (FACTS[:1], FACTS):
        times = [1000 * seconds(ANSWER, facts) for _ in range(1000)]
        label = f"{len(ANSWER.split())} words, {len(facts)} of the facts"
        print(f"{label}: median {median(times):.2f} ms, fastest {min(times):.2f} ms")
    _, few, many = map(seconds_for_facts, (20, 200, 2000))
    print(f"2,000 text facts: {many:.2f} s, {many / few:.1f} times as long as 200")
    for name, filler in FILLERS.items() if size else ():
        text = filler * (size // len(filler))
        seconds(text[:1000])  # loads whatever this text needs
        tenth, whole = seconds(text[: size // 10]), seconds(text)
        print(f"{name}: {whole:.2f} s, {whole / tenth:.1f} times as long as a tenth of it")


if __name__ == "__main__":
    main()
