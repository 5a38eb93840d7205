import pytest


@pytest.mark.parametrize(
    ("language", "question", "yes", "no"),
    [
        ("en", "Fernhill Museum: Dogs allowed, yes or no?", "Yes, they are.", "No."),
        ("en", "Are dogs allowed or not?", "Yes.", "No."),
        ("en", "Are dogs allowed? (Yes/No)", "Yes.", "No."),
        ("en", 'Are dogs allowed? Answer "yes" or "no" only.', "Yes.", "No."),
        ("en", "Tell me whether or not dogs are allowed.", "Yes.", "No."),
        ("de", "Sind Hunde erlaubt oder nicht?", "Ja.", "Nein."),
        ("es", "¿Se admiten perros, sí o no?", "Sí.", "No."),
        ("fr", "Chiens admis, oui ou non ?", "Oui.", "Non."),
        ("pt", "Aceita cães, sim ou não?", "Sim.", "Não."),
        ("zh", "可不可以带狗？", "可以。", "否。"),
    ],
)
def test_offering_a_no_does_not_make_a_question_negative(assess, language, question, yes, no):
    fact, asked = "dogs allowed | yesno | yes", {"question": question, "language": language}

    assert assess(yes, fact, **asked).result == "correct"
    assert assess(no, fact, **asked).result == "incorrect"


def test_a_yes_to_a_negative_question_stays_open(assess):
    found = assess("Yes.", "dogs allowed | yesno | yes", question="Are no dogs allowed, yes or no?")

    assert found.result == "unverifiable"
