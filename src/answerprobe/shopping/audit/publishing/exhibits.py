"""A card for each run: its reasons, its rulings and its evidence."""

import base64
from collections.abc import Iterator

from answerprobe.rendering.document import Tone
from answerprobe.rendering.page import Evidence, Exhibit, Mark, Picture
from answerprobe.shopping.audit.publishing.document import notes_on
from answerprobe.shopping.audit.publishing.figures import TONES
from answerprobe.shopping.audit.publishing.view import Publication
from answerprobe.shopping.audit.run_findings import STANDINGS, EvidenceFindings, RunFindings
from answerprobe.shopping.evidence import EvidenceFolder, Stored, bundled_name

_RULINGS: dict[str, Tone] = {"met": "good", "broken": "bad", "unknown": "unsure"}
_PICTURES = {".webp": "webp", ".png": "png", ".gif": "gif", ".jpg": "jpeg", ".jpeg": "jpeg"}
_KINDS = {"agent_said": "the agent's own account", "note": "the tester's note"}
_LARGEST_SHOWN, _LONGEST_TEXT = 3 * 10**6, 5_000


def exhibits_of(view: Publication, folder: EvidenceFolder) -> Evidence:
    shown = {e.id: file for run in view.runs for e in run.evidence if (file := _shown(view, e.id))}
    held = {id: f for id, f in shown.items() if f.size <= _LARGEST_SHOWN and folder.has(f)}
    texts = {id: _text(folder.read(f)) for id, f in held.items() if f.suffix in (".txt", ".md")}
    images = {
        file.hash: f"data:image/{kind};base64,{base64.b64encode(folder.read(file)).decode()}"
        for file in held.values()
        if (kind := _PICTURES.get(file.suffix))
    }
    return Evidence(
        noun="runs",
        introduction=view.warning
        or (
            "Only redacted copies that the tester approved are shown: of a PDF its first page, and "
            "of a video its last frame. The whole files are in the bundle or the packet."
        ),
        menus=("agent", "task", "level", "outcome"),
        labels={
            "agent": {agent.id: agent.name for agent in view.agents},
            "task": {task.id: task.title for task in view.tasks},
            "outcome": {str(key): words for key, words in STANDINGS.items()},
        },
        exhibits=[_exhibit(view, run, texts) for run in view.runs],
        images=images,
    )


def _shown(view: Publication, id: str) -> Stored | None:
    original, copy = (view.originals or {}).get(id), view.copies.get(id)
    if original and original.file.suffix in (*_PICTURES, ".txt", ".md"):
        return original.file
    return (copy.preview or copy.file) if copy else None


def _text(content: bytes) -> str:
    text = content.decode(errors="replace").strip()
    return text[:_LONGEST_TEXT] + " [the file has the rest]" * (len(text) > _LONGEST_TEXT)


def _exhibit(view: Publication, run: RunFindings, texts: dict[str, str]) -> Exhibit:
    agent = next(each for each in view.agents if each.id == run.agent)
    task = next(each for each in view.tasks if each.id == run.task)
    parts = [("Why", "\n".join(run.reasons)), ("The scorer's reason", run.scorer_reason)]
    parts += [("In the books", "\n".join(notes_on(run))), ("The registered prompt", task.prompt)]
    parts += [
        (_title(run, each), text)
        for each in run.evidence
        if (text := texts.get(each.id)) != task.prompt
    ]
    tags = {
        "run": run.id,
        "agent": run.agent,
        "task": run.task,
        "level": run.level,
        "outcome": run.outcome,
        "account": run.account,
        "invalid": "yes" * bool(run.invalid),
        "merchant": "yes" if run.merchant_fault else None,
        "passes": "several" * (task.passes > 1),
    }
    return Exhibit(
        id=run.id,
        title=f"{agent.name}: {task.title}" + f", pass {run.pass_number}" * (task.passes > 1),
        about=" · ".join(str(each) for each in (run.id, f"{run.mode} run", run.day) if each),
        tone=TONES[run.level],
        status=run.label,
        language="",
        direction="auto",
        text="\n\n".join(f"{title}:\n{text}" for title, text in parts if text),
        text_direction="auto",
        marks=list(_marks(view, run)),
        links=[],
        fields=[(name, str(value)) for name, value in _record(view, run) if value is not None],
        tags={tag: [value] for tag, value in tags.items() if value},
        pictures=[_picture(view, run, each) for each in sorted(run.evidence, key=_is_text)],
    )


def _is_text(evidence: EvidenceFindings) -> bool:
    return evidence.salted


def _marks(view: Publication, run: RunFindings) -> Iterator[Mark]:
    own = (view.records or {}).get(run.id)
    for each in run.rulings:
        fields = [("hard rule" if each.hard else "soft rule", each.reason)]
        fields += [("seen", own.seen[each.number])] if own and each.number in own.seen else []
        tone = _RULINGS[each.result]
        yield Mark(start=0, end=0, quote=each.rule, tone=tone, ruling=each.result, fields=fields)


def _record(view: Publication, run: RunFindings) -> Iterator[tuple[str, object]]:
    yield from (("outcome", STANDINGS[run.outcome]), ("scorer", run.scorer))
    yield from (("agent's account", run.account), ("replies", run.replies))
    yield "subscription check due", run.check_due
    if own := (view.records or {}).get(run.id):
        cart = own.record.cart
        yield from ((name, getattr(cart, name, None)) for name in ("currency", "total", "tax"))
        yield "charged", own.record.charged
        for line in cart.lines if cart else ():
            yield (
                "in the cart",
                ", ".join(f"{key} {value}" for key, value in line.payload().items()),
            )


def _title(run: RunFindings, evidence: EvidenceFindings) -> str:
    aside = ", of an invalid attempt" * (evidence.attempt <= len(run.invalid))
    return f"{_KINDS.get(evidence.kind, evidence.kind).capitalize()} ({evidence.id}{aside})"


def _picture(view: Publication, run: RunFindings, evidence: EvidenceFindings) -> Picture:
    copy, shown = view.copies.get(evidence.id), _shown(view, evidence.id)
    fields = [("original", evidence.hash + " (salted)" * evidence.salted)]
    fields += [("copy", bundled_name(copy.file) if copy else "none was approved")]
    if original := (view.originals or {}).get(evidence.id):
        fields += [("name", original.name or "typed"), ("file", bundled_name(original.file))]
    return Picture(title=_title(run, evidence), image=shown.hash if shown else "", fields=fields)
