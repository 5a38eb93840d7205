"""Web sites on loopback, and studies whose answers cite them."""

import json

from support.provider import Provider, Reply, Request, _Handler, chat
from support.studies import APP, command, table, tickets, write_rows

HTML = {"content-type": "text/html; charset=utf-8"}
RIGHT, WRONG = "An adult ticket costs €14.50.", "An adult ticket costs €19."
UNQUOTED = "Our cloakroom takes umbrellas and rucksacks."


def page(*paragraphs, title="Visit the museum", status=200, **headers):
    body = "".join(f"<p>{each}</p>" for each in (*paragraphs, UNQUOTED))
    markup = f"<html><head><title>{title}</title></head><body><main>{body}</main></body></html>"
    return Reply(markup.encode(), status, HTML | headers)


def moved(location, **headers):
    return Reply(b"", 302, {"location": location, **headers})


def robots(text, status=200):
    return Reply(text.encode(), status, {"content-type": "text/plain"})


class _Pages(_Handler):
    def do_GET(self):
        self.headers["content-length"] = "0"
        self.do_POST()


class Site(Provider):
    """`pages` has, by path, a Reply or a function that returns one."""

    def __init__(self, pages=(), tls=None):
        self.pages = dict(pages)
        super().__init__(self._page, tls)
        self.RequestHandlerClass = _Pages

    def _page(self, request: Request):
        found = self.pages.get(request.path, Reply(b"", 404))
        return found() if callable(found) else found

    @property
    def paths(self):
        return [each.path for each in self.requests if each.path != "/robots.txt"]


def citing(*statements):
    """Return the row of an answer. Each statement is its text, and then the URLs that it cites."""
    blocks = [
        {"type": "text", "text": text, "citations": [{"url": url} for url in urls]}
        for text, *urls in statements
    ]
    spaced = [each for block in blocks for each in (block, {"type": "text", "text": " "})][:-1]
    body = {"model": "made-up", "content": spaced, "stop_reason": "end_turn"}
    return {"response": body, "provider": "anthropic", "status": 200}


def study_citing(folder, *rows, assistant=APP, keys=None, **collection):
    """Import an answer for each row. A URL stands for the right price with that citation."""
    rows = [citing((RIGHT, row)) if isinstance(row, str) else row for row in rows]
    study = tickets(folder, len(rows), assistant, keys=keys, **collection)
    command("import", study, write_rows(study, *rows))
    return study


def fetch(study, *options, status=0):
    return command("fetch", study, "--allow-private", "--delay", 0, *options, status=status)


def cited(study, *columns):
    rows = [row for row in table(study, "sources") if row["role"] == "cited"]
    return [tuple(row[c] for c in columns) if columns[1:] else row[columns[0]] for row in rows]


def judged_by(server, verdict, **settings):
    """Return a study's keys for a judge that passes on answers, and gives `verdict` on pages."""

    def reply(request):
        told = json.loads(request.json["messages"][-1]["content"])
        given = verdict(told)
        return given if isinstance(given, Reply) else chat(json.dumps(given))

    server.answer = reply
    judge = {"use": "judge", "model": "hosted_vllm/judge", "api_base": server.url + "/v1"}
    return {"scoring": {"scorers": [{"use": "rules"}, judge | {"decides": "open"} | settings]}}
