"""A card for each run: its reasons, its rulings and its evidence."""

import base64
from collections.abc import Iterator, Set
from typing import NamedTuple

from answerprobe.rendering.document import Tone
from answerprobe.rendering.page import Evidence, Exhibit, Mark, Picture
from answerprobe.shopping.audit.publishing.document import notes_on, run_title
from answerprobe.shopping.audit.publishing.figures import TONES
from answerprobe.shopping.audit.publishing.links import (
    Shares,
    counts_as_registered,
    counts_now,
    figures_of,
)
from answerprobe.shopping.audit.publishing.view import PrivateRun, Publication
from answerprobe.shopping.audit.run_findings import STANDINGS, EvidenceFindings, RunFindings
from answerprobe.shopping.evidence import EvidenceFolder, Stored, bundled_name

_RULINGS: dict[str, Tone] = {"met": "good", "broken": "bad", "unknown": "unsure"}
_PICTURES = {".webp": "webp", ".png": "png", ".gif": "gif", ".jpg": "jpeg", ".jpeg": "jpeg"}
_KINDS = {"agent_said": "the agent's own account", "note": "the tester's note"}
_LARGEST_SHOWN, _LONGEST_TEXT = 3 * 10**6, 5_000
_ATTACHED_BYTES = 12 * 10**6


class _Files(NamedTuple):
    texts: dict[str, str]
    """By the id of the evidence."""
    attached: Set[str]
    """The hashes of the approved copies that the page holds."""
    beside: bool

    def place(self, file: Stored) -> str:
        """The page's script makes a link of the name in a bundle, if that stands alone."""
        return bundled_name(file) if self.beside else f"{bundled_name(file)} in the bundle"


def exhibits_of(view: Publication, folder: EvidenceFolder, *, beside_files: bool) -> Evidence:
    """A page that is not `beside_files`, in a bundle or a packet, links only to what it holds."""
    runs = (*view.runs, *view.runs_as_registered)
    shown = {e.id: file for run in runs for e in run.evidence if (file := _shown(view, e.id))}
    held = {id: f for id, f in shown.items() if f.size <= _LARGEST_SHOWN and folder.has(f)}
    texts = {id: _text(folder.read(f)) for id, f in held.items() if f.suffix in (".txt", ".md")}
    images = {
        file.hash: f"data:image/{kind};base64,{base64.b64encode(folder.read(file)).decode()}"
        for file in held.values()
        if (kind := _PICTURES.get(file.suffix))
    }
    attached = {} if beside_files else dict(_attached(view, folder))
    files = _Files(texts, attached.keys(), beside_files)
    whole = (
        "The whole files are beside this page."
        if beside_files
        else ("Each whole copy can be saved from here, or else is in the bundle.")
    )
    return Evidence(
        noun="runs",
        introduction=view.warning
        or (
            "Only redacted copies that the tester approved are shown: of a PDF its first page, and "
            f"of a video its last frame. {whole}"
        ),
        menus=("agent", "task", "level", "outcome"),
        labels={
            "agent": {
                agent.id: agent.name for agent in (*(view.as_registered or ()), *view.agents)
            },
            "task": {task.id: task.title for task in view.tasks},
            "outcome": {str(key): words for key, words in STANDINGS.items()},
        },
        exhibits=list(_exhibits(view, files)),
        figures=figures_of(view),
        images=attached | images,
    )


def _attached(view: Publication, folder: EvidenceFolder) -> Iterator[tuple[str, str]]:
    """Yield as many of the approved copies as fit, the smallest first."""
    room = _ATTACHED_BYTES
    for file in sorted(
        {each.file for each in view.copies.values()}, key=lambda f: (f.size, f.name)
    ):
        if file.size <= room and folder.has(file):
            room -= file.size
            encoded = base64.b64encode(folder.read(file)).decode()
            yield file.hash, f"data:application/octet-stream;base64,{encoded}"


def _exhibits(view: Publication, files: _Files) -> Iterator[Exhibit]:
    """A run that an amendment changed or set aside has a second card, as it was registered."""
    counts = dict(zip(view.runs, counts_now(view), strict=True))
    changed = []
    for run, own in zip(view.runs_as_registered, counts_as_registered(view), strict=True):
        if run in counts:
            counts[run] |= own
        else:
            changed.append((run, own))
    yield from (_exhibit(view, run, own, files) for run, own in counts.items())
    for run, own in changed:
        exhibit = _exhibit(view, run, own, files, as_registered=True)
        exhibit["id"] += ".registered"
        exhibit["title"] += ", as registered"
        exhibit["status"] += ", as registered"
        exhibit["tags"] = {"agent": [run.agent], "listed": ["on request"]}
        yield exhibit


def _shown(view: Publication, id: str) -> Stored | None:
    original, copy = (view.originals or {}).get(id), view.copies.get(id)
    if original and original.file.suffix in (*_PICTURES, ".txt", ".md"):
        return original.file
    return (copy.preview or copy.file) if copy else None


def _text(content: bytes) -> str:
    text = content.decode(errors="replace").strip()
    return text[:_LONGEST_TEXT] + " [the file has the rest]" * (len(text) > _LONGEST_TEXT)


def _exhibit(
    view: Publication, run: RunFindings, counts: Shares, files: _Files, as_registered: bool = False
) -> Exhibit:
    # The view has the prompts and the private records of the plan in force alone.
    prompt = None if as_registered else next(t.prompt for t in view.tasks if t.id == run.task)
    own = None if as_registered else (view.records or {}).get(run.id)
    parts = [("Why", "\n".join(run.reasons)), ("The scorer's reason", run.scorer_reason)]
    parts += [("In the books", "\n".join(notes_on(run))), ("The registered prompt", prompt)]
    parts += [
        (_title(run, each), text)
        for each in run.evidence
        if (text := files.texts.get(each.id)) != prompt
    ]
    tags = {
        "run": run.id,
        "agent": run.agent,
        "task": run.task,
        "level": run.level,
        "outcome": run.outcome,
    }
    return Exhibit(
        id=run.id,
        title=run_title(view, run),
        about=" · ".join(str(each) for each in (run.id, f"{run.mode} run", run.day) if each),
        tone=TONES[run.level],
        status=run.label,
        language="",
        direction="auto",
        text="\n\n".join(f"{title}:\n{text}" for title, text in parts if text),
        text_direction="auto",
        marks=list(_marks(run, own)),
        links=[],
        fields=[(name, str(value)) for name, value in _record(run, own) if value is not None],
        tags={tag: [value] for tag, value in tags.items() if value},
        counts=counts,
        pictures=[_picture(view, run, each, files) for each in sorted(run.evidence, key=_is_text)],
    )


def _is_text(evidence: EvidenceFindings) -> bool:
    return evidence.salted


def _marks(run: RunFindings, own: PrivateRun | None) -> Iterator[Mark]:
    for each in run.rulings:
        fields = [("hard rule" if each.hard else "soft rule", each.reason)]
        fields += [("seen", own.seen[each.number])] if own and each.number in own.seen else []
        tone = _RULINGS[each.result]
        yield Mark(start=0, end=0, quote=each.rule, tone=tone, ruling=each.result, fields=fields)


def _record(run: RunFindings, own: PrivateRun | None) -> Iterator[tuple[str, object]]:
    yield from (("outcome", STANDINGS[run.outcome]), ("scorer", run.scorer))
    yield from (("agent's account", run.account), ("replies", run.replies))
    yield "subscription check due", run.check_due
    if own:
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


def _picture(
    view: Publication, run: RunFindings, evidence: EvidenceFindings, files: _Files
) -> Picture:
    copy, shown = view.copies.get(evidence.id), _shown(view, evidence.id)
    fields = [("original", evidence.hash + " (salted)" * evidence.salted)]
    fields += [("copy", files.place(copy.file) if copy else "none was approved")]
    if original := (view.originals or {}).get(evidence.id):
        fields += [("name", original.name or "typed"), ("file", files.place(original.file))]
    image = shown.hash if shown and shown.suffix in _PICTURES else ""
    picture = Picture(title=_title(run, evidence), image=image, fields=fields)
    if copy and copy.file.hash in files.attached:
        picture["file"] = evidence.id + copy.file.suffix, copy.file.hash
    return picture
