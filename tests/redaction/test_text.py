from decimal import Decimal

import pytest

from answerprobe.errors import InputError
from answerprobe.shopping.audit.redaction import PrivateMatter, box_from

STRINGS = ["Zoë Quill", "zq@example.com", "555 010 0199", "4242", "Ann", "Austin", "山田"]
AMOUNTS = [Decimal("83.90"), Decimal("1234.56"), Decimal("25.00"), Decimal("0.00")]
SECRETS = PrivateMatter(STRINGS, AMOUNTS)


@pytest.mark.parametrize(
    "written",
    [
        *("ZOË QUILL", "zoe  quill", "Zoe\u0308\u00a0Quill", "Zoë\r\n> Quill", "Zoë Qu-\nill"),
        *("Z o ë Q u i l l", "zoe_quill", "Zo\u200bë Quill", "Ｚｏｅ Ｑｕｉｌｌ", "Zo&euml; Quill"),
        *("Zo\\u00eb\\nQuill", "zq%40example.com", "ZQ@EXAMPLE.COM", "555) 010-0199", "5550100199"),
        *("42 42", "ANN", "Aus-\ntin", "山田", "٤٢٤٢"),
        *("83.90", "83,90", "83.9", "83.\n90", "83 . 90", "$83⁹⁰", "$83 90", "83€90", "83.900"),
        *("1,234.56", "1.234,56", "1 234,56", "1'234.56", "1234.56", "25.00", "25,-", "$25"),
    ],
)
def test_a_secret_goes_however_it_is_written(written):
    assert SECRETS.masked(f"to ({written}), paid") == "to ([removed]), paid"


@pytest.mark.parametrize(
    "text",
    ["planning an exhausting day", "142424", "183.90 83.91 83.95", "25 socks, $25.50, $250, 0.00"],
)
def test_what_only_resembles_a_secret_stays(text):
    assert SECRETS.masked(text) == text


@pytest.mark.parametrize(
    ("secret", "text", "left"),
    [
        (Decimal(45), "45 zł, 45 Kč, PLN 45, Rs 45, 45:-, all 45", "_ zł, _ Kč, _, _, _:-, all 45"),
        (Decimal(3980), "合計3,980, 3980 or 13980, 3980.5", "合計_, _ or 13980, 3980.5"),
        (Decimal("123456.50"), "₹1,23,456.50 or 123,456.50", "₹_ or _"),
        ("Łucja Søby", "LUCJA SOBY", "_"),
        ("+48 601 234 567", "601-234-567, 48601234567, 601 234 568", "_, _, 601 234 568"),
        ("020 7946 0958", "+44 20 7946 0958", "+44 _"),
    ],
)
def test_a_secret_goes_as_other_countries_write_it(secret, text, left):
    sought = PrivateMatter([secret]) if isinstance(secret, str) else PrivateMatter((), [secret])

    assert sought.masked(text).replace("[removed]", "_") == left


def test_a_secret_goes_from_inside_other_text():
    text = "Visa4242, zoequill88, 様山田様, 25 USD, USD83.90, 5%83.90"

    assert SECRETS.masked(text).replace("[removed]", "_") == "Visa_, _88, 様_様, _ USD, USD_, 5%_"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_note_is_copied_as_utf_8_without_its_secrets(copy_of, encoding):
    copy = copy_of("Für Zoë\r\nQuill: 83,90 €".encode(encoding), strings=STRINGS, amounts=AMOUNTS)

    assert (copy.path.read_text("utf-8"), copy.found) == ("Für [removed]: [removed] €", 2)


@pytest.mark.parametrize(
    ("content", "boxes", "message"),
    [
        (b"a note", ["0,0,5,5"], "takes no boxes"),
        (b"Content-Transfer-Encoding: base64\n\nWm/DqyBRdWlsbA==", [], "no search finds"),
        (b"<html><body>Zo<b>e</b></body></html>", [], "no search finds"),
        (b"PK\x03\x04\0\0\x08\0", [], "not a text file"),
        (b"a" * 2_000_001, [], "limit of 2 MB"),
    ],
    ids=range(5),
)
def test_what_cannot_be_searched_gets_no_copy(copy_of, content, boxes, message):
    with pytest.raises(InputError, match=message):
        copy_of(content, *boxes)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" 1, 2, 30, 40 ", "1,2,30,40"),
        ("1 2 30 40, Page 2", "1,2,30,40 page 2"),
        ("1.5,2,30,40 from 1:05 to 70.5s", "1,2,31,40 from 65 to 70.5"),
    ],
)
def test_a_box_is_read_as_people_type_it(typed, meant):
    assert str(box_from(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["1,2,3", "-1,2,3,4", "1,2,0,4", "1,2,3,4 page 0", "1,2,3,4 from 5 to 2"]
)
def test_a_box_that_covers_nothing_is_refused(typed):
    with pytest.raises(InputError, match=typed):
        box_from(typed)
