"""Find the reasoning and narration that stand, unflagged, inside the text of an answer."""

import re
from collections.abc import Iterator

from answerprobe.providers.sources.links import without_code
from answerprobe.providers.sources.notes import Span

_NAMES = ("think", "thinking", "thought", "thoughts", "reasoning", "reflection", "scratchpad")
_CLOSERS = {
    **{f"<{name}>": f"</{name}>" for name in (*_NAMES, "seed:think", "mm:think", "analysis")},
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|think|>": "<|/think|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
    "here is my thought process:": "here is my response:",
    "here are my reasoning steps:": "[begin final response]",
}
_TAG = re.compile("|".join(map(re.escape, [*_CLOSERS, *_CLOSERS.values()])), re.I | re.ASCII)
_BEFORE_MENTION = re.compile(r"(?:[^\W\d],? |[`\"'“‘(])\Z")
_WRAPPER = re.compile(
    r"</?(?:answer|final_answer|final|response|output)>|\[END FINAL RESPONSE\]"
    r"|<\|(?:(?:begin|end)_of_(?:solution|box)|(?:START|END)_(?:RESPONSE|TEXT)|end)\|>"
)

# gpt-oss writes messages on channels, and only the one named "final" is for the user.
_HEADER = re.compile(
    r"(?:<\|start\|>[^<]{0,100})?<\|channel\|>\s*(?P<channel>\w+).{0,200}?<\|message\|>", re.DOTALL
)
_END_OF_MESSAGE = re.compile(r"<\|(?:end|return|call|start|channel)\|>|\Z")
# What is left of the channels where a server drops special tokens.
_BARE_CHANNEL = re.compile(r"\s*(?:assistant)?(?:analysis|commentary)(?=[A-Z]| to=)")
_BARE_FINAL = "assistantfinal"

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s|\Z)|[。！？]|$)", re.MULTILINE)
_NARRATION = re.compile(
    r"(?:\w{1,9},? )?(?:let me|let['’]s|I['’]ll|I will|I['’]m going to|I (?:need|want) to"
    r"|now continuing|I (?:recall|remember|think|believe)|from memory|lass(?:en Sie)? mich"
    r"|ich (?:suche|prüfe|werde)|je vais|laissez-moi|voy a|déjame|vou|lasciami|ik (?:zoek|ga))\b"
    r"|(?:searching|checking|looking up)\b"
    r"|(?:我来|我來|让我|讓我)|.*(?:検索|調べ|確認)(?:し|てみ)?ます",
    re.IGNORECASE,
)


def reasoning_in(text: str) -> list[Span]:
    """Return the parts of `text` that are not the answer, in order."""
    if text.lstrip().startswith(("{", "```json")):
        return []  # a judge's reply may quote any tag
    first = _HEADER.search(text)
    if first and not _is_mention(text, first.start()):
        return list(_other_channels(text))
    if (final := text.rfind(_BARE_FINAL)) >= 0:
        return [(0, final + len(_BARE_FINAL))]
    if _BARE_CHANNEL.match(text):
        return [(0, len(text))]
    blocks = _tagged_blocks(text)
    if not blocks and not _WRAPPER.match(text):
        return []
    after = blocks[-1][1] if blocks else 0
    return blocks + [wrapper.span() for wrapper in _WRAPPER.finditer(text, after)]


def narration_in(text: str) -> list[Span]:
    """Return the sentences that announce a search or guess ahead of it, in the text before one.

    Any other sentence there may be a part of the answer, and stays.
    """
    return [each.span() for each in _SENTENCE.finditer(text) if _NARRATION.match(each[0])]


def _is_mention(text: str, position: int) -> bool:
    """A tag that is quoted, or stands in the middle of a sentence, is being talked about."""
    return bool(_BEFORE_MENTION.search(text[max(0, position - 3) : position]))


def _other_channels(text: str) -> Iterator[Span]:
    position = 0
    for header in _HEADER.finditer(text):
        if header["channel"] == "final" and (end := _END_OF_MESSAGE.search(text, header.end())):
            yield position, header.end()
            position = end.start()
    yield position, len(text)


def _tagged_blocks(text: str) -> list[Span]:
    blocks: list[Span] = []
    start, closer, mentioned, prose = 0, None, False, without_code(text)
    for found in _TAG.finditer(text):
        tag = found[0].lower()
        if closer:
            if tag == closer:
                blocks.append((start, found.end()))
                closer = None
        elif prose[found.start()] == " " or (tag in _CLOSERS and _is_mention(text, found.start())):
            mentioned = True
        elif tag in _CLOSERS:
            # Those that are plain words count only at the very start.
            if " " not in tag or found.start() < 3:
                start, closer = found.start(), _CLOSERS[tag]
        elif not mentioned and re.search("think|thought|channel|final", tag):
            # Some chat templates open the tag in the prompt, so that only its end is in the reply.
            blocks = [(0, found.end())]
    return [*blocks, (start, len(text))] if closer else blocks
