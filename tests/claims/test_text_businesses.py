"""Short facts about a business, in the ways that assistants word them."""

import pytest

from answerprobe import check_answer

CHEF = ("head chef", "Ines Carvalho", "Who is the head chef at The Larch Room?")
STATION = ("nearest station", "Selwick", "What is the nearest station to The Larch Room?")
DRESS = ("dress code", "Smart Casual", "What is the dress code at The Larch Room?")
NO_DRESS = ("dress code", "no dress code", DRESS[2])
SEATING = ("seating", "indoors", "Is the seating at The Larch Room indoors or outdoors?")


def result(asked, text):
    label, value, question = asked
    fact = {"id": "f", "subject": "The Larch Room", "label": label, "kind": "text", "value": value}
    return check_answer(text, [fact], question=question, asks=["f"]).result


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        (CHEF, "As of my last update, the head chef was **Inês Carvalho**. Staff do change."),
        (CHEF, "### Head chef\n\n**Ines Carvalho** took over from Tom Reddick in 2022."),
        (CHEF, "- **Owner:** Tom Reddick\n- **Head chef:** Ines Carvalho"),
        (CHEF, "Tom Reddick was the head chef until 2021. Ines Carvalho runs the kitchen."),
        (CHEF, "The head chef is Carvalho."),
        (STATION, "The nearest station is **Selwick** (Northern line). Tarnby is also close."),
        (DRESS, "It has a **smart-casual** dress code.\n\n- No sportswear\n- Jackets optional"),
        (DRESS, "There's no strict dress code, but most guests go for smart casual."),
        (NO_DRESS, "The Larch Room doesn't have a dress code."),
        (SEATING, "The seating at The Larch Room is indoors."),
    ],
)
def test_the_value_is_found_among_markdown_and_caveats(asked, text):
    assert result(asked, text) == "correct"


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        (CHEF, "**Tom Reddick** took over from Ines Carvalho in 2022."),
        (CHEF, "- **Head chef:** Tom Reddick\n- **Sous chef:** Ines Carvalho"),
        (CHEF, "The head chef was Ines Carvalho until 2021."),
        (STATION, "The nearest station is **Tarnby** on the Selwick line."),
        (STATION, "The nearest station is Selwick Junction."),
        (DRESS, "**Dress code:** Casual"),
        (NO_DRESS, "I couldn't find the dress code."),
    ],
)
def test_the_value_in_another_role_or_in_part_is_not_correct(asked, text):
    assert result(asked, text) in ("incorrect", "unverifiable", "not_attempted")
