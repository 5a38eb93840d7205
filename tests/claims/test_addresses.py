"""An address in any local form matches itself, and not the house next door."""

import pytest

ADDRESSES = [
    ("en-US", "1600 Orchard Parkway, Lakemont, CA 94043", "1600", "1602"),
    ("en-US", "350 Fifth Avenue, Lakemont, NY 10118", "350", "352"),
    ("en-US", "1200 Harbor Ave NW, Lakemont, DC 20500", "1200", "1210"),
    ("en-US", "11 Broadway, Lakemont, NY 10004", "11", "13"),
    ("en-US", "One Liberty Plaza, Lakemont, NY 10006", "Liberty", "Union"),
    ("en-US", "77 Avenue of the Pines, Lakemont", "77", "79"),
    ("en-US", "4500 US-101, Lakemont, OR 97411", "4500", "4700"),
    ("en-US", "12 Martin Luther King Jr. Blvd, Lakemont, GA 30303", "12", "14"),
    ("en-GB", "221B Tanner Street, Hexley NW1 6XE", "221B", "223"),
    ("en-GB", "Great Mercer Street, Hexley WC1B 3DG", "Great Mercer", "Little Tanner"),
    ("en-GB", "Unit 4, 18-20 Canal Wharf, Hexley, LS11 5PS", "18-20", "30"),
    ("en-GB", "The Old Forge, Church Lane, Marlbeck, YO62 4QX", "Church", "Mill"),
    ("en-GB", "5 The Green, Marlbeck, YO62 4QX", "5 The", "7 The"),
    ("en-CA", "100 Queen's Park, Lakemont, ON M5S 2C6", "100", "102"),
    ("de-DE", "Unter den Eichen 77, 10117 Ahrfeld", "77", "79"),
    ("de-DE", "Berliner Str. 12–14, 60311 Ahrfeld am Main", "12–14", "16"),
    ("de-DE", "Museumsinsel 1, 80538 Ahrfeld", "insel 1", "insel 3"),
    ("de-AT", "Burgring 5/2, 1010 Ahrfeld", "5/2", "7"),
    ("fr-FR", "5 avenue Anatole-France, 75007 Valcourt", "5 av", "7 av"),
    ("fr-FR", "Place de l'Hôtel de Ville, 21000 Valcourt", "l'Hôtel de Ville", "la Gare"),
    ("fr-FR", "1 rue de la Légion d'Honneur, 75007 Valcourt", "1 rue", "3 rue"),
    ("es-ES", "Paseo del Olivar, s/n, 28014 Valdemar", "Olivar", "Pinar"),
    ("es-ES", "Gran Vía 28, 28013 Valdemar", "Vía 28", "Vía 30"),
    ("es-MX", "Av. Insurgentes Sur 1602, Col. Florida, 03940 Valdemar", "1602", "1604"),
    ("it-IT", "Via XX Settembre 12/A, 00187 Valdora RM", "12/A", "14"),
    ("it-IT", "Piazzale degli Olmi, 6, 50122 Valdora", "Olmi, 6", "Olmi, 8"),
    ("pt-BR", "Av. Paulino, 1578 - Bela Vista, Vila Branca - SP, 01310-200", "1578", "1580"),
    ("nl-NL", "Oudezijds Voorburgwal 40, 1012 GE Veendorp", "wal 40", "wal 42"),
    ("ja-JP", "東京都若葉区丸の内1-9-1", "9-1", "9-3"),
    ("ja-JP", "北海道若葉市中央区北1条西2丁目", "2丁目", "4丁目"),
    ("ja-JP", "埼玉県さくら市みどり町123番地", "123", "125"),
    ("zh-CN", "北京市东湖区景山前街4号", "4号", "6号"),
    ("zh-TW", "臺北市士林區至善路二段221號", "221", "223"),
    ("ko-KR", "경기도 한빛시 새솔구 판교역로 166", "166", "168"),
    ("ko-KR", "부산광역시 한빛구 우동 1408-5", "1408-5", "1410"),
]


@pytest.mark.parametrize(("language", "address", "part", "other"), ADDRESSES)
def test_address_matches_itself_and_not_its_neighbour(assess, language, address, part, other):
    fact = f"address | address | {address}"

    assert assess(f"📍 {address}", fact, language=language).result == "correct"
    assert assess(address.replace(part, other), fact, language=language).result == "incorrect"


@pytest.mark.parametrize(
    ("language", "address", "part", "other"),
    [
        ("de-DE", "Straße des 17. Juni 135, 10623 Ahrfeld", "135", "137"),
        ("es-CO", "Carrera 7 # 28-66, Valdemar", "28-66", "30-10"),
        ("tr-TR", "Cumhuriyet Mah. 1453. Sokak No: 7/A, 34122 Akköy", "7/A", "9"),
    ],
)
def test_a_numbered_street_is_matched_only_word_for_word(assess, language, address, part, other):
    fact = f"address | address | {address}"

    assert assess(address, fact, language=language).result == "correct"
    changed = assess(address.replace(part, other), fact, language=language)
    assert changed.result in ("unverifiable", "not_attempted")
