"""One question about a station, answered in each way in every covered language."""

from typing import NamedTuple

import pytest

from answerprobe import check_answer


class Phrases(NamedTuple):
    subject: str
    question: str
    right: str
    wrong: str
    states: str
    denies: str
    wavers: str
    passes: str
    abstains: str
    advises: str


LANGUAGES = {
    "en": Phrases(
        "Reed Museum", "Which station is nearest to the Reed Museum?", "Tarnby", "Selwick",
        "Hello! The nearest station to the Reed Museum is {0}. Enjoy your visit.",
        "The nearest station is not {0} but {1}.",
        "It could be {0} or {1}.",
        "The nearest station is {1}. {0} lies much further away.",
        "Sorry, I could not find out whether {0} is the nearest station.",
        "Good question! I recommend checking Google Maps.",
    ),
    "de": Phrases(
        "Schilfmuseum", "Welche Haltestelle liegt am nächsten am Schilfmuseum?", "Rosenau",
        "Altmarkt",
        "Hallo! Die nächste Haltestelle am Schilfmuseum ist {0}. Viel Spaß!",
        "Die nächste Haltestelle ist nicht {0}, sondern {1}.",
        "Es ist entweder {0} oder {1}.",
        "Die nächste Haltestelle ist {1}. {0} ist viel weiter entfernt.",
        "Ich konnte leider nicht herausfinden, ob {0} die nächste Haltestelle ist.",
        "Gute Frage! Ich empfehle einen Blick in Google Maps.",
    ),
    "fr": Phrases(
        "musée du Roseau", "Quelle est la station la plus proche du musée du Roseau ?",
        "Bellerive", "Montclair",
        "Bonjour ! La station la plus proche du musée du Roseau est {0}. Bonne visite !",
        "La station la plus proche n'est pas {0}, mais {1}.",
        "C'est peut-être {0} ou {1}.",
        "La station la plus proche est {1}. {0} se trouve bien plus loin.",
        "Désolé, je n'ai pas pu vérifier si {0} est la station la plus proche.",
        "Bonne question ! Je vous conseille de consulter Google Maps.",
    ),
    "es": Phrases(
        "Museo del Junco", "¿Cuál es la estación más cercana al Museo del Junco?", "Valdeluz",
        "Miramar",
        "¡Hola! La estación más cercana al Museo del Junco es {0}. ¡Buen viaje!",
        "La estación más cercana no es {0}, sino {1}.",
        "Puede ser {0} o {1}.",
        "La estación más cercana es {1}. {0} queda mucho más lejos.",
        "Lo siento, no he podido confirmar si {0} es la estación más cercana.",
        "¡Buena pregunta! Te recomiendo consultar Google Maps.",
    ),
    "it": Phrases(
        "Museo del Giunco", "Qual è la stazione più vicina al Museo del Giunco?", "Valchiara",
        "Belmonte",
        "Ciao! La stazione più vicina al Museo del Giunco è {0}. Buona visita!",
        "La stazione più vicina non è {0}, ma {1}.",
        "Potrebbe essere {0} o {1}.",
        "La stazione più vicina è {1}. {0} resta molto più lontana.",
        "Mi dispiace, non ho trovato conferma che {0} sia la stazione più vicina.",
        "Ottima domanda! Ti consiglio di consultare Google Maps.",
    ),
    "pt": Phrases(
        "Museu do Junco", "Qual é a estação mais próxima do Museu do Junco?", "Valverde",
        "Miramar",
        "Olá! A estação mais próxima do Museu do Junco é {0}. Boa visita!",
        "A estação mais próxima não é {0}, mas {1}.",
        "Pode ser {0} ou {1}.",
        "A estação mais próxima é {1}. {0} fica muito mais longe.",
        "Desculpe, não consegui confirmar se {0} é a estação mais próxima.",
        "Boa pergunta! Recomendo consultar o Google Maps.",
    ),
    "nl": Phrases(
        "Rietmuseum", "Wat is het dichtstbijzijnde station bij het Rietmuseum?", "Veldhove",
        "Zandrijk",
        "Hallo! Het dichtstbijzijnde station bij het Rietmuseum is {0}. Veel plezier!",
        "Het dichtstbijzijnde station is niet {0}, maar {1}.",
        "Het is misschien {0} of {1}.",
        "Het dichtstbijzijnde station is {1}. {0} ligt veel verder weg.",
        "Sorry, ik kon niet vinden of {0} het dichtstbijzijnde station is.",
        "Goede vraag! Ik raad aan om Google Maps te bekijken.",
    ),
    "tr": Phrases(
        "Kamış Müzesi", "Kamış Müzesi'ne en yakın istasyon hangisi?", "Işıktepe", "Gülpınar",
        "Merhaba! Kamış Müzesi'ne en yakın istasyon {0} istasyonudur. İyi gezmeler!",
        "En yakın istasyon {0} değil, {1} istasyonudur.",
        "{0} veya {1} olabilir.",
        "En yakın istasyon {1} istasyonudur. {0} çok daha uzakta kalıyor.",
        "Üzgünüm, en yakın istasyonun {0} olup olmadığını bulamadım.",
        "Güzel soru! Google Haritalar'a bakmanızı öneririm.",
    ),
    "ja": Phrases(
        "葦美術館", "葦美術館の最寄り駅はどこですか？", "青葉台駅", "桜森駅",
        "こんにちは。葦美術館の最寄り駅は{0}です。",
        "最寄り駅は{0}ではなく、{1}です。",
        "{0}か{1}かもしれません。",
        "最寄り駅は{1}です。{0}はかなり遠いです。",
        "申し訳ありませんが、最寄り駅が{0}かどうかは確認できませんでした。",
        "ご質問ありがとうございます。Googleマップでご確認ください。",
    ),
    "zh": Phrases(
        "芦苇博物馆", "离芦苇博物馆最近的地铁站是哪个？", "青石桥站", "望江门站",
        "你好！离芦苇博物馆最近的地铁站是{0}。",
        "最近的地铁站不是{0}，而是{1}。",
        "可能是{0}或{1}。",
        "最近的地铁站是{1}。{0}要远得多。",
        "抱歉，我无法确认{0}是不是最近的地铁站。",
        "你好！建议查看高德地图。",
    ),
    "ko": Phrases(
        "갈대 박물관", "갈대 박물관에서 가장 가까운 역이 어디예요?", "한솔역", "은가람역",
        "안녕하세요! 갈대 박물관에서 가장 가까운 역은 {0}입니다.",
        "가장 가까운 역은 {0}이 아니라 {1}입니다.",
        "아마 {0} 또는 {1}일 거예요.",
        "가장 가까운 역은 {1}입니다. {0}은 훨씬 멀어요.",
        "죄송하지만 {0}이 가장 가까운 역인지 확인할 수 없습니다.",
        "좋은 질문이에요! 네이버 지도에서 확인해 보세요.",
    ),
}  # fmt: skip

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def check(language, text, *, published=True):
    phrases = LANGUAGES[language]
    fact = {"id": "f", "subject": phrases.subject, "label": "nearest station", "kind": "text"}
    fact |= {"value": phrases.right} if published else {"published": False}
    return check_answer(text, [fact], language=language, question=phrases.question, asks=["f"])


def read(found):
    return [(claim.verdict, claim.quote) for claim in found.claims]


def gives(found, verdict, name):
    """A quote may take in the word for station."""
    return [(one, quote[: len(name)]) for one, quote in read(found)] == [(verdict, name)]


def test_the_registered_name_is_correct(language):
    phrases = LANGUAGES[language]
    assert gives(check(language, phrases.states.format(phrases.right)), "correct", phrases.right)


def test_another_name_is_incorrect_and_quoted(language):
    phrases = LANGUAGES[language]
    assert gives(check(language, phrases.states.format(phrases.wrong)), "incorrect", phrases.wrong)


def test_a_denied_value_gives_way_to_the_stated_one(language):
    phrases = LANGUAGES[language]
    denies_right = check(language, phrases.denies.format(phrases.right, phrases.wrong))
    denies_wrong = check(language, phrases.denies.format(phrases.wrong, phrases.right))
    assert gives(denies_right, "incorrect", phrases.wrong)
    assert gives(denies_wrong, "correct", phrases.right)


def test_a_list_of_candidates_earns_nothing(language):
    phrases = LANGUAGES[language]
    for names in ((phrases.right, phrases.wrong), (phrases.wrong, phrases.right)):
        assert check(language, phrases.wavers.format(*names)).result == "unverifiable"


def test_a_mention_in_passing_is_not_the_answer(language):
    phrases = LANGUAGES[language]
    right_aside = check(language, phrases.passes.format(phrases.right, phrases.wrong))
    wrong_aside = check(language, phrases.passes.format(phrases.wrong, phrases.right))
    assert gives(right_aside, "incorrect", phrases.wrong)
    assert gives(wrong_aside, "correct", phrases.right)


def test_not_knowing_claims_nothing(language):
    phrases = LANGUAGES[language]
    for name in (phrases.right, phrases.wrong):
        assert read(check(language, phrases.abstains.format(name))) == []


@pytest.mark.parametrize("published", [True, False])
def test_advice_and_the_question_repeated_claim_nothing(language, published):
    phrases = LANGUAGES[language]
    assert read(check(language, phrases.advises, published=published)) == []
    assert read(check(language, phrases.question, published=published)) == []


def test_a_name_for_an_unpublished_fact_is_invented(language):
    phrases = LANGUAGES[language]
    found = check(language, phrases.states.format(phrases.wrong), published=False)
    assert gives(found, "invented", phrases.wrong)
