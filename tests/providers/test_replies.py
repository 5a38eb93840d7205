"""Which part of a reply is the answer, how it ended, and whether it is worth another call."""

import json
from datetime import UTC, datetime

import pytest
from support import bodies
from support.bodies import CITED, FETCHED, REDIRECT, SAID, TEXT
from support.provider import Reply as Body
from support.provider import chat, error

from answerprobe.providers import diagnose, read
from answerprobe.providers.replies import Reply

GUESS, ANSWER = "I recall it costs €9.", "It costs €14.50."
FINAL = "<|start|>assistant<|channel|>final<|message|>"


def arrived(reply):
    return Reply(status=reply.status, headers=reply.headers, body=reply.content)


def reading_of(reply):
    return read("openrouter", [arrived(reply)], search_offered=True)


def statements(reading):
    return [(each.url, reading.text[each.start : each.end]) for each in reading.cited]


def gemini(*parts):
    reply = bodies.grounded()
    reply.body["candidates"][0]["content"]["parts"] = parts
    return reply


@pytest.mark.parametrize(
    "text",
    [
        f"<think>{GUESS}</think>\n\n{ANSWER}",
        f"{GUESS}\n</think>\n{ANSWER}",
        f"[THINK]{GUESS}[/THINK]{ANSWER}",
        f"<Thinking>{GUESS}</Thinking><thought>Or `not`.</thought> {ANSWER}",
        f"<think>{GUESS} ```</think>{ANSWER}",
        f"{ANSWER}\n<reasoning>{GUESS}",
        f"◁think▷{GUESS}◁/think▷{ANSWER}",
        f"<seed:think>{GUESS}</seed:think>{ANSWER}",
        f"<think>{GUESS}</think>\n<answer>\n{ANSWER}\n</answer>",
        f"<|START_THINKING|>{GUESS}<|END_THINKING|><|START_RESPONSE|>{ANSWER}<|END_RESPONSE|>",
        f"<|channel>thought\n{GUESS}<channel|>{ANSWER}",
        f"Here is my thought process:\n{GUESS}\nHere is my response:\n{ANSWER}",
        f"<|channel|>analysis<|message|>{GUESS}<|end|>{FINAL}{ANSWER}<|return|>",
        f"<|channel|>commentary to=browser <|constrain|>json<|message|>{GUESS}{FINAL}{ANSWER}",
        f"{GUESS}<|end|>{FINAL}{ANSWER}",
        f"analysis{GUESS}assistantfinal{ANSWER}",
    ],
)
def test_reasoning_is_no_part_of_the_answer_in_any_format(text):
    claude = bodies.message([{"type": "text", "text": text}])
    for reply in (chat(text), bodies.responses(text=text), claude, gemini({"text": text})):
        assert reading_of(reply).text == ANSWER


@pytest.mark.parametrize(
    "text",
    [
        "Some models wrap reasoning in <think> and </think> tags.",
        "Strip everything up to `</think>`, or `<|channel|>final<|message|>`.",
        "Like this:\n```\n<think>Hm.</think>\n```",
        '{"quote": "Done.</think> It is €9."}',
        "analysis of the price shows €9.",
    ],
)
def test_an_answer_about_such_tags_stays_whole(text):
    assert reading_of(chat(text)).text == text


@pytest.mark.parametrize("opening", ["[THINK]", "<|channel|>analysis<|message|>"])
def test_reasoning_alone_is_no_answer(opening):
    assert reading_of(chat(opening + GUESS)).outcome == "failed"
    assert reading_of(chat(opening + GUESS, "length")).outcome == "truncated"


def test_citations_move_with_the_text_and_those_of_reasoning_are_dropped():
    def block(text, url):
        return {"type": "text", "text": text, "citations": [{"url": url}]}

    blocks = [block(f"<thinking>{GUESS}</thinking>", FETCHED), block(ANSWER, CITED)]

    reading = reading_of(bodies.message(blocks))

    assert statements(reading) == [(CITED, ANSWER)]
    assert [each.url for each in reading.retrieved] == [FETCHED]


def test_commentary_is_no_part_of_the_answer():
    part = {"type": "output_text", "text": GUESS}
    narration = {"type": "message", "phase": "commentary", "content": [part]}

    assert reading_of(bodies.responses(narration, text=ANSWER)).text == ANSWER


def test_narration_before_a_search_is_dropped_and_a_plain_statement_stays():
    def text_of(before, after):
        first, last = ({"type": "text", "text": text} for text in (before, after))
        return reading_of(bodies.message([first, *bodies.SEARCH_BLOCKS, last])).text

    assert text_of(f"{GUESS} Now let me check for 2026.", ANSWER) == ANSWER
    assert text_of(f"{ANSWER} I'll look up the hours.", GUESS) == f"{ANSWER}\n\n{GUESS}"


AHEAD = "Sure! Let me look that up."
SAYS = {"type": "text", "text": AHEAD}
MESSAGE = {"type": "message", "content": [{"type": "output_text", "text": AHEAD}]}


def converse(*blocks, stop="end_turn"):
    return Body({"output": {"message": {"content": blocks}}, "stopReason": stop})


@pytest.mark.parametrize(
    "reply",
    [
        bodies.message([SAYS, *bodies.SEARCH_BLOCKS]),
        bodies.message([SAYS | {"text": "Hetkinen."}, *bodies.SEARCH_BLOCKS, SAYS | {"text": " "}]),
        bodies.responses(output=[MESSAGE, {"type": "web_search_call"}]),
        bodies.responses(output=[MESSAGE, {"type": "function_call"}]),
        chat(AHEAD, tool_calls=[{"type": "function"}]),
        Body(
            {
                "candidates": [
                    {"content": {"parts": [SAYS, {"functionCall": {}}]}, "finishReason": "STOP"}
                ]
            }
        ),
        converse({"text": AHEAD}, {"toolUse": {}}),
        chat("\u200b"),
        chat("\ufeff \u2060\ufe0f\u3164\0"),
    ],
)
def test_a_reply_that_holds_no_answer_is_no_observation(reply):
    fault = diagnose(arrived(reply), datetime.now(UTC))

    assert (reading_of(reply).outcome, fault.kind) == ("failed", "passing")


def test_an_answer_stands_though_a_tool_is_listed_after_it():
    google = gemini({"text": GUESS})
    del google.body["candidates"][0]["groundingMetadata"]["groundingSupports"]
    tools = {"executed_tools": [{"type": "search"}], "tool_calls": [{"type": "function"}]}
    cited = bodies.message([*bodies.message().body["content"], *bodies.SEARCH_BLOCKS])

    assert reading_of(google).text == reading_of(chat(GUESS, **tools)).text == GUESS
    assert reading_of(cited).text == TEXT


def test_converse_is_read_with_its_citations_and_in_its_own_words():
    citations = [{"location": {"web": {"url": CITED}}}, {"location": {"documentChar": {}}}]
    cited = {"citationsContent": {"content": [{"text": ANSWER[9:]}], "citations": citations}}

    reading = reading_of(converse({"text": ANSWER[:9]}, cited))

    assert (reading.text, reading.retrieved) == (ANSWER, None)
    assert statements(reading) == [(CITED, ANSWER)]
    for word in ("guardrail_intervened", "content_filtered"):
        blocked = reading_of(converse(stop=word))
        assert (blocked.outcome, blocked.reason) == ("refused", f"stopReason is {word}")


def test_text_is_not_glued_across_a_tool():
    before, tool = {"type": "text", "text": "For 2026."}, {"type": "server_tool_use", "name": "x"}
    mistral = bodies.conversation()
    mistral.body["outputs"].insert(0, {"type": "message.output", "content": "For 2026."})
    google = gemini(before, {"toolCall": {"toolType": "GOOGLE_SEARCH_WEB"}}, {"text": TEXT})
    segment = google.body["candidates"][0]["groundingMetadata"]["groundingSupports"][0]["segment"]
    segment |= {key: value + len("For 2026.") for key, value in segment.items()}

    for reply in (bodies.message([before, tool, *bodies.TEXT_BLOCKS]), mistral, google):
        reading = reading_of(reply)
        assert reading.text == f"For 2026.\n\n{TEXT}"
        assert statements(reading)[0][1].rstrip("。") == SAID


def failed(code, message="No."):
    return bodies.responses(status="failed", error={"code": code, "message": message})


def minimax(code, **fields):
    return Body(chat(ANSWER).body | {"base_resp": {"status_code": code}} | fields)


def azure():
    reply = error(400, "No.", "BadRequest")
    reply.body["error"]["innererror"] = {"code": "ResponsibleAIPolicyViolation"}
    return reply


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (chat(ANSWER, "end_turn"), "observed"),
        (chat(ANSWER, "STOP"), "observed"),
        (chat(ANSWER, "stop_sequence"), "observed"),
        (chat(ANSWER, "MAX_TOKENS"), "truncated"),
        (chat(ANSWER, "model_context_window_exceeded"), "truncated"),
        (chat(ANSWER, "guardrail_intervened"), "refused"),
        (failed("context_length_exceeded"), "truncated"),
        (failed("bio_policy"), "refused"),
        (failed("invalid_prompt"), "refused"),
        (bodies.responses(status="incomplete"), "truncated"),
        (bodies.responses(output=[MESSAGE | {"status": "incomplete"}]), "truncated"),
        (minimax(0), "observed"),
        (minimax(1027), "refused"),
        (error(400, code="SensitiveContentDetected"), "refused"),
        (error(400, code="OutputTextSensitiveContentDetected.Violence"), "refused"),
        (azure(), "refused"),
        (error(400, code="content_filter"), "refused"),
        (error(400, "Output blocked by content filtering policy"), "refused"),
        (error(403, 'This model requires moderation. Your input was flagged for "x"'), "refused"),
        (error(400, "Unknown parameter: content_filter"), "failed"),
        (error(403, "Your account was suspended for violating our usage policies"), "failed"),
        (error(404, "No endpoints match your data policy"), "failed"),
        (error(500, code="content_filter"), "failed"),
    ],
)
def test_a_settled_ending_is_no_failure(reply, outcome):
    assert reading_of(reply).outcome == outcome


def in_200(code, message="No.", **headers):
    return error(200, message, code, **headers)


@pytest.mark.parametrize(
    ("reply", "kind", "wait"),
    [
        (in_200(429, retry_after="7"), "rate_limit", 7),
        (minimax(1002, choices=None), "rate_limit", None),
        (minimax(1008, choices=None), "account", None),
        (in_200("429"), "rate_limit", None),
        (failed("rate_limit_exceeded"), "rate_limit", None),
        (in_200(None, "Too many requests"), "rate_limit", None),
        (in_200(402, "Insufficient credits: in_flight_budget_exhausted"), "rate_limit", None),
        (error(402, retry_after="3"), "rate_limit", 3),
        (error(402, "Insufficient credits", retry_after="3"), "account", None),
        (error(402), "account", None),
        (failed("insufficient_quota"), "account", None),
        (in_200(429, "Rate limit of 50 requests per day"), "account", None),
        (in_200("server_error", retry_after="7"), "passing", None),
        (bodies.grounded("PUP_LIMITED_DISABLED"), "account", None),
        (chat(ANSWER, "something_new"), "final", None),
        (chat(ANSWER, None), "final", None),
        (chat(ANSWER, "error"), "passing", None),
        (chat(""), "passing", None),
    ],
)
def test_a_failure_is_tried_again_only_if_it_may_pass(reply, kind, wait):
    fault = diagnose(arrived(reply), datetime.now(UTC))

    assert (reading_of(reply).outcome, fault.kind, fault.wait) == ("failed", kind, wait)


def claude_events():
    citation = {"type": "citations_delta", "citation": {"url": CITED}}
    yield {"type": "message_start", "message": {"content": [], "usage": {"input_tokens": 3}}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for delta in (citation, {"text": ANSWER[:5]}, {"text": ANSWER[5:]}):
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}


STREAMS = [
    [
        {"choices": []},
        {"choices": [{"delta": {"reasoning_content": GUESS, "content": None}}]},
        {"choices": [{"delta": {"content": ANSWER[:5]}}]},
        {"choices": [{"delta": {"content": ANSWER[5:]}, "finish_reason": "stop"}]},
    ],
    [
        {"type": "response.created", "response": {"status": "in_progress", "output": []}},
        {"type": "response.output_text.delta", "delta": ANSWER},
        {"type": "response.completed", "response": bodies.responses(text=ANSWER).body},
    ],
    list(claude_events()),
    [
        {"candidates": [{"content": {"parts": [{"text": ANSWER[:5]}]}}]},
        {"candidates": [{"content": {"parts": [{"text": ANSWER[5:]}]}, "finishReason": "STOP"}]},
    ],
]


@pytest.mark.parametrize("events", STREAMS)
@pytest.mark.parametrize(
    "frame", ["data: {}\n\n", ": wait\r\nevent: x\r\ndata:{}\r\n\r\n", "data: {}\n"]
)
def test_a_stream_is_read_only_if_it_is_whole(events, frame):
    def outcome(*sent, end="data: [DONE]\n\n"):
        body = "".join(frame.format(json.dumps(event)) for event in sent) + end
        reply = Reply(status=200, body=body.encode())
        reading = read("openai", [reply], search_offered=False)
        return reading.text or diagnose(reply, datetime.now(UTC)).kind

    assert outcome(*events) == outcome(*events, end="") == ANSWER
    assert outcome(*events[:-1]) == outcome(*events[:-1], end='data: {"cho') == "passing"
    assert outcome(*events[:-1], {"error": {"type": "rate_limit_error"}}) == "rate_limit"


def test_gemini_streams_a_list_and_its_interactions_count_bytes():
    listed = Reply(status=200, body=json.dumps(STREAMS[-1]).encode())

    assert read("gemini", [listed], search_offered=False).text == ANSWER
    assert statements(reading_of(bodies.interaction())) == [(REDIRECT, SAID)]
