"""Find the statement that a citation supports."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from answerprobe.providers.sources.links import NUMBERS, Link, without_code
from answerprobe.providers.sources.notes import SOURCE_LABEL, Notes, Span, blanked

# Offsets are kept while the text is masked. A marker says nothing, and a link may be a noun.
_MARKER, _LINK = "\0", "\1"
_OTHER_MARKERS = re.compile(rf"{NUMBERS.pattern}|【[^】\n]{{0,200}}†[^】\n]{{0,200}}】|</?sup>")
_ONLY_TAGS = re.compile(r"^(?:</?(?:div|span|img|hr|p)\b[^<>\n]{0,500}>[^\w<\n\0\1]*+)++$", re.M)
_NO_WORDS = re.compile(r"[\W\d_]*|(?:[\w-]+\.)+[a-z]{2,}(?: ?\+\d+)?")
_LINKS = r"[\0\1]++(?:[,;、，| ]{1,3}[\0\1]++)*+"
_ASIDES = re.compile(
    rf"[(（\[](?:[^()（）\n\0\1:：]{{1,20}}[:：] ?|{SOURCE_LABEL} )?{_LINKS}[)）\]]"
    rf"|(?<!\w){SOURCE_LABEL} ?[:：][*_ ]{{0,4}}{_LINKS}"
)
_STOP = re.compile(r"[。！？।॥؟۔።။։][」』）”*]{0,4}|[.!?][*_\"'”’»)]{0,4}(?=[\s\0\1]|\Z)")
_FOLLOWING = re.compile(r"[ \u00a0]{1,4}[*_]{0,3}([^\W_]\w{0,9}|[€$£])")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(./*\"“])(?:[^\W\d_]|[A-Z][bcdfgjklmnprstvxz]|Mrs|Mme|Prof|Bros|Ave|Gen|Gov|Rev"
    r"|Co|Sen|Sra|Dra|Sta|Str|Tel|vs|cf|bzw|ggf|inkl|incl|zzgl|vgl|ul|ул|им)\Z"
)
_BEFORE_NUMBER = re.compile(
    r"(?:\b(?:ca|approx|est|no|nr|núm|tel|max|min|vol|pp|fig|art|env|aprox|ok|jan|feb|mar|apr|aug"
    r"|sept?|oct|nov|dec)|str|(?<![\d.,:])\d\d?)\Z",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"\b(?:[AaIi]m|[Vv]om|zum|zur|[Dd](?:e[mnrs]|ie|as)|jeden) \d\d?\Z")
_MONTH = re.compile(r"Januar|Februar|März|April|Mai|Ju[nl]i|August|(?:Septem|Okto|Novem|Dezem)ber")
_BULLET = re.compile(r"[ \t>]*(?:(?:[-*+•]|#{1,6}|\d{1,3}[.)]) +)?")
_LINK_BEFORE_SENTENCE = re.compile(r" *\x01++(?:[,; ]{1,3}\x01++)*+(?= +[*_]{0,3}([^\W_]))")
_LABELLED_LINKS = re.compile(rf"(?:[^\0\1:：]{{1,25}}[:：][*_ ]*)?{_LINKS}[\W_]*")
_TRAILING_MARKERS = re.compile(r"(?<![ \0]) *+\0[\0 ,]*+[.。।]?\Z")
_INSIDE_WORD = re.compile(r"(?<=[A-Za-z0-9][.,])[a-z0-9]|(?<=[A-Za-z0-9])[A-Za-z0-9]")
_SPACE = " \t\r\n\u00a0\u3000" + _MARKER


class Statements:
    """The sentences of one text, and its links."""

    def __init__(self, text: str) -> None:
        self.notes = notes = Notes(without_code(text))
        masked = blanked(text, [link[:2] for link in notes.links], _LINK)
        masked = blanked(masked, [link[:2] for link in notes.links if _is_marker(link)], _MARKER)
        for pattern in (_OTHER_MARKERS, _ASIDES, _ONLY_TAGS):
            masked = pattern.sub(lambda found: _MARKER * len(found[0]), masked)
        masked = blanked(masked, notes.lists, _MARKER)
        self._text = re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", masked)  # a line that was wrapped
        self._spans: list[Span] = []
        self._ties: list[tuple[int, Span | None]] = []
        """From each position on, the statement that a citation there supports."""
        self._read_lines({start for start, _ in notes.lists})

    def at(self, position: int) -> Span | None:
        """Return the sentence that holds `position`, or that ends just before it."""
        index = bisect_right(self._ties, position, key=lambda tie: tie[0])
        return self._ties[max(index - 1, 0)][1] if self._ties else None

    def within(self, start: int, end: int) -> Span | None:
        """Return a provider's span, made a whole sentence where it says nothing by itself."""
        if not (span := self._trimmed(start, end)):
            return self.at(start)
        start, end = span
        words = self._text[start:end]
        is_scrap = len(words.split()) < 3 and len(words.encode()) < 24
        first = bisect_right(self._spans, start, key=lambda each: each[0]) - 1
        last = bisect_left(self._spans, end, key=lambda each: each[1])
        if first >= 0 and start < self._spans[first][1]:
            start = self._spans[first][0] if is_scrap or self._cuts_word(start) else start
        if last < len(self._spans) and self._spans[last][0] < end:
            end = self._spans[last][1] if is_scrap or self._cuts_word(end) else end
        return start, end

    def _cuts_word(self, position: int) -> bool:
        return bool(_INSIDE_WORD.match(self._text, position))

    def _read_lines(self, listing: set[int]) -> None:
        above: list[Span] = []
        """The sentences since the last line that held only citations."""
        last_end, after_citations = 0, False
        for line in re.finditer(r"[^\n]+", self._text):
            start, end = line.span()
            if spans := list(self._sentences(start, end)):
                above = spans if after_citations else above[-1:] + spans
                self._spans += spans
                self._ties += [(start, spans[0]), *((span[0], span) for span in spans[1:])]
                last_end, after_citations = end, False
            elif _MARKER in line[0] or _LINK in line[0]:
                # Right below a sentence, it cites that. Further off, it may cite any above it.
                follows = start == last_end + 1 and start not in listing
                follows &= _LINK not in line[0] or not re.search(r"[^\W\d]", line[0])
                only = len(above) == 1 and not re.search(r"[^\W\d]", line[0])
                # Where markers say what is cited, the rest of the list is cited for nothing.
                only &= not (start in listing and self.notes.has_markers)
                self._ties.append((start, above[-1] if above and (follows or only) else None))
                last_end, after_citations = end if follows else last_end, True

    def _sentences(self, start: int, end: int) -> Iterator[Span]:
        bullet = _BULLET.match(self._text, start, end)
        start = bullet.end() if bullet else start
        is_row = self._text.startswith("|", start)
        stops = [] if is_row else _STOP.finditer(self._text, start, end)
        ends = [stop.end() for stop in stops if self._ends_sentence(stop)]
        held = None
        for begin, finish in zip([start, *ends], [*ends, end], strict=True):
            link = _LINK_BEFORE_SENTENCE.match(self._text, begin, finish)
            begin = link.end() if held and link and link[1].isupper() else begin
            if not (span := self._trimmed(begin, finish)):
                continue
            words = self._text[span[0] : span[1]]
            if _LABELLED_LINKS.fullmatch(words):
                continue
            if held and re.fullmatch(r"\([^()]*\)\.?", words):  # a remark on the sentence before
                span = held[0], span[1]
            elif held:
                yield held
            held = span
        if held:
            yield held

    def _ends_sentence(self, stop: re.Match[str]) -> bool:
        following = _FOLLOWING.match(self._text, stop.end())
        if stop[0][0] not in ".!?" or not following:
            return True
        before, word = self._text[max(0, stop.start() - 9) : stop.start()], following[1]
        if word.islower() and word[0].islower():
            return False
        if stop[0] != ".":
            return True
        if not word[0].isalpha() and _BEFORE_NUMBER.search(before):
            return False
        is_ordinal = _ORDINAL.search(before) or (
            re.search(r"(?<![\d.,:])\d\d?\Z", before) and _MONTH.fullmatch(word)
        )
        return not (is_ordinal or _ABBREVIATION.search(before))

    def _trimmed(self, start: int, end: int) -> Span | None:
        sentence = self._text[start:end]
        if not any(character.isalnum() for character in sentence):
            return None
        kept = _TRAILING_MARKERS.sub("", sentence.rstrip(_SPACE))
        return end - len(sentence.lstrip(_SPACE)), start + len(kept)


def _is_marker(link: Link) -> bool:
    """Whether a link's label is a number or a domain, and no part of the sentence."""
    return link.label is not None and bool(_NO_WORDS.fullmatch(link.label))
