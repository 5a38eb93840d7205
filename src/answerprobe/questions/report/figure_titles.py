"""What the list of a figure's answers says about that figure."""

from collections.abc import Mapping

from answerprobe.questions.findings.citations import cause_text
from answerprobe.questions.findings.figures import TITLES
from answerprobe.questions.report.links import BEFORE, NOW, REGISTERED, Figure
from answerprobe.rendering.page import Count
from answerprobe.rendering.wording import spaced

ORIGINS = {
    "page": "the page gives the same wrong value",
    "assistant": "the assistant departed from the page",
    "unknown": "unknown",
}
_ASKED = "asked facts", "stated correctly"
_QUESTIONS = "questions", "right"
_PAIRED = "Questions answered both {how} {{0}} and {how} {{1}}"
_ONCE = ". Each counts once, shared out between its answers"
_AS_SCORED = (
    ". A refusal in prose is paired, and is neither right nor wrong"
    ". These are the scorers' verdicts, which the figure corrects by a review"
)
_ESTIMATE = "The reviewed answers, from which the corrected rate is estimated for all"
_AGREEMENT = "Agreement of {0} with the verdicts"
_AT_WORST = ", if every unlabelled answer is a disagreement"
_UNDECIDED = ": the lower end of the range, which counts all that is unknown as wrong"

# For each figure: its title, what it counts, and what its hits are. A plain count has no hits.
_FIGURES = {
    "planned": ("Planned answers", "answers", ""),
    "observed": ("Observed answers", "answers", "observed"),
    "excluded": ("Excluded answers", "answers", "excluded"),
    "left_out": ("Answers that are in no rate", "answers", "left out"),
    "withdrawn": ("Answers that amendments took out of the figures", "answers", ""),
    "replaced": ("Answers that replaced a failure", "answers", ""),
    "adjudicated": ("Adjudicated answers", "answers", ""),
    "disputed": ("Disputed answers", "answers", ""),
    "asked": (TITLES["asked"], *_ASKED),
    "asked_span": (TITLES["asked"] + _UNDECIDED, "planned facts", "stated correctly"),
    "accuracy": (TITLES["accuracy"], "stated facts", "correct"),
    "accuracy_span": (TITLES["accuracy"] + _UNDECIDED, "stated or undecided facts", "correct"),
    "invented": (TITLES["invented"], "answers", "with an invented value"),
    "unverifiable": (TITLES["unverifiable"], "claims", "unverifiable"),
    "not_attempted": (TITLES["not_attempted"], "answers", "not attempted"),
    "wrong": (TITLES["wrong"], "answers", "with an error"),
    "undecided": ("Undecided facts", "asked facts", "undecided"),
    "claims": ("Claims", "claims", ""),
    "repeatability": (
        f"{TITLES['repeatability']}. A pair is counted at the later of its two answers",
        "pairs of repeats",
        "alike",
    ),
    "by_question": (TITLES["asked"] + _ONCE, *_QUESTIONS),
    "by_question_corrected": (TITLES["asked"] + _ONCE, *_QUESTIONS),
    "paired": (_PAIRED.format(how="by") + _ONCE, *_QUESTIONS),
    "paired_languages": (_PAIRED.format(how="in") + _ONCE, *_QUESTIONS),
    "paired_corrected": (_PAIRED.format(how="by") + _ONCE + _AS_SCORED, *_QUESTIONS),
    "paired_languages_corrected": (_PAIRED.format(how="in") + _ONCE + _AS_SCORED, *_QUESTIONS),
    "with_sources": ("Scored answers whose sources are counted", "answers", ""),
    "searched": (TITLES["searched"], "answers", "with a search"),
    "cited": (TITLES["cited"], "answers", "with a citation"),
    "cited_pages": ("Cited pages per answer", "cited pages", ""),
    "retrieved_pages": ("Retrieved pages per answer", "retrieved pages", ""),
    "cited_of_fetched": (TITLES["cited_of_fetched"], "fetched pages", "cited"),
    "citing": ("Answers that cite {1}", "answers", "with a citation of it"),
    "share": ("The share of {1} in the cited pages", "cited pages", "there"),
    "retrieving": ("Answers that retrieved {1}", "answers", "with an uncited page of it"),
    "fetched": ("Answers that fetched {1}", "answers", "with a citation of it"),
    "own_page": (TITLES["asked"] + ", where the fact's own page is {0}", *_ASKED),
    "own_site": (TITLES["asked"] + ", where the fact's site is {0}", *_ASKED),
    "overlap": (
        "Domains that {0} and {1} cite for one question. Shared ones are counted at the former",
        "cited domains",
        "shared",
    ),
    "dead": ("Dead links", "links", "dead"),
    "supported": ("Citations that support their statement", "citations", "supported"),
    "fully_supported": ("Answers whose citations all support them", "answers", "fully supported"),
    "links": ("Links that are {0}", "links", ""),
    "support": ("Citations whose statement is {0}", "citations", ""),
    "causes": ("Links that are neither live nor dead: {0}", "links", ""),
    "origins": ("Incorrect claims with a citation: {0}", "claims", ""),
    "with_names": ("Answers that were searched for names", "answers", ""),
    "naming": ("Answers that name any entity", "answers", "with a name"),
    "named": ("Answers that name {0}", "answers", "with the name"),
    "mentions": ("The share of {0} in the mentions", "mentions", "of it"),
    "ranked": ("Answers in which {0} has a rank", "answers", ""),
    "unclear": ("Answers in which the name {0} is unclear", "answers", ""),
    "prompted": ("Answers to a question that names {0}", "answers", ""),
    "reviewed": ("Answers whose review corrects the rates", "answers", "reviewed"),
    "corrected_asked": (_ESTIMATE, "asked facts", "correct by the review"),
    "corrected_wrong": (_ESTIMATE, "answers", "with an error by the review"),
    "draw": ("Draw {0} for review", "answers", ""),
    "agreement": (_AGREEMENT, "answers", "agreed on"),
    "agreement_at_worst": (_AGREEMENT + _AT_WORST, "answers", "agreed on"),
    "confusion": ("Answers that we call {1} and {0} calls {2}", "answers", ""),
    "mutual": ("Agreement between {0} and {1}", "answers", "agreed on"),
    "mutual_at_worst": ("Agreement between {0} and {1}" + _AT_WORST, "answers", "agreed on"),
    "coded": ("Answers coded under {0}", "answers", ""),
    "choice": ("{0}: {1}. Coders who differ share an answer", "answers", "so coded"),
}  # fmt: skip
_INHERITED = {
    **dict.fromkeys(("paired", "paired_languages"), "by_question"),
    **dict.fromkeys(("paired_corrected", "paired_languages_corrected"), "by_question_corrected"),
    **{name: name for name in ("citing", "share", "retrieving", "named", "mentions")},
}
_VIEWS = {NOW: "", REGISTERED: "As registered", BEFORE: "Before the author's changes"}


def inherited_by(figure: Figure) -> Figure | None:
    """Return the figure whose counts stand for this one's wherever an answer has none.

    Else every answer would hold a count for each entity, each domain and each other assistant.
    """
    name = _INHERITED.get(figure.name) if figure.about else None
    return Figure(name, (), figure.view) if name else None


def view_title(view: str) -> str:
    return _VIEWS.get(view, view.replace("round", "Round "))


def count_of(figure: Figure, assistants: Mapping[str, str], entities: Mapping[str, str]) -> Count:
    title, unit, hit = _FIGURES[figure.name]
    about = _worded(figure, assistants, entities)
    if about:
        title = title.format(*about) if "{" in title else f"{title}: {about[-1]}"
    count = Count(
        title=": ".join(filter(None, (view_title(figure.view), title))), unit=unit, hit=hit
    )
    if figure.name.startswith("paired"):
        count["by"] = "language" if "languages" in figure.name else "assistant"
        count["sides"] = list(figure.about)
    if inherited := inherited_by(figure):
        count["inherits"] = inherited.key
    return count


def _worded(
    figure: Figure, assistants: Mapping[str, str], entities: Mapping[str, str]
) -> list[str]:
    match figure.name, figure.about:
        case (("paired" | "paired_corrected" | "overlap"), ids):
            return [assistants.get(id, id) for id in ids]
        case (("named" | "mentions" | "ranked" | "unclear" | "prompted"), ids):
            return [entities.get(id, id) for id in ids]
        case (("own_page" | "own_site" | "links"), words):
            return list(map(spaced, words))
        case "confusion", (reviewer, *results):
            return [reviewer, *map(spaced, results)]
        case "causes", (cause,):
            return [cause_text(cause)]
        case "origins", (origin,):
            return [ORIGINS[origin]]
    return list(figure.about)
