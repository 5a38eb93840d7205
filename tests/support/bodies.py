"""Synthetic responses in each wire format, written for these tests from the documented shapes.

Each says SAID, cites CITED for it, and where the format can show that, also fetched FETCHED.
"""

from support.provider import Reply

OPENING = "🎟️ ようこそ。\n\n"
SAID = "入場料は1,500円です"
CITED = "https://www.museum.example.co.jp/tickets"
FETCHED = "https://blog.example.org/visit"
QUERY = "入場料"
TEXT = f"{OPENING}{SAID}。"
LINK = f"([museum]({CITED}))"
LINKED = f"{OPENING}{SAID} {LINK}。"
RESULTS = [{"id": 7, "url": FETCHED, "title": "Blog"}, {"id": 3, "url": CITED, "title": "Tickets"}]


def link_citation(units=len):
    start = units(LINKED[: LINKED.index(LINK)])
    return {"url": CITED, "title": "Tickets", "start_index": start, "end_index": start + len(LINK)}


def utf16_units(text):
    return len(text.encode("utf-16-le")) // 2


def responses(*items, text=LINKED, annotations=(), **fields):
    part = {"type": "output_text", "text": text, "annotations": list(annotations)}
    reasoning = {"type": "reasoning", "summary": [{"text": "Let me think."}]}
    output = [reasoning, *items, {"type": "message", "content": [part]}]
    return Reply({"model": "returned", "status": "completed", "output": output} | fields)


def web_search(units=len, sources=RESULTS, cites=True):
    action = {"type": "search", "query": QUERY, "sources": sources}
    call = {"type": "web_search_call", "status": "completed", "action": action}
    if not cites:
        return responses(call, text=TEXT)
    return responses(call, annotations=[{"type": "url_citation"} | link_citation(units)])


def agent():
    search = {"type": "search_results", "queries": [QUERY], "results": RESULTS}
    return responses(search, text=f"{OPENING}{SAID}[3]。")


def completion(text, *, top=None, **message):
    choice = {"message": {"content": text, **message}, "finish_reason": "stop"}
    return Reply({"model": "returned", "choices": [choice]} | (top or {}))


def annotated():
    citation = {"type": "url_citation", "url_citation": link_citation()}
    return completion(LINKED, annotations=[citation])


def sonar():
    top = {"citations": [FETCHED, CITED], "search_results": RESULTS}
    return completion(f"<think>Perhaps [1].</think>{OPENING}{SAID}[2]。", top=top)


def browsed():
    tools = [
        {"type": "browser_search", "search_results": {"results": RESULTS}},
        {"type": "browser.open", "search_results": {"results": RESULTS[1:]}},
    ]
    return completion(f"{OPENING}{SAID}【1†L7-L12】。", executed_tools=tools)


SEARCH_BLOCKS = [
    {"type": "thinking", "thinking": "Let me think.", "signature": "abc"},
    {"type": "server_tool_use", "name": "web_search", "input": {"query": QUERY}},
    {"type": "web_search_tool_result", "content": RESULTS},
]
TEXT_BLOCKS = [
    {"type": "text", "text": OPENING},
    {"type": "text", "text": SAID, "citations": [{"url": CITED, "title": "Tickets"}]},
    {"type": "text", "text": "。"},
]


def message(blocks=(*SEARCH_BLOCKS, *TEXT_BLOCKS), stop="end_turn"):
    usage = {"input_tokens": 100, "output_tokens": 10}
    return Reply({"model": "returned", "content": blocks, "stop_reason": stop, "usage": usage})


REDIRECT = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/made-up"


def grounded(finish="STOP"):
    start = len(OPENING.encode())
    segment = {"startIndex": start, "endIndex": start + len(SAID.encode())}
    grounding = {
        "webSearchQueries": [QUERY],
        "groundingChunks": [{"web": {"uri": REDIRECT, "title": "example.co.jp"}}],
        "groundingSupports": [{"segment": segment, "groundingChunkIndices": [0]}],
    }
    content = {"parts": [{"text": "Let me think.", "thought": True}, {"text": TEXT}]}
    candidate = {"content": content, "finishReason": finish, "groundingMetadata": grounding}
    return Reply({"modelVersion": "returned", "candidates": [candidate]})


def conversation():
    chunks = [{"type": "text", "text": TEXT}, {"type": "tool_reference", "url": CITED}]
    search = {"type": "tool.execution", "name": "web_search"}
    output = {"type": "message.output", "model": "returned", "content": chunks}
    return Reply({"outputs": [search, output]})


def interaction():
    start = len(OPENING.encode())
    place = {"start_index": start, "end_index": start + len(SAID.encode())}
    citation = {"type": "url_citation", "url": REDIRECT, "title": "example.co.jp"} | place
    steps = [
        {"type": "thought", "summary": [{"type": "text", "text": "Let me think."}]},
        {"type": "google_search_call", "arguments": {"queries": [QUERY]}},
        {
            "type": "model_output",
            "content": [{"type": "text", "text": TEXT, "annotations": [citation]}],
        },
    ]
    return Reply({"model": "returned", "status": "completed", "steps": steps})
