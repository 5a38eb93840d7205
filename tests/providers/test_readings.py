"""What is read from each route's response: outcome, cited and retrieved."""

import pytest
from support import bodies
from support.bodies import CITED, FETCHED, QUERY, REDIRECT, SAID
from support.provider import Reply
from support.studies import APP, assistant, command, table, tickets, write_rows

OPENAI, CLAUDE, GEMINI = "openai/gpt-5", "anthropic/claude-sonnet-4-5", "gemini/gemini-2.5-flash"


@pytest.fixture
def ask(tmp_path, provider):
    def ask(model, *replies, search=True, **conditions):
        provider.answer = list(replies)
        asked = assistant(provider, model=model, search=search, terms_accepted=True, **conditions)
        study = tickets(tmp_path, 1, asked, attempts=1)
        command("run", study)
        command("verify", study)
        return study, table(study, "answers")[0]

    return ask


def assert_cites_the_statement(study, row):
    (cited,) = [source for source in table(study, "sources") if source["role"] == "cited"]
    assert cited["statement"].startswith(SAID)
    assert cited["statement"] == row["text"][cited["start"] : cited["end"]]
    assert cited["domain"] == "example.co.jp"
    assert (row["model"], row["searched"]) == ("returned", True)
    assert "think" not in row["text"]


@pytest.mark.parametrize(
    ("model", "reply", "cited", "retrieved"),
    [
        (OPENAI, bodies.web_search(), CITED, [FETCHED]),
        (OPENAI, bodies.web_search(bodies.utf16_units), CITED, [FETCHED]),
        (OPENAI, bodies.web_search(sources=None), CITED, None),
        ("openai/gpt-4o-search-preview", bodies.annotated(), CITED, None),
        (CLAUDE, bodies.message(), CITED, [FETCHED]),
        (GEMINI, bodies.grounded(), REDIRECT, None),
        ("perplexity/perplexity/sonar", bodies.agent(), CITED, [FETCHED]),
        ("xai/grok-4", bodies.web_search(), CITED, [FETCHED]),
        ("openrouter/openai/gpt-5", bodies.annotated(), CITED, None),
        ("groq/openai/gpt-oss-120b", bodies.browsed(), CITED, [FETCHED]),
        ("hosted_vllm/gateway", bodies.sonar(), CITED, [FETCHED]),
    ],
)
def test_a_citation_after_an_emoji_names_its_japanese_statement(
    ask, model, reply, cited, retrieved
):
    study, row = ask(model, reply)

    assert (row["cited"], row["retrieved"]) == ([cited], retrieved)
    assert_cites_the_statement(study, row)


@pytest.mark.parametrize(
    ("name", "reply", "retrieved"),
    [
        ("perplexity", bodies.sonar(), [FETCHED]),
        ("mistral", bodies.conversation(), None),
        ("gemini", bodies.interaction(), None),
    ],
)
def test_formats_that_cannot_be_asked_can_be_imported(tmp_path, name, reply, retrieved):
    study = tickets(tmp_path, 1, APP)
    raw = {"response": reply.body, "provider": name, "status": 200}
    command("import", study, write_rows(study, raw))

    (row,) = table(study, "answers")

    assert (row["cited"], row["retrieved"]) == (
        [REDIRECT if name == "gemini" else CITED],
        retrieved,
    )
    assert_cites_the_statement(study, row)


def test_mistral_reasoning_is_not_the_answer(ask):
    chunks = [{"type": "thinking", "thinking": []}, {"type": "text", "text": bodies.TEXT}]

    _, row = ask("mistral/mistral-small-2603", bodies.completion(chunks), search=False)

    assert (row["text"], row["searched"]) == (bodies.TEXT, False)


def test_an_answer_that_cites_nothing_keeps_what_it_retrieved(ask):
    _, row = ask(OPENAI, bodies.web_search(cites=False))

    assert (row["cited"], row["retrieved"], row["queries"]) == ([], [FETCHED, CITED], [QUERY])


def test_search_that_is_offered_need_not_run(ask):
    _, row = ask(OPENAI, bodies.responses(text=bodies.TEXT))

    assert (row["search"], row["searched"], row["retrieved"]) == (True, False, [])


def test_a_server_that_shows_no_search_is_not_said_to_have_made_none(ask):
    study, row = ask("hosted_vllm/gateway", bodies.completion(bodies.TEXT))

    assert (row["searched"], row["retrieved"]) == (None, None)
    assert [source["role"] for source in table(study, "sources")] == ["not_observable"]


def test_two_spellings_of_a_page_are_one_page(ask):
    tagged = [{"url": CITED.replace("www.", "") + "/?utm_source=openai#top"}]

    study, row = ask(OPENAI, bodies.web_search(sources=tagged))

    assert row["retrieved"] == []
    assert table(study, "sources")[0]["url"] == CITED


def incomplete(reason):
    return bodies.responses(status="incomplete", incomplete_details={"reason": reason})


@pytest.mark.parametrize(
    ("model", "reply", "outcome"),
    [
        (OPENAI, incomplete("max_output_tokens"), "truncated"),
        (OPENAI, incomplete("content_filter"), "refused"),
        (OPENAI, bodies.responses(status="failed", error={"message": "Oops"}), "failed"),
        (CLAUDE, bodies.message(stop="max_tokens"), "truncated"),
        (CLAUDE, bodies.message(stop="refusal"), "refused"),
        (CLAUDE, bodies.message([]), "failed"),
        (GEMINI, bodies.grounded("MAX_TOKENS"), "truncated"),
        (GEMINI, bodies.grounded("RECITATION"), "refused"),
        (GEMINI, bodies.grounded("SOMETHING_NEW"), "failed"),
        (GEMINI, Reply({"promptFeedback": {"blockReason": "SAFETY"}}), "refused"),
        ("openrouter/openai/gpt-5", bodies.completion(None, refusal="No."), "refused"),
        ("openrouter/openai/gpt-5", bodies.completion("Hi", top={"error": "Gone"}), "failed"),
    ],
)
def test_an_http_200_need_not_be_an_observation(ask, model, reply, outcome):
    study, row = ask(model, reply)

    assert (row["outcome"], row["result"]) == (outcome, None)
    assert table(study, "sources") == []


def test_a_paused_turn_continues_and_reads_as_one_answer(ask, provider):
    paused = bodies.message(bodies.SEARCH_BLOCKS, "pause_turn")

    study, row = ask(CLAUDE, paused, bodies.message(bodies.TEXT_BLOCKS))

    first, second = (request.json for request in provider.requests)
    turn = {"role": "assistant", "content": bodies.SEARCH_BLOCKS}
    assert second == first | {"messages": [*first["messages"], turn]}
    assert (row["cited"], row["retrieved"]) == ([CITED], [FETCHED])
    (attempt,) = table(study, "attempts")
    assert (len(attempt["responses"]), attempt["input_tokens"]) == (2, 200)


def test_a_turn_that_never_ends_is_cut_off_at_the_cap(ask, provider):
    _, row = ask(CLAUDE, bodies.message(stop="pause_turn"))

    assert (row["outcome"], len(provider.requests)) == ("truncated", 6)


def continued(text, tokens):
    candidate = {"finishReason": "CONTINUATION", "continuationToken": "next"}
    candidate["content"] = {"parts": [{"text": text}]}
    return Reply({"candidates": [candidate], "usageMetadata": {"candidatesTokenCount": tokens}})


def test_an_answer_that_gemini_continues_is_bought_once_and_reads_as_one(ask, provider):
    study, row = ask(GEMINI, continued("Hello. ", 7), bodies.grounded())

    first, second = (request.json for request in provider.requests)
    assert second == first | {"continuationToken": "next"}
    assert row["text"] == f"Hello. {bodies.TEXT}"
    assert_cites_the_statement(study, row)
    assert table(study, "attempts")[0]["output_tokens"] == 7


def test_gemini_is_not_continued_past_the_registered_limit(ask, provider):
    _, row = ask(GEMINI, continued("Hello. ", 60), max_tokens=100)

    assert (row["outcome"], len(provider.requests)) == ("truncated", 2)
