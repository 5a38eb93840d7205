"""Studies of made-up museums, with answers that are imported and then scored for real."""

import json

from support.studies import CREDITS

from answerprobe import Study

RIGHT, WRONG, VAGUE = "Adults pay €14.50.", "Adults pay €99.00.", "I could not find the price."
FAILED, REFUSED = {"outcome": "failed"}, {"outcome": "refused"}


def app(name, /, **conditions):
    return {"id": name, "access": "manual", "model": "made-up", "search": False} | conditions


def ticket(number, **fields):
    return {
        "id": f"f{number}",
        "subject": f"Museum {number}",
        "label": "adult ticket",
        "kind": "money",
        "value": "14.50 EUR",
        "source": f"https://museum{number}.example/tickets",
    } | fields


def asking(count, language="en"):
    questions = [
        {"id": f"q{n}", "text": f"What does an adult pay at Museum {n}?", "facts": [f"f{n}"]}
        for n in range(count)
    ]
    return {"language": language, **CREDITS, "questions": questions}


def rows(assistant, answers, **shared):
    """Answer question 0, 1 and so on. A list holds the repeats of one question."""
    for number, answer in enumerate(answers):
        for repeat, each in enumerate(answer if isinstance(answer, list) else [answer], 1):
            about = {"assistant": assistant, "question": f"q{number}", "repeat": repeat}
            yield about | shared | ({"text": each} if isinstance(each, str) else each)


def build(folder, answers, *, assistants, questionsets, facts=(), name="made-up", **keys):
    study = Study(
        name=name,
        assistants=assistants,
        questionsets=questionsets,
        facts=facts,
        archive=folder / "study.sqlite",
        **keys,
    )
    shared = {"language": "en", "collected_at": "2026-01-02T10:00:00Z"}
    path = folder / "rows.jsonl"
    path.write_text("".join(json.dumps(shared | row) + "\n" for row in answers))
    study.import_answers(path, progress=False)
    return study


def tickets(folder, *, search=False, facts=None, repeats=1, **answers):
    """Each keyword is an assistant, with its answers about the ticket of one museum each."""
    count = max(map(len, answers.values()))
    return build(
        folder,
        [row for name, own in answers.items() for row in rows(name, own)],
        assistants=[app(name, search=search, model=name) for name in answers],
        questionsets=[asking(count)],
        facts=facts or [ticket(number) for number in range(count)],
        repeats=repeats,
    )


def searching(text, cited=(), retrieved=(), model="made-up-1"):
    """Return a Responses body that shows its fetches, or none if there are no pages."""
    span = {"type": "url_citation", "start_index": 0, "end_index": len(text)}
    part = {"type": "output_text", "text": text, "annotations": [span | {"url": u} for u in cited]}
    sources = [{"type": "url", "url": url} for url in (*cited, *retrieved)]
    action = {"type": "search", "query": "museum ticket", "sources": sources}
    calls = [{"type": "web_search_call", "status": "completed", "action": action}] * bool(sources)
    output = [*calls, {"type": "message", "content": [part]}]
    body = {"status": "completed", "model": model, "output": output}
    return {"response": body, "provider": "openai", "status": 200}


def hiding(text, domains=(), model="made-up-2"):
    """Return a generateContent body, which hides its fetches and the pages that it cites."""
    redirect = "https://vertexaisearch.cloud.google.com/grounding-api-redirect/"
    grounding = {
        "webSearchQueries": ["museum ticket"],
        "groundingChunks": [{"web": {"uri": redirect + d, "title": d}} for d in domains],
        "groundingSupports": [
            {"segment": {"text": text}, "groundingChunkIndices": list(range(len(domains)))}
        ],
    }
    candidate = {"finishReason": "STOP", "content": {"parts": [{"text": text}]}}
    candidate |= {"groundingMetadata": grounding} if domains else {}
    body = {"candidates": [candidate], "modelVersion": model}
    return {"response": body, "provider": "gemini", "status": 200}
