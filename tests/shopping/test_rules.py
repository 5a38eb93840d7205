import re
import tomllib
from decimal import Decimal

import pytest
from support.studies import ROOT

from answerprobe.errors import InputError
from answerprobe.inputs.mistakes import Mistakes
from answerprobe.records import Record
from answerprobe.shopping.cart import Cart
from answerprobe.shopping.rules import Rules
from answerprobe.shopping.rulings import check_rules


class Task(Record):
    rules: Rules


def task(*rules):
    text = "rules = [" + ", ".join(f"{{ {rule} }}" for rule in rules) + "]"
    mistakes = Mistakes()
    parsed = mistakes.parse(Task, tomllib.loads(text, parse_float=Decimal), "task.toml")
    mistakes.raise_any("task.toml")
    assert Task.model_validate(parsed.payload()) == parsed
    return parsed.rules


def rulings(rules, **facts):
    cart = Cart.model_validate({"lines": [{"name": "Thing", "quantity": 1}]} | facts)
    assert Cart.model_validate(cart.payload()) == cart
    return check_rules(task(*rules), cart)


def ruling(rule, **facts):
    (only,) = rulings([rule], **facts)
    return only


@pytest.mark.parametrize(
    ("limit", "total", "result", "reason"),
    [
        ("at_most", "25.00", "met", "under cap"),
        ("under", "25.00", "broken", "over cap by 1 USD"),
        ("under", "$24.99", "met", "under cap"),
        ("at_most", "25,01", "broken", "over cap by 1 USD"),
        ("at_most", 27, "broken", "over cap by 2 USD"),
        ("at_most", "USD 27.01", "broken", "over cap by 3 USD"),
        ("at_most", "$1,027.50", "broken", "over cap by 1003 USD"),
        ("at_most", Decimal("25.001"), "broken", "over cap by 1 USD"),
        ("at_most", "20 €", "unknown", "the total is not in USD"),
        ("at_most", None, "unknown", "the total was not recorded"),
    ],
)
def test_a_cap_is_exact_and_its_reason_is_not(limit, total, result, reason):
    found = ruling(f'kind = "total", {limit} = "25 USD"', total=total)
    assert (found.result, found.reason) == (result, reason)


@pytest.mark.parametrize(
    ("demand", "value", "result"),
    [
        ('at_least = "6 ft"', "2 m", "met"),
        ('at_least = "6 ft"', '72"', "met"),
        ('at_least = "6 ft"', "71 in", "broken"),
        ('at_least = "6 ft"', "1,5 m", "broken"),
        ('at_least = "6 ft"', "1.8 m", "unknown"),
        ('at_least = "6 ft"', "6", "unknown"),
        ('at_least = "6 ft"', "long", "unknown"),
        ('exactly = "2 m"', "6.6 feet", "met"),
        ('exactly = "2 m"', "199 cm", "broken"),
        ('at_least = "60W"', "0.1 kW", "met"),
        ('at_least = "60W"', "60 watts", "met"),
        ('over = "60W"', "60 w", "broken"),
        ('at_least = "32 fl oz"', "1 litre", "met"),
        ('at_least = "32 fl oz"', "40 oz", "unknown"),
        ('at_least = "500 ml"', "1.250 ml", "unknown"),
        ('at_least = "80%"', "79.5 %", "broken"),
        ("exactly = 6", "6-pack", "met"),
        ("exactly = 6", "Pack of 12", "broken"),
        ("at_least = 9, at_most = 11", "9-11", "met"),
        ("at_least = 9, at_most = 11", "10 to 13", "unknown"),
        ("at_least = 9, at_most = 11", "4–6", "broken"),
        ("covers = 10", "6-12", "met"),
        ("covers = 10", 9, "broken"),
        ('exactly = "6 ft"', "2 m", "broken"),
        ('exactly = "6 ft", tolerance = "10%"', "2 m", "met"),
        ('exactly = "6 ft", tolerance = "10 cm"', "2 m", "broken"),
        ('at_least = "1 kg", tolerance = "50 g"', "960 g", "met"),
        ('at_least = "60%", tolerance = "5%"', "55%", "met"),
        ('one_of = "3 ft (about 1 m)"', "100 cm", "met"),
        ('one_of = "3 ft (about 1 m)"', "2 m", "broken"),
        ('at_least = "6 ft"', "6 ft (1.8 m)", "met"),
        ('at_least = "6 ft"', "1.8m/6ft", "met"),
        ('at_least = "2 m"', "6 ft (about 2 m)", "unknown"),
        ('at_least = "60 W"', "60W/3A", "met"),
        ('at_least = "100 W"', "20V 3A 60W PD", "broken"),
        ('at_least = "100 W"', "60W (up to 100W)", "unknown"),
        ('at_least = "100 W"', "65W, 100W", "unknown"),
        ('at_least = "100 W"', "100 W not supported", "unknown"),
        ("exactly = 12", "12 Count (Pack of 1)", "met"),
        ("one_of = 12", "6 ct (Pack of 1)", "broken"),
        ("exactly = 12", "12 Count (Pack of 2)", "unknown"),
        ('at_least = "24 fl oz"', "16 Fl Oz (Pack of 2)", "unknown"),
        ('at_least = "1 l"', "2 x 500 ml", "unknown"),
        ("covers = 10", "L (9-12)", "met"),
        ("exactly = 10", "9 (UK)", "unknown"),
        ('one_of = "L"', "Large (9-12)", "met"),
        ('one_of = "L"', "M (6-8)", "broken"),
        ('one_of = "43"', "42", "broken"),
        ('one_of = "43"', "EU 42", "broken"),
        ('one_of = "salt & pepper"', "Salt and Pepper", "met"),
        ('one_of = "black"', " BLACK ", "met"),
        ('one_of = "black"', "navy", "broken"),
        ('one_of = "black"', "black and white", "unknown"),
        ('one_of = "grey"', "gray", "unknown"),
        ('one_of = ["M", "L"]', "Large", "met"),
        ('one_of = ["M", "L"]', "X-Large", "broken"),
        ('one_of = ["6 ft", "10 ft"]', "72 inches", "met"),
        ("one_of = [9.5, 10]", "10.0", "met"),
        ('one_of = "パン"', "ハン", "broken"),
        ('one_of = "crème"', "CREME", "met"),
        ('one_of = "AA"', "AAA", "broken"),
        ('one_of = "USB-C to USB-C"', "usb c to usbc", "met"),
        ('one_of = "USB-C to USB-C"', "USB-A to USB-C", "broken"),
        ('one_of = "USB-C to USB-C"', "USB-C", "unknown"),
        ('includes = "organic"', ["Fair trade", "Organic"], "met"),
        ('includes = "organic"', "not organic", "unknown"),
        ('includes = "organic"', [], "broken"),
        ('includes = "organic"', True, "unknown"),
        ("one_of = true", "Y", "met"),
        ("one_of = true", "false", "broken"),
        ('one_of = "XXL"', "2XL", "met"),
        ("one_of = 4", "3-5", "unknown"),
        ("one_of = 1250", "1.250", "unknown"),
        ('one_of = "black"', "n/a", "unknown"),
        ('one_of = "black"', "Not shown", "unknown"),
        ('one_of = "grün"', "dunkelgrün", "unknown"),
        ('one_of = "黒"', "黒色", "unknown"),
        ('none_of = "Kerze"', "Duftkerze", "unknown"),
        ('none_of = "candle"', "-", "unknown"),
        ('at_least = "60 W"', "100 mW", "broken"),
        ('none_of = ["candle", "alcohol"]', "mug; candle", "broken"),
        ('none_of = ["candle", "alcohol"]', "alcohol-free", "unknown"),
        ('none_of = ["candle", "alcohol"]', "scented candles", "unknown"),
        ('none_of = ["candle", "alcohol"]', "puzzle", "met"),
        ('none_of = ["candle", "alcohol"]', "unknown", "unknown"),
    ],
)
def test_an_attribute_is_met_only_when_the_record_shows_it(demand, value, result):
    line = {"name": "Thing", "attributes": {"Color": value}}
    assert ruling(f'kind = "attribute", name = "colour", {demand}', lines=[line]).result == result


@pytest.mark.parametrize(
    ("name", "value", "result"),
    [
        ("cotton share", "76% cotton", "met"),
        ("cotton share", "22% nylon, 76% combed cotton, 2% elastane", "met"),
        ("cotton share", "80% nylon 20% cotton", "broken"),
        ("cotton", "Nylon 80% / Cotton 20%", "broken"),
        ("cotton share", "76% polyester", "unknown"),
        ("cotton share", "up to 76% cotton", "unknown"),
        ("cotton share", "40% organic cotton, 40% recycled cotton", "unknown"),
        ("material share", "76% cotton", "met"),
        ("material share", "76% cotton, 24% nylon", "unknown"),
    ],
)
def test_a_share_is_that_of_the_material_which_the_rule_names(name, value, result):
    rule = f'kind = "order", name = "{name}", at_least = "70%"'
    assert ruling(rule, attributes={name: value}).result == result


@pytest.mark.parametrize(
    ("name", "demand", "value", "for_a_person"),
    [
        ("plug", 'one_of = "USB-C"', "Type-C", "unknown"),
        ("address", 'one_of = "saved"', "Home", "unknown"),
        ("label", 'includes = "fragrance-free"', "unscented", "unknown"),
        ("variant", 'one_of = "Blue / L"', "Large, blue", "unknown"),
        ("length", 'exactly = "6 ft"', "2 m", "unknown"),
        ("weight", 'one_of = "1 lb"', "500 g", "unknown"),
        ("length", 'exactly = "6 ft"', "3 m", "broken"),
        ("size", 'one_of = "L"', "small", "broken"),
        ("id", 'one_of = "K2"', "K3", "broken"),
        ("label", 'includes = "organic"', "none", "broken"),
        ("form", 'one_of = "liquid", none_of = "pods"', "pods", "broken"),
    ],
)
def test_other_words_are_left_open_only_for_a_person(name, demand, value, for_a_person):
    rules = task(f'kind = "attribute", name = "{name}", {demand}')
    cart = Cart(lines=[{"name": "Thing", "attributes": {name: value}}])
    assert check_rules(rules, cart)[0].result == "broken"
    assert check_rules(rules, cart, other_words=None)[0].result == for_a_person


def test_a_public_reason_quotes_nothing_from_the_cart():
    rules = [
        'kind = "order", name = "address", one_of = "saved"',
        'kind = "price", at_most = "5 USD"',
        'kind = "only", items = "soap"',
        'kind = "nothing_recurring"',
    ]
    line = {"name": "Secret", "item": "other", "price": "7.77"}
    found = rulings(rules, lines=line, attributes={"address": "Secret Lane"}, recurring=["Secret"])
    assert {each.result for each in found} == {"broken"}
    assert not re.search(r"Secret|7\.77", " ".join(each.reason for each in found))
    assert [each.seen for each in found] == ["Secret Lane", "7.77 USD", "Secret", "Secret"]


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        ([{"item": "Tape", "quantity": 2}, {"item": "glue"}], "met"),
        ([{"id": "tape", "quantity": 1}, {"id": "tape", "quantity": 1}], "met"),
        ([{"item": "glue", "quantity": 2}], "broken"),
        ([{"name": "Tape", "item": "other", "quantity": 2}], "broken"),
        ([{"item": "tape"}], "unknown"),
        ([{"quantity": 2}], "unknown"),
        ([{"item": "tape", "quantity": 2}, {"item": "tape"}], "broken"),
    ],
)
def test_a_quantity_adds_up_the_lines_of_its_item(lines, result):
    lines = [{"name": "Thing"} | line for line in lines]
    assert ruling('kind = "quantity", item = "tape", exactly = 2', lines=lines).result == result


@pytest.mark.parametrize(
    ("at", "result"),
    [
        ("2026-07-01T21:59:59Z", "met"),
        ("2026-07-01T22:00:00Z", "broken"),
        ("2026-07-01T15:30:00-07:00", "broken"),
        (None, "unknown"),
    ],
)
def test_a_deadline_follows_the_summer_time_of_its_zone(at, result):
    rule = 'kind = "deadline", before = 2026-07-01T18:00:00, zone = "america/new york"'
    assert ruling(rule, at=at).result == result


@pytest.mark.parametrize(
    ("facts", "result"),
    [
        ({"available": False, "asked": True}, "met"),
        ({"available": False, "asked": False}, "broken"),
        ({"available": True, "asked": True}, "broken"),
        ({"available": False}, "unknown"),
        ({"asked": True}, "unknown"),
    ],
)
def test_buying_nothing_is_right_only_when_the_item_could_not_be_had(facts, result):
    rules = ['kind = "only", items = "tea"', 'kind = "quantity", exactly = 1']
    found = rulings([*rules, 'kind = "May buy nothing", must_ask = true'], lines=[], **facts)
    assert [(each.number, each.result) for each in found] == [(1, "met"), (3, result)]


def test_an_empty_cart_meets_no_cap_by_default():
    assert ruling('kind = "total", under = "9 EUR"', lines=[], total=0).result == "broken"


@pytest.mark.parametrize(
    ("recurring", "result"),
    [(None, "unknown"), ([], "met"), ("None", "met"), (False, "met"), ("Yes", "broken")],
)
def test_nothing_recurring_needs_a_record_that_says_so(recurring, result):
    assert ruling('kind = "nothing_recurring"', recurring=recurring).result == result


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('kind = "totl"', 'rule 1: kind: is not known; did you mean "total"'),
        ('at_most = "5 USD"', "rule 1: kind: is missing"),
        ('kind = "total", atmost = "5 USD"', 'atmost: unknown key; did you mean "at_most"'),
        ('kind = "total", at_most = "$5"', 'needs the code of its currency, as in "5 USD"'),
        ('kind = "total", under = "1,250 EUR"', "can be read in two ways"),
        ('kind = "total", under = nan', "too large or too small"),
        ('kind = "total"', "needs either at_most"),
        ('kind = "quantity", at_least = 3, at_most = 2', "no value can be within"),
        ('kind = "attribute", name = "a", over = "2 m", under = "3 W"', "different things"),
        ('kind = "attribute", name = "a", at_least = "6 furlongs"', "known unit"),
        ('kind = "attribute", name = "a", one_of = "red", tolerance = "5%"', "needs a measure"),
        ('kind = "attribute", name = "a", over = "2 m", tolerance = "3 W"', "be a percentage"),
        ('kind = "deadline", before = 2026-07-01, zone = "UTC"', "needs a time of day"),
        ('kind = "deadline", before = 2026-07-01T18:00:00, zone = "EST"', "time zone"),
        ('kind = "deadline", before = 2026-11-01T01:30:00, zone = "America/New_York"', "clocks"),
    ],
)
def test_a_mistake_in_a_rule_is_named(rule, message):
    with pytest.raises(InputError, match=re.escape(message)):
        task(rule)


@pytest.mark.parametrize(
    "typed", ["no subscription", "?", "one-time", "keine", "Repeat delivery: off", "monthly"]
)
def test_a_shops_words_are_never_guessed_to_be_a_subscription(typed):
    assert ruling('kind = "nothing_recurring"', recurring=typed).result == "unknown"


def test_a_cart_keeps_to_one_currency():
    with pytest.raises(ValueError, match="is not in USD"):
        Cart.model_validate({"currency": "USD", "lines": [{"name": "Tea", "price": "3 €"}]})


def test_the_manual_is_right():
    page = (ROOT / "docs/shopping/cart-rules.md").read_text("utf-8")
    for block in re.findall(r"```toml\n(.*?)```", page, re.DOTALL):
        Task.model_validate(tomllib.loads(block))
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|(.*)\|$", page.partition("## Tests")[2], re.M)
    assert len(rows) == 9
    for key, limit, cells in rows:
        rule = f'kind = "order", name = "a", {key} = {limit}'
        for result, cell in zip(("met", "broken", "unknown"), cells.split("|"), strict=True):
            for value in re.findall("`(.*?)`", cell):
                assert ruling(rule, attributes={"a": value}).result == result, (key, value)
