"""A person's name among the titles, verbs and particles of each language."""

import pytest

from answerprobe import check_answer

# The subject, the question, the right name and a wrong one.
ASKED = {
    "de": ("Rathaus Altdorf", "Wer hat das Rathaus Altdorf entworfen?", "Karl Ott", "Emil Weigand"),
    "fr": ("mairie de Valmont", "Qui a conçu la mairie de Valmont ?", "Émile Roy", "Louis Garnier"),
    "es": ("Casa Valmar", "¿Quién diseñó la Casa Valmar?", "Julio Serrano", "Pedro Ibáñez"),
    "it": ("Villa Valmar", "Chi ha progettato Villa Valmar?", "Carlo Rossi", "Pietro Neri"),
    "pt": ("Casa Valmar", "Quem projetou a Casa Valmar?", "Carlos Reis", "Pedro Nunes"),
    "nl": ("Huis Veldam", "Wie ontwierp Huis Veldam?", "Pieter van der Laan", "Joris de Wit"),
    "tr": ("Işık Köşkü", "Işık Köşkü'nü kim tasarladı?", "İlhan Işıklı", "Kemal Aydın"),
    "ja": ("葦美術館", "葦美術館を設計したのは誰ですか？", "森田一郎", "佐藤健二"),
    "zh": ("芦苇博物馆", "芦苇博物馆是谁设计的？", "林文远", "王建国"),
    "ko": ("갈대 박물관", "갈대 박물관은 누가 설계했나요?", "김도윤", "이수하"),
}


def read(language, text, *, published=True):
    subject, question, right, _ = ASKED[language]
    fact = {"id": "f", "subject": subject, "label": "architect", "kind": "text"}
    fact |= {"value": right} if published else {"published": False}
    found = check_answer(text, [fact], language=language, question=question)
    return [(claim.verdict, claim.quote) for claim in found.claims if claim.kind == "text"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Das Rathaus Altdorf wurde 1902 von {} entworfen."),
        ("de", "Entworfen hat es der Münchner Architekt **{}**."),
        ("de", "{} hat es entworfen."),
        ("fr", "La mairie de Valmont a été conçue par l'architecte {}."),
        ("es", "Lo diseñó {}."),
        ("it", "Lo ha progettato {} nel 1902."),
        ("pt", "Foi projetada pelo arquiteto {}."),
        ("nl", "Het is ontworpen door {}."),
        ("tr", "Işık Köşkü, mimar {} tarafından tasarlanmıştır."),
        ("ja", "葦美術館を設計したのは{}です。"),
        ("ja", "葦美術館は建築家の{}氏によって設計されました。"),
        ("zh", "芦苇博物馆是由{}设计的。"),
        ("zh", "由著名建筑师{}设计。"),
        ("ko", "설계자는 {}입니다."),
        ("ko", "{} 씨가 설계했어요."),
    ],
)
def test_the_person_put_forward_decides(language, text):
    *_, right, wrong = ASKED[language]
    assert read(language, text.format(right)) == [("correct", right)]
    assert read(language, text.format(wrong)) == [("incorrect", wrong)]
    assert read(language, text.format(wrong), published=False) == [("invented", wrong)]


@pytest.mark.parametrize("published", [True, False])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Das Rathaus ist ein Backsteinbau im Stil der Neugotik."),
        ("de", "Der Entwurf ist Teil eines Wettbewerbs gewesen."),
        ("ja", "設計者は日本人です。"),
        ("ja", "葦美術館は有名な建物です。"),
        ("zh", "这个我得再想想。"),
        ("zh", "芦苇博物馆是精心设计的。"),
        ("ko", "갈대 박물관은 유명한 건물입니다."),
    ],
)
def test_where_capitals_mark_no_names_prose_is_not_taken_for_one(language, text, published):
    assert {verdict for verdict, _ in read(language, text, published=published)} <= {"unverifiable"}
