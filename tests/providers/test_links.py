"""Links in the text of an answer, the statements that they support, and where they lead."""

import json

import pytest
from support import bodies

from answerprobe.providers import PASTED, read
from answerprobe.providers.replies import Reply

A, B = "https://hall.example/a", "https://guide.example/b"
OPENED, FLOORS = "It opened in 1889", "It has three floors"
BOTH = [(A, OPENED), (B, FLOORS)]


def reading_of(provider, body):
    reply = Reply(status=200, body=json.dumps(body).encode())
    return read(provider, [reply], search_offered=True)


def citations(reading):
    return [
        (
            each.url,
            None if each.start is None else reading.text[each.start : each.end].rstrip(".。।"),
        )
        for each in reading.cited
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{OPENED} ([hall]({A})). {FLOORS} ([guide]({B})).", BOTH),
        (f"{OPENED}. ([hall]({A})) {FLOORS}. ([guide]({B}))", BOTH),
        (f'{OPENED}. [The Hall]({A} "A (long) title") {FLOORS}. [Guide. Vol. 2](<{B}>)', BOTH),
        (f"{OPENED}.[1]({A}) {FLOORS}.[[2]]({B})", BOTH),
        (f"{OPENED} ({A}). {FLOORS} (see {B}).", BOTH),
        (f"{OPENED}. {A}\n{FLOORS}. <{B}>", BOTH),
        (f"{OPENED}. Source: {A}. {FLOORS}. **Quelle:** {B}", BOTH),
        (f"{OPENED}.\nSource: {A}\n\n{FLOORS}.\n{B}", BOTH),
        (f"- {OPENED}.\n  - Source: {A}\n- {FLOORS}.\n  - Source: {B}", BOTH),
        (f'{OPENED}. <a href="{A}">Hall</a>\n1. {FLOORS} [{B}]', BOTH),
        (f'{OPENED} ([Hall][1]). {FLOORS}. ([Guide][g])\n\n[1]: {A} "Hall"\n[G]: <{B}>', BOTH),
        (f"{OPENED}.[^a] {FLOORS}.[^2]\n\n[^a]: The Hall. {A}\n[^2]: [Guide]({B})", BOTH),
        (f"{OPENED} [1]. {FLOORS} [2].\n\nSources:\n[1] The Hall - {A}\n[2] Guide\n    {B}", BOTH),
        (f"{OPENED} [1]. {FLOORS} [2].\n\n## Quellen\n1. [Hall]({A})\n2. Guide, {B}", BOTH),
        (f"{OPENED} [1]. {FLOORS} [2].\n\nHeimildir\n1. Hall: {A}\n2) Guide: {B}", BOTH),
        (f"{OPENED} [1]. {FLOORS} [2].\r\n\r\nSources: [1] {A}, [2] {B}\r\n", BOTH),
        (f"{OPENED} (1). {FLOORS} (2).\n\n(1) {A}\n(2) {B}", BOTH),
        (f"{OPENED}.¹ {FLOORS}.²\n\n¹ {A}\n² {B}", BOTH),
        (f"{OPENED}.[1]\n[1] {A}\n\n{FLOORS}.[1]\n[1] {B}", BOTH),
        (f"{OPENED} [1-2].\n[1] {A}\n[2] {B}", [(A, OPENED), (B, OPENED)]),
        (f"{OPENED}.[1][2]\n[1] {A}\n[2] {B}", [(A, OPENED), (B, OPENED)]),
        (f"{OPENED}.[1] {FLOORS}.\n\n[1] {A}\n[2] {B}", [(A, OPENED), (B, None)]),
        (f"{OPENED}. {FLOORS}.\n\nSources:\n- {A}\n- Guide: {B}", [(A, None), (B, None)]),
        (f"{OPENED}.\n\nSources:\n- {A}\n- Guide: {B}", [(A, OPENED), (B, OPENED)]),
        (f"{OPENED}. {FLOORS}.\n\nSource: {A}", [(A, None)]),
        (f"Hello.\n{OPENED}.\nBooking: {A}", [(A, None)]),
        (f"Hello. [The Hall]({A}) opened in 1889.", [(A, f"[The Hall]({A}) opened in 1889")]),
        (f"Hello. See **{A}**, it is free.", [(A, f"See **{A}**, it is free")]),
        (f"{OPENED} ({A}_(Leeds)).", [(f"{A}_(Leeds)", OPENED)]),
        (f"{OPENED} (www.hall.example).", [("www.hall.example", OPENED)]),
        (f"It costs €14.50. {OPENED} ({A}).", [(A, OPENED)]),
        (f"Hi. Prof. Li paid approx. 9 ({A}).", [(A, "Prof. Li paid approx. 9")]),
        (f"Hallo. Sie öffnete am 3. Mai 1889 ({A}).", [(A, "Sie öffnete am 3. Mai 1889")]),
        (f"はい。1889年に開館（{A}）。三階建て。{B}", [(A, "1889年に開館"), (B, "三階建て")]),
        (f"はい。詳細は{A}をご覧ください。", [(A, f"詳細は{A}をご覧ください")]),
        (f"开馆了。（来源：{A}）有三层【２】。\n\n参考资料：\n【２】{B}",
         [(A, "开馆了"), (B, "有三层")]),
        ("開館（https://ja.example/wiki/1889年の東京）。",
         [("https://ja.example/wiki/1889年の東京", "開館")]),
        (f"هل تعلم؟ افتتحت عام ١٨٨٩ [١].\n\nالمصادر:\n[١] {A}،", [(A, "افتتحت عام ١٨٨٩")]),
        (f"नमस्ते। यह 1889 में खुला ({A})।", [(A, "यह 1889 में खुला")]),
        (f"![A photo]({A}) Run `curl {B}` or read items[1].\n```\n{A}\n```", []),
    ],
)  # fmt: skip
def test_a_link_in_the_text_is_cited_for_its_statement(text, expected):
    assert citations(reading_of(PASTED, {"text": text})) == expected
    assert citations(reading_of("hosted_vllm", bodies.completion(text).body)) == expected


def test_the_cited_column_adds_to_the_text_and_numbers_its_markers():
    def cited(text):
        return citations(reading_of(PASTED, {"text": text, "cited": [A, B]}))

    assert cited(f"{OPENED}[1]. {FLOORS}[2].") == BOTH
    assert cited(f"{OPENED}[1]. {FLOORS}[3].") == [(A, None), (B, None)]
    assert cited(f"{OPENED} ({A}).") == [(B, None), (A, OPENED)]


def test_an_api_that_lists_its_pages_cites_no_other():
    text = f"{OPENED} ([hall][1]). {FLOORS} ([guide]({B})).\n\n[1]: {A}"
    search = {"type": "web_search_call", "action": {"sources": [{"url": A}]}}

    assert citations(reading_of("openai", bodies.responses(search, text=text).body)) == BOTH[:1]


def test_a_list_of_sources_under_an_answer_is_no_statement():
    text = f"{OPENED}[1]. {FLOORS}.\n\nSources:\n[1] The Hall\n[2] A guide"
    body = bodies.completion(text, top={"citations": [A, B]}).body

    assert citations(reading_of("perplexity", body)) == [(A, OPENED), (B, None)]


@pytest.mark.parametrize("scrap", ["6 of the guide", "4.0.6"])
def test_a_span_that_says_nothing_by_itself_is_widened_to_its_sentence(scrap):
    text = "Hello. This is version 4.0.6 of the guide. Goodbye."
    body = bodies.grounded().body
    body["candidates"][0]["content"]["parts"] = [{"text": text}]
    body["candidates"][0]["groundingMetadata"]["groundingSupports"][0]["segment"] = {"text": scrap}

    assert citations(reading_of("gemini", body))[0][1] == "This is version 4.0.6 of the guide"


TARGET = "https%3A%2F%2Fold-hall.example%2Ft%3Fid%3D1"


@pytest.mark.parametrize(
    "url",
    [
        f"https://www.google.co.uk/url?sa=t&q=&url={TARGET}&usg=x",
        "https://www.bing.com/ck/a?!&&p=1&u=a1aHR0cHM6Ly9vbGQtaGFsbC5leGFtcGxlL3Q_aWQ9MQ&ntb=1",
        f"//duckduckgo.com/l/?uddg={TARGET}&rut=1",
        f"https://lm.facebook.com/l.php?u={TARGET}%26fbclid%3D1&h=2",
        f"https://eur01.safelinks.protection.outlook.com/?url={TARGET}&data=1",
        f"https://www.youtube.com/redirect?event=video&q={TARGET}",
        f"https://www.yelp.com/biz_redir?url={TARGET}",
        f"https://r.search.yahoo.com/_ylt=A/RV=2/RU={TARGET}/RK=2/RS=x",
        f"https://translate.google.com/translate?sl=de&u={TARGET}",
        "https://old--hall-example.translate.goog/t?id=1&_x_tr_sl=de",
        "https://old--hall-example.cdn.ampproject.org/c/s/old-hall.example/t?id=1&amp_js_v=1",
        "https://www.google.com/amp/s/old-hall.example/t?id=1",
        "https://web.archive.org/web/20260101000000/http://old-hall.example/t?id=1",
        f"https://google.com/url?q=https://l.facebook.com/l.php%3Fu%3D{TARGET.replace('%', '%25')}",
    ],
)
def test_a_redirect_counts_for_the_target_in_its_address(url):
    (source,) = reading_of(PASTED, {"text": OPENED, "cited": [url]}).cited

    assert (source.url, source.page) == (url, "old-hall.example/t?id=1")
    assert source.domain == "old-hall.example"


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        (f"https://www.google.com/search?q={TARGET}", "google.com"),
        (f"https://www.facebook.com/sharer.php?u={TARGET}", "facebook.com"),
        (f"https://notgoogle.com/url?q={TARGET}", "notgoogle.com"),
        ("https://news.google.com/topics/a", "google.com"),
        ("https://rabbit.ly/a", "rabbit.ly"),
        ("https://hall.example/out?day=1", "hall.example"),
        ("https://youtu.be/a", "youtube.com"),
    ],
)
def test_an_address_that_only_mentions_another_counts_for_itself(url, domain):
    assert reading_of(PASTED, {"text": OPENED, "cited": [url]}).cited[0].domain == domain


@pytest.mark.parametrize(
    "url",
    [
        "https://t.co/a",
        "http://www.BIT.ly/a",
        "https://maps.app.goo.gl/a",
        "https://share.google/a",
        "https://news.google.com/rss/articles/CBMi?oc=5",
        "https://www.bing.com/ck/a?!&&p=1",
        "https://www.bing.com/ck/a?u=a1aHR0c",
        "https://www.google.com/url?q=opening+hours",
        "https://www.baidu.com/link?url=a",
        "https://l.instagram.com/?e=1",
        "https://archive.ph/Ab1Cd",
        "https://www.google.com/url?q=https://t.co/a",
    ],
)
def test_a_link_that_hides_its_target_has_no_page_and_no_domain(url):
    (source,) = reading_of(PASTED, {"text": OPENED, "cited": [url]}).cited

    assert (source.url, source.page, source.domain) == (url, None, None)


def test_a_route_is_part_of_a_page_and_an_anchor_is_not():
    ends = ["#/jobs", "/#!/jobs/?utm_source=a", "#/jobs:~:text=a", "#/prices", "#/", "#jobs"]

    cited = reading_of(PASTED, {"text": OPENED, "cited": [A + end for end in ends]}).cited

    routes = [each.page.removeprefix("hall.example/a") for each in cited]
    assert routes == ["#/jobs", "#/jobs", "#/jobs", "#/prices", "", ""]


@pytest.mark.parametrize(
    "cell",
    [
        f"[None, '{A}', nan, '{B}']",
        f"['', '{A}', ' ', '{B}', None]",
        f'[null, "{A}", NaN, "{B}"]',
        f"array([np.float64(nan), '{A}', <NA>, '{B}'], dtype=object)",
        f'c(NA, "{A}", NA, "{B}")',
        f"[None, {{'url': '{A}', 'title': None}}, {{'title': 'None'}}, {{'url': '{B}'}}]",
        f"[{{'url': None}}, {{'title': 'a', 'url': '{A}'}}, None, {{'url': '{B}'}}]",
        f"[None, {A}, nan, {B}]",
        f"N/A | {A} | | {B}",
        f",{A},,{B}",
    ],
)
def test_a_gap_in_a_list_keeps_its_place(cell):
    text = f"It is old [1]. {OPENED} [2]. It is red [3]. {FLOORS} [4]."

    assert citations(reading_of(PASTED, {"text": text, "cited": [cell]})) == BOTH


@pytest.mark.parametrize("marker", ["[citation:{}]", "【{}†source】"])
@pytest.mark.parametrize("listed", [True, False])
def test_the_markers_of_other_apps_have_their_statements(marker, listed):
    text = f"{OPENED}{marker.format(1)}. {FLOORS}{marker.format(2)}."
    row = {"text": f"{text}\n\n[1] {A}\n[2] {B}"} if listed else {"text": text, "cited": [A, B]}

    assert citations(reading_of(PASTED, row)) == BOTH


@pytest.mark.parametrize(
    ("text", "second"),
    [
        (f"{OPENED}¹². {FLOORS}.", OPENED),
        (f"{OPENED}¹.", None),
        (f"{OPENED}¹. It has 200 m², at 9 €/m², on 3 mi² and 2 × 10².", None),
        (f"{OPENED}¹. {FLOORS}【2†L5-L9】.", None),
        (
            f'{OPENED}[1].\n<span style="display:none">[2]</span>\n\n<div align="center">⁂</div>',
            None,
        ),
        (f'{OPENED}[1]. {FLOORS}.<span style="display:none">[^2]</span>', None),
    ],
)
def test_only_a_marker_that_a_reader_sees_as_one_gives_a_statement(text, second):
    reading = reading_of(PASTED, {"text": f"{text}\n\n(1) Hall. {A}\n(2) Guide. {B}"})

    assert citations(reading) == [(A, OPENED), (B, second)]
