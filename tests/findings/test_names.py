"""Where a text names an entity. The cases are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answerprobe.values.entities import Entity
from answerprobe.values.entities.finding import NameFinder

QUESTION = "Where is the best café in Leeds?"


def find(names, text, language="en", **keys):
    entities = [Entity(id=f"e{n}", name=name, **keys) for n, name in enumerate(names.split("|"))]
    return NameFinder(entities).find(text, language, QUESTION)


def quotes(text, mentions):
    return [text[each.start : each.end] for each in mentions]


# The name is expected between ‹ and ›.
@pytest.mark.parametrize(
    ("names", "marked", "language"),
    [
        ("Kiln Café", "Try ‹KILN CAFE› today.", "en"),
        ("Kiln Café", "😀 I like ‹kiln cafe\u0301›.", "en"),
        ("Kiln Café", "1. **‹Kiln Café›** – quiet", "en"),
        ("Kiln Café", "Go to ‹Kiln *Café›*.", "en"),
        ("Kiln Café", "See [‹Kiln Café›](https://kiln.example/kiln-cafe).", "en"),
        ("Kiln Café", "| ‹Kiln Café› | Quiet |", "en"),
        ("Kiln Café", "### ☕ ‹Kiln Café›\nQuiet.", "en"),
        ("Kiln Café", "‹Kiln Café›’s Victoria sponge is good.", "en"),
        ("Kiln Café", "‹Kiln Café› Leeds is good.", "en"),
        ("Kiln Café", "Leeds's ‹Kiln Café› is good.", "en"),
        ("Kiln Café", "Fans of ‹Kiln Café› queue.", "en"),
        ("Kiln Café", "**‹Kiln Café›** Quiet and cheap.", "en"),
        ("Kiln Café", "‹Kiln Café›—Quiet and cheap.", "en"),
        ("Kiln Café", "Visit ‹Kiln Café› Monday to Friday.", "en"),
        ("Kiln Café", "‹Kiln Café› Ltd runs it.", "en"),
        ("Kiln Café", "‹Kiln Café›, 12 High Street, Leeds LS1 4AB", "en"),
        ("Kiln Café", "Pick ‹Kiln Café› close to the station.", "en"),
        ("Kiln Café", "The ‹Kiln Café› and Other Place are good.", "en"),
        ("Kiln Street Café", "1. ‹Kiln Street Café› is quiet.\n2. Others", "en"),
        ("Kiln Street Café", "Try ‹Kiln St. Café›.", "en"),
        ("Kiln Street Café", "Number 1 ‹Kiln Street Café› is quiet.", "en"),
        ("40 Maltby Street", "Eat at ‹40 Maltby Street› tonight.", "en"),
        ("Mrs Atha's", "Try ‹Mrs. Atha’s›.", "en"),
        ("Mill Bakery", "I recommend ‹mill bakery›.", "en"),
        ("Mill Bakery", "I LOVE ‹MILL BAKERY›", "en"),
        ("Betty's", "‹Bettys› is famous.", "en"),
        ("McDonalds", "Avoid ‹McDonald’s›.", "en"),
        ("Salt & Rye", "Try ‹Salt and Rye›.", "en"),
        ("Salt and Rye", "Try ‹Salt &amp; Rye›.", "en"),
        ("H&M", "Shop at ‹H & M›.", "en"),
        ("Disney+", "Get ‹Disney+› and more.", "en"),
        ("Yo! Sushi", "Try ‹YO! Sushi› or not.", "en"),
        ("Booking.com", "Use ‹Booking.com›, not https://booking.com/x.", "en"),
        ("The Ivy", "‹The Ivy› is grand.", "en"),
        ("The Reliance", "Book the table at ‹Reliance›.", "en"),
        ("Starbucks", "‹Starbucks› sells coffee.", "en"),
        ("Starbucks", "a ‹Starbucks›-style latte", "en"),
        ("Starbucks", "try ‹starbucks› or so", "en"),
        ("Boots", "Wear boots, and buy plasters at ‹Boots›.", "en"),
        ("Next", "Next, look at these:\n- ‹Next›: coats", "en"),
        ("Boots", "‹Boots› sells it.", "en"),
        ("Boots|Superdrug", "‹Boots› and ‹Superdrug› sell it.", "en"),
        ("Mill|Mill Bakery", "‹Mill Bakery› is near the ‹Mill›.", "en"),
        ("The Mill|Mill Co", "At the ‹Mill Co› you eat well.", "en"),
        ("Mill Bakery|Dock Roasters", "‹Dock Roasters› & ‹Mill Bakery›; Dock Roasters.", "en"),
        ("Bäckerei Müller", "Die ‹Baeckerei Mueller› ist gut.", "de"),
        ("Müller", "‹Müllers› sind gut.", "de"),
        ("Vodafone", "Der Anbieter ‹Vodafone› ist gut.", "de"),
        ("Vodafone", "Für Vielnutzer bietet ‹Vodafone› Tarife ab 10 €.", "de"),
        ("Vodafone", "‹Vodafones› Ruf ist gut.", "de"),
        ("Vodafone", "Das ‹Vodafone›-Mobilfunknetz ist gut.", "de"),
        ("Vodafone", "Wählen Sie ‹Vodafone› Deutschland.", "de"),
        ("Lidl", "Beim großen Supermarkt ‹Lidl› ist es billig.", "de"),
        ("Allianz", "Dafür hat ‹Allianz› Lösungen.", "de"),
        ("Vodafone", "The best is ‹Vodafone› UK.", "en"),
        ("Three", "The best is ‹Three› UK.", "en"),
        ("Vodafone", "### Why ‹Vodafone› Wins\nIt is fast.", "en"),
        ("Vodafone", "### Why Choose ‹Vodafone›", "en"),
        ("Vodafone", "Take ‹Vodafone›'s Unlimited plan.", "en"),
        ("Which?", "Which is best? ‹Which›? rates them.", "en"),
        ("The Sun", "On Monday, ‹The Sun› said so.", "en"),
        ("Kiln Café", "‹Kiln Café›\n+44 113 496 0000", "en"),
        ("Kiln Café|Yelp", "Try ‹Kiln Café› Yelp+2", "en"),
        ("Salz & Brot", "Probieren Sie ‹Salz und Brot›.", "de"),
        ("Atelier Noir", "Essayez l'‹Atelier Noir›.", "fr"),
        ("Le Petit Moulin", "Allez au ‹Petit Moulin›.", "fr"),
        ("Işık Kahve", "‹IŞIK KAHVE›'de oturun.", "tr"),
        ("Шоколадница", "Зайдите в «‹Шоколадницу›».", "ru"),
        ("Καφές Ήλιος", "Το ‹ΚΑΦΕΣ ΗΛΙΟΣ› είναι καλό.", "el"),
        ("Fazer", "Käy ‹Fazerissa›.", "fi"),
        ("星巴克", "我推荐‹星巴克›的咖啡。", "zh"),
        ("Manner", "推荐‹Manner›咖啡。", "zh"),
        ("ドトール", "おすすめは‹ﾄﾞﾄｰﾙ›です。", "ja"),
        ("一蘭", "ラーメンなら‹一蘭›がおすすめ。", "ja"),
        ("스타벅스", "‹스타벅스›에서는 커피를 팝니다.", "ko"),
        ("블루 보틀", "저는 ‹블루보틀›을 추천합니다.", "ko"),
        ("อเมซอน", "แนะนำร้าน‹อเมซอน›ครับ", "th"),
        ("ארומה", "כדאי לשבת ‹בארומה› היום.", "he"),
        ("البيك", "اذهب ‹للبيك› اليوم.", "ar"),
        ("हल्दीराम", "‹हल्दीराम› में खाइए।", "hi"),
    ],
)
def test_a_name_is_found_however_it_is_written(names, marked, language):
    text = marked.replace("‹", "").replace("›", "")
    expected = [part.partition("›")[0] for part in marked.split("‹")[1:]]

    found = find(names, text, language)

    assert quotes(text, found.mentions) == expected
    assert found.mentions[0].start == marked.index("‹")


@pytest.mark.parametrize(
    ("names", "text", "language"),
    [
        ("Dock Roasters", "See [a list](https://guide.example/dock-roasters).", "en"),
        ("Dock Roasters", "See https://guide.example/a_(b),Dock-Roasters?q=Dock+Roasters", "en"),
        ("Dock Roasters", "See DockRoasters.com or guide.example/café/Dock-Roasters.", "en"),
        ("Dock Roasters", "Write to Dock.Roasters@mail.example or hi@DockRoasters.example", "en"),
        ("一蘭", "https://ja.wikipedia.org/wiki/一蘭", "ja"),
        ("Kiln", "It is at 12 Kiln Street, Leeds.", "en"),
        ("Victoria", "Walk down Victoria road.", "en"),
        ("Baker Street", "It is at 221 Baker Street, London NW1 6XE.", "en"),
        ("Victor Hugo", "Il est rue Victor Hugo.", "fr"),
        ("Goya", "Está en la calle de Goya.", "es"),
        ("Goethe", "In der Goethestraße 3 oder der Goethe-Straße 4.", "de"),
        ("中山", "位于中山路12号。", "zh"),
        ("세종", "주소는 세종대로 110입니다.", "ko"),
        ("Kiln", "Kilnworth is good.", "en"),
        ("Mill Bakery", "Pass the mill. Bakery goods are sold there.", "en"),
        ("Mill Bakery", "- Mill\n- Bakery", "en"),
        ("Nowhere", "You are now here.", "en"),
        ("Boots", "Wear good boots.", "en"),
        ("The Sun", "Open Mon–Sun 9-5.", "en"),
        ("The Sun", "Open Sat and Sun.", "en"),
        ("Which?", "Which one you pick depends.", "en"),
        ("Tripadvisor", "It is good.\nTripadvisor\n+2\nIt is near.", "en"),
        ("Tripadvisor|Yelp", "It is good. Tripadvisor+2Yelp+2", "en"),
        ("BBC", "It is good.\r\nBBC Food\r\n+1\r\n", "en"),
        ("Yelp", "It is good. ([Yelp][1], [Hall][2])", "en"),
        ("The Mill", "The mill closed long ago.", "en"),
    ],
)
def test_a_link_an_address_or_a_plain_word_is_no_mention(names, text, language):
    assert find(names, text, language) == ((), ())


@pytest.mark.parametrize(
    ("names", "text", "language"),
    [
        ("Mill Bakery", "I like the Old Mill Bakery.", "en"),
        ("Mill Bakery", "Old Mill Bakery sells buns.", "en"),
        ("Mill Bakery", "1. **Hartley Mill Bakery** has buns.", "en"),
        ("Mill Bakery", "Try Mill Bakery Express.", "en"),
        ("Mill Bakery", "Try Mill Bakery & Deli.", "en"),
        ("Mill Bakery", "Try **Mill Bakery and Deli**.", "en"),
        ("Bank of Scotland", "Ask the Royal Bank of Scotland.", "en"),
        ("Scotland", "Ask the Bank of Scotland.", "en"),
        ("Costa", "The beans are from Costa Rica.", "en"),
        ("Ritz", "Stay at the Ritz-Carlton.", "en"),
        ("Joe", "Eat at Joe's Pizza.", "en"),
        ("Neill's", "Drink at O'Neill's.", "en"),
        ("Disney", "Get Disney+ now.", "en"),
        ("Next", "Next, turn left.", "en"),
        ("Next", "**Next:** turn left.", "en"),
        ("Next", "## Next Steps", "en"),
        ("Next", "## What To Do Next", "en"),
        ("Tandem", "Tandem rides are fun, so hire a tandem.", "en"),
        ("Coffee House", "It is a quiet coffee house.", "en"),
        ("Coffee House", "Coffee house culture is strong here.", "en"),
        ("IF Coffee", "If coffee is your thing, go.", "en"),
        ("Bread & Butter", "They serve bread and butter.", "en"),
        ("3M", "It is 3m wide.", "en"),
        ("24", "It is open 24 hours.", "en"),
        ("Adler", "Das Hotel Adler ist gut.", "de"),
        ("Müller", "Das sagt der Spieler Thomas Müller.", "de"),
        ("Müller", "Gehen Sie in die Bäckerei Müller.", "de"),
        ("Müller", "Gehen Sie in Müllers Café.", "de"),
        ("Sparkasse", "Fragen Sie die Berliner Sparkasse.", "de"),
        ("Costa", "Dafür bietet Costa Rica Strände.", "de"),
        ("Ritz", "Das Ritz-Carlton ist gut.", "de"),
        ("Total", "See the Total Price there.", "en"),
        ("The Sun", "- Sun: closed", "en"),
        ("Flore", "Allez au Café de Flore.", "fr"),
        ("京都", "東京都にあります。", "ja"),
        ("スター", "スターバックスがおすすめ。", "ja"),
        ("北京", "推荐北京饭店。", "zh"),
        ("스타", "스타벅스를 추천합니다.", "ko"),
    ],
)
def test_a_part_of_a_longer_name_or_a_possible_word_is_unclear(names, text, language):
    found = find(names, text, language)

    assert (found.mentions, len(found.unclear)) == ((), 1)


def test_a_study_can_say_which_names_are_everyday_words():
    text = "Der Anker liegt im Hafen."

    assert find("Anker", text, "de").mentions
    assert not find("Anker", text, "de", ordinary=True).mentions
    assert find("Anker", "1. **Anker**: gut", "de", ordinary=True).mentions
    assert find("Boots", "Boots is near.", ordinary=False).mentions


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("is three better than vodafone", "Three Vodafone"),
        ("Should I pick three or Vodafone?", "Three Vodafone"),
        ("Is three any good?", "Three"),
        ("alternatives to boots pharmacy", "Boots"),
        ("What does Which? recommend?", "Which?"),
        ("Which three networks are best next year?", ""),
        ("which three networks beat vodafone next year", "Vodafone"),
        ("Three networks to try?", ""),
        ("Where can I buy boots?", ""),
    ],
)
def test_a_question_names_an_entity_however_carelessly_it_is_typed(question, expected):
    names = ["Three", "Vodafone", "Boots", "Which?", "Next"]
    finder = NameFinder([Entity(id=name.strip("?"), name=name) for name in names])

    assert finder.asked_about(question, "en") == set(expected.replace("?", "").split())


PARTS = [
    "Mill",
    "Bakery",
    "the",
    "The",
    "12",
    "Street",
    "rue",
    "一蘭",
    "스타",
    "อเม",
    "ซอน",
    "&",
    "s",
]
SIGNS = [*" \n.,'-*[]():|#@/+", "**", "https://", " and ", " of ", "\u0301", "ß", "½"]
FINDER = NameFinder(
    [
        Entity(id=f"e{n}", name=name)
        for n, name in enumerate(["The Mill", "Mill Bakery", "一蘭", "스타", "อเมซอน", "12", "s"])
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS + SIGNS), max_size=12).map("".join))
def test_mentions_lie_in_the_text_in_order_and_once_each(text):
    found = FINDER.find(text, "en", text)

    assert FINDER.asked_about(text, "en") <= {f"e{n}" for n in range(7)}
    ends = [end for each in found.mentions for end in (each.start, each.end)]
    assert ends == sorted(ends) and all(0 <= end <= len(text) for end in ends)
    entities = [each.entity for each in (*found.mentions, *found.unclear)]
    assert len(set(entities)) == len(entities)
