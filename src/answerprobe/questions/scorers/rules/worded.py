"""The claims of an answer that are words: text facts and lists."""

from collections.abc import Iterator, Sequence

from answerprobe.questions.claims import Claim
from answerprobe.questions.scorers.rules.attribution.fit import Target
from answerprobe.questions.scorers.rules.lists import decide_list
from answerprobe.questions.scorers.rules.options import decide_option
from answerprobe.questions.scorers.rules.text.mending import Mended
from answerprobe.questions.scorers.rules.text.statements import Owners, Statements
from answerprobe.questions.scorers.rules.text.topic import Topic
from answerprobe.questions.scorers.rules.text.verdict import decide_text
from answerprobe.values.text.answer import Answer


def worded_claims(answer: Answer, targets: Sequence[Target]) -> Iterator[Claim]:
    """Yield at most one claim for each fact. The answer is read once for all of them."""
    worded = [target for target in targets if target.fact.kind in ("text", "list")]
    if not worded or not answer.layout.sentences:
        return
    values = [value for one in worded for value in (one.fact.value or "", *one.fact.accept)]
    mended = Mended(answer, values)
    owners = Owners(mended.wording, [target.fact for target in targets])
    for target in worded:
        topic = Topic(mended.wording, target.fact, asked=target.asked)
        if not (target.asked or topic.labelled_sentences):
            continue
        said = Statements(mended.wording, topic, owners)
        if decision := decide_list(said) or decide_option(said) or decide_text(said):
            yield Claim.quoting(
                answer.source,
                mended.offsets(decision.start, decision.end),
                fact=target.fact.id,
                kind=target.fact.kind,
                value=said.text.show(decision.start, decision.end),
                verdict=decision.verdict,
                reason=decision.reason,
            )
