"""Street addresses. An answer may leave out parts of one, but not change any."""

from collections.abc import Iterator, Sequence

from answerprobe.values.kinds.address import dense, extent, spaced
from answerprobe.values.kinds.address.parts import Address
from answerprobe.values.kinds.base import Judgment, Kind, Mention, MisfitError
from answerprobe.values.text.answer import Answer
from answerprobe.values.text.language import load_language
from answerprobe.values.text.language_files import NEUTRAL
from answerprobe.values.text.layout import Span
from answerprobe.values.text.tokens import DENSE_SIGN, is_dense, is_word, split

_LONGEST = 300


def find(answer: Answer, registered: Sequence[Address]) -> Iterator[Mention[Address]]:
    # A street without a name, like `Carrera 7`, is found only when it stands word for word.
    for address in (one for one in registered if not one.street):
        words = split(address.text)
        for at in answer.occurrences(words):
            answer.take(at, at + len(words))
            yield Mention(at, at + len(words), (address,))
    if DENSE_SIGN.search(answer.text):
        yield from dense.find(answer, registered)
    yield from extent.find(answer, registered)


def parse(typed: str) -> Address:
    text = ", ".join(" ".join(line.split()).rstrip(",") for line in typed.splitlines() if line)
    written = Answer(text[:_LONGEST], load_language(NEUTRAL))
    if len(text) > _LONGEST or not any(map(is_word, written.words)):
        raise MisfitError(f"{typed!r} is no address. Write one like 'Hafenstraße 12, Hamburg'.")
    if any(map(is_dense, written.words)):
        return dense.read(written.text)._replace(text=text)
    return spaced.read(written, Span(0, len(written)), extent.registered_street(written))._replace(
        text=text
    )


def compare(stated: Address, registered: Address, _: None) -> Judgment:
    if stated.dense != registered.dense:
        return Judgment("unverifiable", "it is written in another script")
    return dense.compare(stated, registered) if stated.dense else spaced.compare(stated, registered)


KIND = Kind(
    parse=parse,
    spell=lambda address: address.text,
    find=find,
    compare=compare,
    changes=True,
    self_evident=True,
    several=True,
)
