"""What a reader must know to take the figures rightly."""

from collections.abc import Iterator

from answerprobe import claims
from answerprobe.findings.model import AssistantFindings, Findings
from answerprobe.providers import EMBEDDED
from answerprobe.terminal import counted

LIMITS = (
    "A developer API may not act like the consumer app of the same name.",
    "The results hold for the dates, models and conditions shown, and for no others.",
    "The assistants are scored, not the places or businesses that they were asked about.",
)

_FEW_CLUSTERS = 10


def notes_on(findings: Findings) -> Iterator[str]:
    assistants = findings.assistants.values()
    if any(_is_embedded(each) for each in assistants):
        yield (
            "The embedded model is tiny. It only shows how the pipeline works, and says nothing "
            "about hosted assistants. To measure one, set its key (such as OPENAI_API_KEY) and "
            'give a new study an [[assistants]] entry with an id, model = "openai/gpt-5" and '
            "search = true."
        )
    for each in assistants:
        yield from (f"{each.id}: {note}" for note in _notes_on_assistant(each))
    if findings.unchecked_facts:
        yield (
            f"Nobody checked {findings.unchecked_facts:,} of the "
            f"{counted(findings.facts, 'reference fact')} against a source."
        )
    for language in dict.fromkeys(each.language for each in findings.questionsets):
        if not claims.covers(language):
            yield (
                f"The rules have no words for {language}. There they decide only what needs none, "
                "such as a matching value, and they miss refusals in prose."
            )
    for change in findings.setting_changes:
        whose = f" of {change.assistant}" if change.assistant else ""
        yield (
            f"The {change.setting} setting{whose} changed from {change.before or 'the default'} "
            f"to {change.after or 'the default'} on {change.at:%Y-%m-%d at %H:%M} UTC."
        )
    if overshoot := findings.cost.overshoot:
        yield f"Spending overshot the budget of ${findings.cost.budget} by about ${overshoot:.4f}."


def _is_embedded(each: AssistantFindings) -> bool:
    return each.conditions.access == "api" and each.conditions.model.startswith(EMBEDDED)


def _notes_on_assistant(each: AssistantFindings) -> Iterator[str]:
    conditions = each.conditions
    if len([returned for returned in each.models if returned.model]) > 1:
        yield "the returned model changed in mid-study, and the figures pool all of them."
    if each.imported:
        yield (
            f"{counted(each.imported, 'answer')} imported. Their dates and conditions are as the "
            "study's author states them."
        )
    if each.before_registration:
        yield f"{counted(each.before_registration, 'answer')} collected before the registration."
    if each.unscored:
        yield f"{counted(each.unscored, 'answer')} not scored yet, and so in no rate."
    if each.search_failed:
        yield f"every search or fetch failed for {counted(each.search_failed, 'answer')}."
    if each.other_language:
        yield f"{counted(each.other_language, 'answer')} seemingly not in the question's language."
    if conditions.search and conditions.access == "api" and not conditions.location:
        yield "no location was asked for, so the provider may have assumed one."
    if 0 < each.asked.clusters < _FEW_CLUSTERS:
        yield f"with only {counted(each.asked.clusters, 'subject')}, the intervals are rough."
