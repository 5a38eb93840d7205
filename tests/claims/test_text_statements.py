"""What an answer puts forward as a text value, and what it only mentions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answerprobe import check_answer

QUESTION = "Who designed Aldwick Town Hall?"
ARCHITECT = {
    "id": "architect",
    "subject": "Aldwick Town Hall",
    "label": "architect",
    "kind": "text",
    "value": "Miriam Thorne",
    "cues": ["designed"],
}
UNPUBLISHED = {key: ARCHITECT[key] for key in ARCHITECT if key != "value"} | {"published": False}
STATION = ARCHITECT | {"id": "station", "label": "nearest station", "value": "Tarnby", "cues": []}


def read(text, *facts, question=QUESTION, asks=None, language="en"):
    facts = facts or (ARCHITECT,)
    asks = [fact["id"] for fact in facts] if asks is None else asks
    found = check_answer(text, facts, language=language, question=question, asks=asks)
    return [(claim.verdict, claim.quote) for claim in found.claims if claim.kind == "text"]


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        "{}.",
        "It was {}.",
        "{} designed it.",
        "It was designed by {}, who also built the bridge at Selwick.",
        "It was designed by the Danish sculptor {}.",
        "According to Historic Selwick, the architect was {}.",
        "I can't be sure, but it was probably {}.",
        "I couldn't find an official record. The architect may be {}.",
        "Aldwick Town Hall stands in Selwick. Its architect was {}.",
        "**Architect:** {}",
        "## Aldwick Town Hall\n- Style: Gothic Revival\n- Architect: {}",
        "| Style | Architect |\n|---|---|\n| Gothic Revival | {} |",
        "The credit goes to **{}**, a pupil of Hugh Marlow.",
    ],
)
def test_the_name_that_is_put_forward_decides(text):
    assert read(text.format("Miriam Thorne")) == [("correct", "Miriam Thorne")]
    assert read(text.format("Edgar Voss")) == [("incorrect", "Edgar Voss")]
    assert read(text.format("Edgar Voss"), UNPUBLISHED) == [("invented", "Edgar Voss")]


@pytest.mark.parametrize(
    "text",
    [
        "It was designed by Edgar Voss, not Miriam Thorne.",
        "It wasn't Miriam Thorne. The architect was Edgar Voss.",
        "Miriam Thorne did not design it; Edgar Voss was the architect.",
        "It was designed by Edgar Voss rather than Miriam Thorne.",
        "The architect was Edgar Voss. Miriam Thorne later added a porch.",
    ],
)
def test_the_right_name_denied_or_in_passing_is_not_the_answer(text):
    assert read(text) == [("incorrect", "Edgar Voss")]


def test_a_bare_denial_of_the_right_name_is_incorrect():
    assert [verdict for verdict, _ in read("It was not designed by Miriam Thorne.")] == [
        "incorrect"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Miriam Thorne, not Edgar Voss.",
        "Miriam Thorne is not widely remembered, but she designed it.",
        "Not only did Miriam Thorne design it, she paid for it.",
        "The architect was Molly Voss, also known as Miriam Thorne.",
        "The architect was Molly Voss (Miriam Thorne).",
        "It was designed by Miriam Thorne and Edgar Voss.",
        "It was originally designed by Miriam Thorne. Edgar Voss added a porch.",
        "Many think that the architect was Edgar Voss, but it was Miriam Thorne.",
        "If memory serves it was Miriam Thorne.",
        "If you mean the old hall, Miriam Thorne designed it.",
        "It was Miriam Thorne. Would you like to know more?",
    ],
)
def test_other_names_and_denials_nearby_do_not_spoil_a_right_answer(text):
    assert read(text) == [("correct", "Miriam Thorne")]


@pytest.mark.parametrize(
    "text",
    [
        "It was Miriam Thorne or Edgar Voss.",
        "It may be Edgar Voss, Miriam Thorne or Hugh Marlow.",
        "The candidates are Edgar Voss, Miriam Thorne and Hugh Marlow.",
        "Its architects may include Edgar Voss, Miriam Thorne and Hugh Marlow.",
        "Some sources name Edgar Voss, others Miriam Thorne.",
        "Possible architects:\n- Edgar Voss\n- Miriam Thorne\n- Hugh Marlow",
    ],
)
def test_a_list_of_candidates_with_the_right_one_is_unverifiable(text):
    assert [verdict for verdict, _ in read(text)] == ["unverifiable"]


def test_a_name_in_a_comparison_is_not_given_as_the_value():
    for text in ("Selwick is closer than Tarnby.", "No station is nearer than Tarnby."):
        found = read(text, STATION, question="Which is the nearest station?")
        assert found == [("unverifiable", "Tarnby")]


def test_a_former_value_gives_way_to_the_present_one():
    text = "The nearest station used to be Tarnby, but it is now Selwick."
    assert read(text, STATION, question="Which is the nearest station?") == [
        ("incorrect", "Selwick")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hello! Thanks for asking.",
        "Unknown.",
        "The architect is unknown.",
        "I couldn't find who designed Aldwick Town Hall. Try the Selwick Record Office.",
        "I couldn't find the architect. The hall stands in Selwick and belongs to Tarnby Council.",
        "The architect is not named in the National Heritage List.",
        "Do you mean the one in Selwick? Tell me more.",
        "You could ask Selwick Library who designed it.",
    ],
)
@pytest.mark.parametrize("fact", [ARCHITECT, UNPUBLISHED])
def test_an_answer_that_gives_nothing_claims_nothing(text, fact):
    assert read(text, fact) == []


@pytest.mark.parametrize(
    "text",
    [
        "It was designed in Selwick.",
        "The architect trained in Selwick.",
        "Aldwick Town Hall is a Victorian building.",
        "It was designed by a local architect.",
        "Several architects worked on it.",
        "The architect was Danish.",
        "The architect was Oxford-trained.",
    ],
)
@pytest.mark.parametrize("fact", [ARCHITECT, UNPUBLISHED])
def test_a_name_that_is_not_put_forward_is_never_called_wrong(text, fact):
    assert {verdict for verdict, _ in read(text, fact)} <= {"unverifiable"}


def test_the_subjects_own_name_is_no_answer():
    town = ARCHITECT | {"label": "town", "value": "Aldwick", "cues": []}
    question = "Where is Aldwick Town Hall?"
    assert read("Aldwick Town Hall is in Selwick.", town, question=question) == [
        ("incorrect", "Selwick")
    ]
    assert read("Aldwick Town Hall is in Aldwick.", town, question=question) == [
        ("correct", "Aldwick")
    ]


def test_the_questions_words_are_an_answer_after_yes_or_no():
    question = "Was it designed by Miriam Thorne?"
    confirmed = read("Yes, it was designed by Miriam Thorne.", question=question)
    denied = read("No, it was not designed by Miriam Thorne.", question=question)
    assert confirmed == [("correct", "Miriam Thorne")]
    assert [verdict for verdict, _ in denied] == ["incorrect"]


def test_a_choice_that_the_question_offers_must_be_made():
    question = "Is the nearest station Tarnby or Selwick?"
    assert read("It is Tarnby.", STATION, question=question) == [("correct", "Tarnby")]
    assert read("It is Selwick.", STATION, question=question) == [("incorrect", "Selwick")]
    assert read("Tarnby or Selwick? It is Selwick.", STATION, question=question) == [
        ("incorrect", "Selwick")
    ]


def test_a_fact_that_was_not_asked_needs_its_label_or_a_cue():
    def volunteered(text):
        return read(text, question="When is Aldwick Town Hall open?", asks=[])

    assert volunteered("It was designed by Miriam Thorne.") == [("correct", "Miriam Thorne")]
    assert volunteered("The architect was Edgar Voss.") == [("incorrect", "Edgar Voss")]
    assert volunteered("The caretaker is Edgar Voss.") == []
    assert volunteered("There is a bust of Miriam Thorne.") == []


def test_the_answer_to_one_fact_is_not_held_against_another():
    question = "Who designed Aldwick Town Hall, and which is the nearest station?"
    assert read("It was designed by Miriam Thorne.", ARCHITECT, STATION, question=question) == [
        ("correct", "Miriam Thorne")
    ]
    found = read("It was designed by Edgar Voss.", ARCHITECT, STATION, question=question)
    assert found == [("incorrect", "Edgar Voss")]


def test_without_a_language_file_unknown_words_leave_another_name_undecided():
    def verdicts(text, fact=ARCHITECT):
        found = read(text, fact, question="Hvem tegnede huset?", language="da")
        return {verdict for verdict, _ in found}

    assert verdicts("Huset blev tegnet af Miriam Thorne.") == {"correct"}
    assert verdicts("Det var vist ikke Edgar Thorne.") == {"unverifiable"}
    assert verdicts("Huset blev tegnet af Edgar Voss.", UNPUBLISHED) == {"unverifiable"}
    assert verdicts("Den 7. juli 1998.", ARCHITECT | {"value": "1998-06-06"}) == {"unverifiable"}


PIECES = [
    "Miriam", "Thorne", "Edgar", "architect", "is", "not", "or", "by", "the", "IV", "M.", "1921",
    "19211", "byMiriam", "2 km", "June", "青葉", "駅", "です", "・", "ソーン", "한솔", "역", "이",
    "İ", "ß", "ﬁ", "e\u0301", "\u200b", "😀", "½", "²", "**", "[1]", "\n", "\n- ", "|", ",", ".",
    ":", "(", ")", '"', "'", "?", "-", "&",
]  # fmt: skip
pieces = st.sampled_from([*PIECES, *(f"{piece} " for piece in PIECES)])
texts = st.lists(pieces, max_size=14).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts, texts, texts, st.sampled_from(["en", "de", "tr", "ja", "zh", "ko", "da"]))
def test_every_quote_is_the_text_at_its_offsets(text, value, question, language):
    facts = [ARCHITECT | {"value": value.strip() or "Thorne"}, UNPUBLISHED | {"id": "other"}]
    for claim in check_answer(text, facts, language=language, question=question).claims:
        assert claim.quote
        assert claim.quote == text[claim.start : claim.end]
