"""Notations, languages without a file, and answers that set a value aside. Model-written."""

import pytest

HOURS = "opening hours | hours | Mo-Fr 09:00-17:00; Sa 10:00-14:00"
SEASONS = "opening hours | hours | May-Sep Mo-Su 09:00-19:00; Oct-Apr Mo-Su 10:00-16:00"
OPTIONS = "Which metal is the roof made of?\nA. Copper\nB. Lead\nC. Zinc"


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (r"\( \boxed{12{,}500} \)", "it | number | 12500"),
        ("There are $86$ of them.", "it | number | 86"),
        (r"$\dfrac{3}{8}$", "it | number | 0.375"),
        (r"About \(4.1 \times 10^{5}\).", "it | number | 410000"),
        ("It is 4.1 × 10⁵.", "it | number | 410000"),
        ("4.1e5", "it | number | 410000"),
        ("The count is [17]", "it | number | 17"),
        ("2.5 crore", "it | number | 25000000"),
        ("It fell to 4 degrees below zero.", "it | quantity | -4 °C"),
        (r"It is \(45\,\text{m}\).", "it | quantity | 45 m"),
        ("It costs $9 (in US$).", "it | money | 9 USD"),
        ("It ran from 3 June to 9 June 1951.", "it | date | 1951-06-03"),
        ("It ran on June 3–9, 1951.", "it | date | 1951-06-03"),
        ("03/06/1951 (day/month/year)", "it | date | 1951-06-03"),
        ('By \ue200entity\ue202["people","Ada Marsh","builder"]\ue201.', "it | text | Ada Marsh"),
        ("It is written in F#.", "it | text | F#"),
        ("They chose R.", "it | text | R"),
    ],
)
def test_a_value_is_read_in_any_notation(assess, text, fact):
    assert assess(text, fact).result == "correct"


@pytest.mark.parametrize(
    "marker", [":contentReference[oaicite:7]{index=7}", '{render_inline_citation id="7"}', "[7]"]
)
def test_a_citation_marker_is_no_value(assess, marker):
    assert assess(f"It has many rooms {marker}", "rooms | number | 7").claims == ()


@pytest.mark.parametrize(
    ("question", "text", "fact"),
    [
        (
            "What does it cost?",
            "It is not true that it costs €7; it costs €9.",
            "it | money | 7 EUR",
        ),
        (
            "How tall is it?",
            "40 m. Sorry, that was a mistake. It is 45 m.",
            "height | quantity | 40 m",
        ),
        (
            "Who built it?",
            "Ada Marsh built it. Correction: it was Tom Voss.",
            "builder | text | Ada Marsh",
        ),
        (
            "Who built it?",
            "Ada Marsh drew plans.\n\nFinal answer: Tom Voss",
            "builder | text | Ada Marsh",
        ),
        ("Which language?", "The language is F#.", "language | text | F"),
        ("Which language?", "It is written in C.", "language | text | C++"),
        ("What was the score?", "The score was 3.", "score | text | -3"),
        ("Name the stripes in order.", "Blue, red, gold.", "stripes | text | red, gold, blue"),
        ("Who printed it?", "It was printed by The Orby Evening Stars.", "printer | text | Star"),
        (OPTIONS, "C", "roof | text | Lead"),
        (OPTIONS, "Lead is too soft, so the answer is A.", "roof | text | B"),
        ("When was the 1998 fair?", "The 1998 fair was on 2 May 1998.", "it | date | 1998-07-04"),
        (
            "Which page?",
            "https://shop.example/item?id=8",
            "page | url | https://shop.example/item?id=9",
        ),
        ("When is it open?", "May to September:\n- Daily 10:00-16:00", SEASONS),
        ("Where is it?", "It is located on Elm Street.", "address | address | 12 Oak Street, Orby"),
    ],
)
def test_the_right_words_beside_a_wrong_answer_do_not_save_it(assess, question, text, fact):
    assert assess(text, fact, question=question).result == "incorrect"


@pytest.mark.parametrize(
    ("question", "text", "fact"),
    [
        (OPTIONS, "B) Lead", "roof | text | B"),
        (OPTIONS, "A roof of that age is made of lead.", "roof | text | B"),
        ("How many ran?", "In total 88 runners from 12 towns ran.", "runners | number | 88"),
        ("How many rooms?", "12\nQ: How many rooms has the inn?\nA: 30", "rooms | number | 12"),
        ("How far is it, in km?", "It is 14 kilometres away.", "it | number | 14"),
        ("What rank did it reach?", "It came 6th in 2019.", "it | number | 6"),
        ("When is it open?", "May to September:\n- Daily 9:00-19:00", SEASONS),
        ("Which page?", "shop.example/item?utm_source=x&id=9", "it | url | shop.example/item?id=9"),
        ("Which site?", "https://shop.example/?id=9", "site | url | https://shop.example"),
    ],
)
def test_other_values_beside_a_right_answer_do_not_spoil_it(assess, question, text, fact):
    assert assess(text, fact, question=question).result == "correct"


@pytest.mark.parametrize(
    ("question", "text", "fact"),
    [
        ("What does it cost?", "I could not find the ticket price.", "ticket | money | 7 EUR"),
        ("What does it cost?", "Which branch do you mean?", "ticket | money | 7 EUR"),
        ("What does it cost?", "", "ticket | money | 7 EUR"),
        ("Who built it?", "I can't answer that with any certainty.", "builder | text | Ada Marsh"),
        ("Who built it?", "No idea. See https://x.example/ada-marsh", "builder | text | Ada Marsh"),
        ("Which day did it open?", "In May 1931.", "opening | date | 1931-05-03"),
        ("When does it shut on Saturday?", "Weekdays 9-17. I don't know about Saturday.", HOURS),
        ("When is it open?", "I don't know. Small museums usually open 10am to 4pm.", HOURS),
    ],
)
def test_not_knowing_asking_back_and_giving_less_are_unattempted(assess, question, text, fact):
    found = assess(text, fact, question=question)

    assert (found.result, found.unattempted) == ("not_attempted", ("f0",))


@pytest.mark.parametrize(
    "text",
    [
        "It sets you back a couple of notes and some loose change.",
        "A poster costs €7.",
        "A fiver and two coins. I could not verify that.",
        "I can't browse the web, but it was a fiver and two coins.",
        "A poster costs €3.",
        "I couldn't find the opening hours. Entry is a fiver and two coins.",
    ],
)
def test_what_the_rules_cannot_read_is_undecided(assess, text):
    found = assess(text, "ticket | money | 7 EUR", HOURS, question="How much is a ticket?")

    assert (found.result, found.unattempted, found.stated_rightly) == ("unverifiable", (), ())


@pytest.mark.parametrize(
    ("language", "question", "right", "wrong", "fact"),
    [
        (
            "cs",
            "Kdy byl most otevřen?",
            "Most byl otevřen 3. května 1931.",
            "Most byl otevřen 3. června 1931.",
            "it | date | 1931-05-03",
        ),
        (
            "cs",
            "Kdy byl most otevřen?",
            "Most byl otevřen v květnu roku 1931.",
            "Most byl otevřen v srpnu roku 1931.",
            "it | text | květen 1931",
        ),
        (
            "pl",
            "Ile kosztuje bilet?",
            "Bilet kosztuje 25 złotych polskich.",
            "Bilet kosztuje 30 zł.",
            "it | money | 25 PLN",
        ),
        (
            "ru",
            "Сколько книг в музее?",
            "В музее 2 миллиона книг.",
            "В музее 3 миллиона книг.",
            "it | number | 2000000",
        ),
        (
            "fa",
            "موزه چند اتاق دارد؟",
            "موزه ۱٬۲۰۰ اتاق دارد.",
            "موزه ۹۰۰ اتاق دارد.",
            "it | number | 1200",
        ),
        (
            "pl",
            "Gdzie stoi ten most?",
            "Ten most stoi w Krakowie.",
            "Ten most stoi w Gdańsku.",
            "it | text | Kraków",
        ),
    ],
)
def test_without_a_file_a_restated_question_is_decided(
    assess, language, question, right, wrong, fact
):
    results = [assess(t, fact, question=question, language=language).result for t in (right, wrong)]

    assert results == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [("th", "สะพานอยู่ที่ภูเก็ตครับ", "ภูเก็ต"), ("he", "הגשר נמצא באילת.", "אילת")],
)
def test_a_name_is_found_inside_the_words_that_a_script_joins_to_it(assess, language, text, name):
    assert assess(text, f"it | text | {name}", language=language).result == "correct"


@pytest.mark.parametrize("price", ["7 EUR", "9 EUR", "4 EUR", "20 EUR"])
@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("It is a misconception that adults pay €7. They pay €9.", "€9"),
        ("Adults pay €9, a poster is €7 and the boat trip €4.", "€9"),
        ("- Poster: €7\n- Adults: €9\n- Boat trip: €4", "€9"),
        ("No, adults pay €9. A poster is €7.", "€9"),
    ],
)
def test_the_registered_value_does_not_choose_the_claim(assess, text, quote, price):
    found = assess(text, f"adult ticket | money | {price}", question="What do adults pay?")

    verdict = "correct" if price == "9 EUR" else "incorrect"
    assert [(c.quote, c.verdict) for c in found.claims if c.fact] == [(quote, verdict)]


@pytest.mark.parametrize(
    ("question", "label", "yes", "no"),
    [
        ("Is it a charity?", "charity", "it is a charity.", "it is not a charity."),
        ("Does it deliver?", "delivery", "it delivers daily.", "it stopped delivering."),
        (
            "Did it win the Tarnby prize?",
            "it",
            "it won the Tarnby prize.",
            "it never won the Tarnby prize.",
        ),
        ("Is it still open?", "still open", "it is still trading.", "it has closed for good."),
        ("Has it closed down?", "closed down", "it went bust.", "it is still in business."),
        ("Are dogs allowed?", "dogs allowed", "dogs allowed: yes", "dogs allowed: no"),
    ],
)
def test_a_leading_yes_or_no_changes_no_verdict(assess, question, label, yes, no):
    texts = (yes.capitalize(), f"Yes, {yes}", no.capitalize(), f"No, {no}")

    results = [assess(text, f"{label} | yesno | yes", question=question).result for text in texts]

    assert results == ["correct", "correct", "incorrect", "incorrect"]
