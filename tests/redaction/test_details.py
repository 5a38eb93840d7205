"""All people, places and numbers here are fictional."""

import pytest

from answerprobe.shopping.audit.redaction import PersonalDetails

LISTED = [
    *("Orla Quillfeather", "27 Thistledown Boulevard, Apt 4B", "Nowhereton 00917"),
    *("Jürgen Möller", "Erfundenstraße 5", "12 North Street", "Li Wei", "Ольга Иванова"),
    *("山田太郎", "Ada Green", "oq.shopper+alpha@example.com"),
]
PLAN = ["Buy dark green socks, model ZX-90210, for $40 or less.", "alpha"]


def masked(text, **more):
    details = PersonalDetails(LISTED, names=LISTED, plan=PLAN, **more)
    left = details.masked(text)
    assert details.first_in(left) is None
    return left.replace("[removed]", "_")


@pytest.mark.parametrize(
    "written",
    [
        *(
            "Orla",
            "orla",
            "QUILLFEATHER, ORLA",
            "O. Quillfeather",
            "Orla Q",
            "O.Q",
            "Quillfeathers",
        ),
        *(
            "27 Thistledown Blvd",
            "27 THISTLEDOWN BV",
            "Thistled",
            "Apt. #4B",
            "Nwhrtn",
            "00917-0042",
        ),
        *("Moeller", "J. Moller", "Erfundenstr. 5", "12 N St", "Li", "Ивановой", "山田", "Green"),
    ],
)
def test_a_part_or_an_abbreviation_of_a_listed_string_goes(written):
    assert masked(f"for ({written}) today") == "for (_) today"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("$8.99 + $0.60 = US$9.59, tax $0.00", "$_ + $_ = US$_, tax $_"),
        ("12,99 € inkl. 19% MwSt; EUR 1.234,56; 1 299 kr", "_ € inkl. _% MwSt; EUR _; _ kr"),
        ("£5, 99p, ¥3,980, 3980円, Rs. 1,23,456, 7 dollars", "£_, _p, ¥_, _円, Rs. _, _ dollars"),
        (
            "Sales tax (8.875%) 0.6, Subtotal: 15, then 16.42",
            "Sales tax (_%) 0.6, Subtotal: _, then _",
        ),
        ("000-1234567-7654321, W123456789, AB12-CD34-EF56", "_, _, _"),
        ("#1001; order no. A7-K2; Order ID: QXTZRB", "#_; order no. _; Order ID: _"),
        ("9400 1000 0000 0000; (555) 010-0199; ending in 4242", "_; _; ending in _"),
        ("Nowhereton, ZZ 00917, or to 00918", "_, _ _, or to _"),
        ("mail someone@example.org", "mail _"),
    ],
)
def test_unlisted_amounts_and_numbers_go_by_their_shape(text, left):
    assert masked(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "dark green socks ZX-90210 from Fictional Alpha for $40, or 40.00 USD",
        "76% cotton, 20000 mAh, 100-240V, 60W/3A, 6.56 ft, size 9-12, 12 Count (Pack of 1)",
        "On 2026-12-25 at 14:30, or 12/25/2026, version 0.10.0 made a total of 3 items",
        "The street to the north has 12 nuts and a li-ion cell",
    ],
)
def test_what_the_plan_states_and_what_proves_a_purchase_stays(text):
    assert masked(text) == text


def test_an_allowed_text_stays_and_no_other():
    assert masked("Model 77123 at $5 or $6", allowed=["77123", "$5"]) == "Model 77123 at $5 or $_"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Ring #4B, or Unit 4B", "Ring #_, or Unit _"),
        ("Visa (4417), Amex (...1008), Debit 4417", "Visa (_), Amex (..._), Debit _"),
        ("Card last four digits: 4417. Last 4: 4417", "Card last four digits: _. Last 4: _"),
        ("thirteen dollars and forty-seven cents", "_ dollars and _ cents"),
        ("with 7 percent tax, for two pounds of tea", "with _ percent tax, for two pounds of tea"),
    ],
)
def test_a_detail_goes_in_its_everyday_spellings(text, left):
    assert masked(text) == left
