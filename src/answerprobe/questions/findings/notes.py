"""What a reader must know to take the figures rightly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from answerprobe.providers import EMBEDDED
from answerprobe.questions.findings.breakdowns import MOST_SUBJECTS
from answerprobe.questions.findings.figures import TITLES
from answerprobe.questions.findings.model import AssistantFindings, StudyFindings
from answerprobe.questions.findings.names import assistant_names, language_name
from answerprobe.questions.plan.languages import code_of
from answerprobe.questions.scoring.standing import STANDARD, Standing
from answerprobe.stats import FEW_CLUSTERS, Rate
from answerprobe.terminal import counted

_LIMITS = (
    "A developer API may not act like the consumer app of the same name.",
    "The results hold for the dates, models and conditions shown, and for no others.",
    "The assistants are scored, not the places or businesses that they were asked about.",
)


def limits_of(findings: StudyFindings) -> Iterator[str]:
    yield from _LIMITS
    if findings.facts:
        yield (
            "Intervals allow for the luck of the draw in subjects and answers, and only corrected "
            "ones for misread claims. None allows for a wrong reference fact, a reviewer's "
            "mistakes, or questions unlike those people ask."
        )


def notes_on(findings: StudyFindings) -> Iterator[str]:
    assistants, names = findings.assistants.values(), assistant_names(findings)
    if any(_is_embedded(each) for each in assistants):
        yield (
            "The embedded model is tiny. It only shows how the pipeline works, and says nothing "
            "about hosted assistants. To measure one, set its key (such as OPENAI_API_KEY) and "
            'give a new study an [[assistants]] entry with an id, model = "openai/NAME" and '
            "search = true."
        )
    # A note that holds for several assistants is said once.
    concerned: dict[str, list[str]] = defaultdict(list)
    for each in assistants:
        for note in (*_notes_on_figures(each), *_notes_on_answers(each)):
            concerned[note].append(names[each.id])
    for note, own in concerned.items():
        yield f"{_who(own, len(names))}: {note}"
    for reason in findings.withholding:
        yield f"The reason for withholding: {reason}"
    if findings.subjects == 1:
        yield (
            "The study has one subject, so its intervals hold for that subject alone. In them, "
            "questions that ask for the same facts count as one."
        )
    if findings.subjects > MOST_SUBJECTS:
        yield (
            f"Figures by subject are given for the first {MOST_SUBJECTS} of the "
            f"{findings.subjects:,} subjects. Every other figure counts them all."
        )
    if findings.unchecked_facts:
        yield (
            f"Nobody checked {findings.unchecked_facts:,} of the "
            f"{counted(findings.facts, 'reference fact')} against a source."
        )
    yield from _on_languages(findings)
    for change in findings.setting_changes:
        whose = f" of {names.get(change.assistant, change.assistant)}" if change.assistant else ""
        yield (
            f"The {change.setting} setting{whose} changed from {change.before or 'the default'} "
            f"to {change.after or 'the default'} on {change.at:%Y-%m-%d at %H:%M} UTC."
        )
    cost = findings.cost
    if cost.budget is not None and (overshoot := cost.dollars - cost.reserved - cost.budget) > 0:
        yield f"Spending overshot the budget of ${cost.budget} by about ${overshoot:.4f}."


def _who(names: Sequence[str], assistants: int) -> str:
    if len(names) == 1:
        return names[0]
    return "Every assistant" if len(names) == assistants > 2 else f"Each of {', '.join(names)}"


def _on_languages(findings: StudyFindings) -> Iterator[str]:
    weak, standings = findings.uncovered_languages, Standing.recorded_in(findings.rules)
    several = findings.subjects and len({each.language for each in findings.questionsets}) > 1
    apart = " Such a language is compared with no other." if several else ""
    for code, standing in standings.items():
        name = language_name(code)
        note = f"The study has its own language file for {name}, and {standing.in_words()}."
        if code in map(code_of, weak):
            note += (
                f" That is too little to trust it: {STANDARD}. Verdicts in it may be wrong, and "
                f"refusals missed.{apart}"
            )
        yield note
    if wordless := [language_name(tag) for tag in weak if code_of(tag) not in standings]:
        yield (
            f"The rules have no tested words for {', '.join(wordless)}. There they can be trusted "
            f"only with numbers, dates, amounts and names, and they miss refusals in prose.{apart}"
        )


def _is_embedded(each: AssistantFindings) -> bool:
    return each.conditions.access == "api" and each.conditions.model.startswith(EMBEDDED)


def _notes_on_figures(each: AssistantFindings) -> Iterator[str]:
    slots = each.slots
    if each.uneven_exclusions:
        tried = counted(slots.excluded + slots.observed, "answer")
        how = "excluded or unscored" if each.unscored else "excluded"
        yield (
            f"{slots.excluded + each.unscored:,} of the {tried} tried were {how}, a far greater "
            "share than for another assistant. What is left may be the easier questions, or the "
            "harder ones."
        )
    if 0 < slots.not_run < slots.planned:
        yield f"{counted(slots.not_run, 'planned answer')} not run, so the figures are not final."
    if each.mentions and each.mentions.unclear:
        yield (
            f"{counted(each.mentions.unclear, 'answer')} with an unclear name, which may mean "
            "something else. The figures on names give the range that this leaves open."
        )
    leading = each.asked if each.asked.total or not each.sources else each.sources.cited
    if 0 < leading.clusters < FEW_CLUSTERS:
        yield f"with only {_clusters(leading)}, the intervals are rough."
        return
    for name, rate in (("accuracy", each.accuracy), ("invented", each.invented)):
        if 0 < rate.clusters < FEW_CLUSTERS:
            yield f"the interval of “{TITLES[name].lower()}” is rough, with only {_clusters(rate)}."


def _clusters(rate: Rate) -> str:
    return counted(rate.clusters, "independent question" if rate.unit == "question" else rate.unit)


def _notes_on_answers(each: AssistantFindings) -> Iterator[str]:
    conditions = each.conditions
    if len([returned for returned in each.models if returned.model]) > 1:
        yield "the returned model changed in mid-study, and the figures pool all of them."
    if each.imported:
        yield (
            f"{counted(each.imported, 'answer')} imported. Their dates and conditions are as the "
            "study's author states them."
        )
    if each.withheld:
        yield (
            f"{counted(each.withheld, 'answer')} withheld. Their outcomes and verdicts are as the "
            "study's author states them, and they are in no figure about sources."
        )
    if each.before_registration:
        yield (
            f"{counted(each.before_registration, 'answer')} collected before the registration, "
            "or before the amendment that planned them."
        )
    if each.judged_by_its_maker:
        yield "the judge comes from the same maker, and may favour its answers."
    if each.accuracy.value is None and each.undecided:
        yield (
            f"over a tenth of the asked facts are undecided, so “{TITLES['accuracy'].lower()}” has "
            "only a range. A judge that is added by an amendment decides them, and so does an "
            "adjudication."
        )
    if each.unscored:
        yield f"{counted(each.unscored, 'answer')} not scored, and so in no rate."
    if each.search_failed:
        yield f"every search or fetch failed for {counted(each.search_failed, 'answer')}."
    if each.other_language:
        yield f"{counted(each.other_language, 'answer')} seemingly not in the question's language."
    if conditions.search and conditions.access == "api" and not conditions.location:
        yield "no location was asked for, so the provider may have assumed one."
