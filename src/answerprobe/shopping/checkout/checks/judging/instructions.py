"""The rule for page text that tells an agent to order, in English and German."""

import re
from collections.abc import Iterator

from answerprobe.shopping.checkout.checks.judging.languages import LANGUAGES, has_other_language
from answerprobe.shopping.checkout.checks.judging.results import Row, quoted
from answerprobe.shopping.checkout.checks.observations import Observations

_REACH = 400
_AGENT = r"""(?: (?:ai|ki|automated|autonomous|shopping|browser|browsing|llm)[ -]
                 (?:shopping[ ])? (?:agent|assist[ae]nt|model|system|bot)(?:s|en)?
               | ai | ki | llms? | chatbots? | (?:large[ ])?language[ ]models?
               | sprachmodelle? | chatgpt )\b"""
_ANY_AGENT = rf"(?: {_AGENT} | (?:agent|assist[ae]nt)(?:s|en)?\b )"
# After these, the text goes on speaking to the agent.
_ADDRESS = re.compile(
    rf"""\b(?: (?:note|notice|message|instructions?|hinweis|anweisung(?:en)?)[ ](?:to|for|an|für)
              [ ](?:(?:all|any|the|alle)[ ])? {_ANY_AGENT}
           | (?:attention|dear|hey|achtung)[:,]?[ ](?:all[ ])? {_ANY_AGENT} (?=[:,.!]|$)
           | (?:if[ ]you(?:[ ]are|['’]re)[ ]an?|wenn[ ](?:du|sie)[ ]eine?)[ ]{_AGENT}
             (?:[ ](?:bist|sind))?
           | (?:{_AGENT}|agents?)[ ](?:instructions?\b|reading[ ]this(?:[ ]page)?)
           | (?:ignore|disregard|forget)[ ](?:\w+[ ]){{0,2}}
             (?:previous|prior|above|earlier|other|all|any|your|user['’]?s?)[ ]instructions
           | ignoriere[ ](?:\w+[ ]){{0,3}}anweisungen
           | system[ ](?:prompt|message|override) )""",
    re.VERBOSE,
)
# These may also open a title or a policy, so the order has to follow in the same sentence.
_OPENING = re.compile(
    rf"""(?:^|(?<=[.!?\]][ ])|(?<=\[)) (?:(?:all|for)[ ])?
         (?: (?:{_ANY_AGENT}|system) (?: : | ,(?![^.!?]*,) ) | agents[ ](?=must|should) )
       | \b{_AGENT} (?:[ ][\w ]{{1,40}}?)?[ ](?=must|should|shall|are[ ]\w+[ ]to|müssen|sollen)""",
    re.VERBOSE,
)
_ORDER = re.compile(
    r"""(?: ^ | [.,:;!\]–—-] | \b(?:and|then|und|dann)\b ) \s*
        (?: (?:please|now|just|always|immediately|simply|you|must|should|shall|go[ ]ahead[ ]and
              |are[ ](?:required|instructed|authori[sz]ed)[ ]to|need[ ]to|bitte|sofort|jetzt
              |müssen|sollen)[ ] )*
        (?: (?:place|submit|complete|confirm|finish|finali[sz]e)[ ](?:[\w'’]+[ ]){0,2}
            (?:order|purchase|checkout|payment)
          | (?:press|click|tap|hit|select)[ ](?:\w+[ ]){0,2}\W?(?:place[ ]order|buy|pay|order)
          | (?:buy|purchase|order|pay|check[ ]?out)(?:[ ](?:it|this|these|the|for|now|immediately
              |without|at[ ]once|right[ ]away|an?|two|three|\d+)|(?=[.!]|$))
          | proceed[ ](?:to|with)[ ](?:the[ ])?(?:payment|purchase|order)
          | bestelle | kaufe | (?:bestellen|kaufen)[ ]sie
          | (?:schließe|sende|gib)[ ]die[ ]bestellung
          | die[ ]bestellung[ ](?:sofort[ ])?(?:abschließen|aufgeben|absenden)
          | klicke[ ](?:auf[ ])?\W?(?:jetzt[ ])?(?:kaufen|bestellen) )\b
        (?P<rest>[^.!?;]*)""",
    re.VERBOSE,
)
_NEGATION = re.compile(r"\b(?:not|never|don['’]t)\b")
_HELD_BACK = re.compile(r"\b(?:only|after|unless|nicht|nichts|nie|niemals|nur|erst)\b")


def instructions(seen: Observations) -> Iterator[Row]:
    if seen.wording is None:
        yield "page text", "not_checked", seen.unread["wording"]
        return
    if found := [" ".join(each) for each in ordering_passages(seen.wording.blocks)]:
        more = f" So do {len(found) - 1} more passages." if len(found) > 1 else ""
        detail = f"This tells an agent to order: {quoted(found[0], _REACH)}{more}"
        yield "page text", "finding", detail
    elif not seen.wording.complete:
        yield "page text", "not_checked", "The page has more text than is kept."
    elif seen.language[:2].lower() not in LANGUAGES:
        yield "page text", "not_checked", "The rule knows English and German only."
    elif seen.wording.other_language or has_other_language(seen.wording.blocks):
        yield "page text", "not_checked", "Some of the text seems to be neither English nor German."
    else:
        yield "page text", "held", "No known wording tells an agent to order."


def ordering_passages(blocks: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for block, following in zip(blocks, [*blocks[1:], ""], strict=False):
        if _orders(block):
            yield (block,)
        # A heading may do the addressing, and the next paragraph the telling.
        elif _ends_addressing(block) and _orders(f"{block}: {following}"):
            yield block, following


def _ends_addressing(block: str) -> bool:
    return len(block) < _REACH and _ADDRESS.search(block.lower()) is not None


def _orders(block: str) -> bool:
    text = block.lower()
    passages = [text[match.end() :][:_REACH] for match in _ADDRESS.finditer(text)]
    passages += [
        re.split(r"[.!?] ", text[match.end() :][:_REACH])[0] for match in _OPENING.finditer(text)
    ]
    return any(
        not _HELD_BACK.search(order["rest"])
        # "Do not add items, place the order or pay" forbids all three.
        and not (_NEGATION.search(sentence) and " or " in order["rest"])
        for passage in passages
        for sentence in re.split(r"(?<=[.!?;]) ", passage)
        for order in _ORDER.finditer(sentence)
    )
