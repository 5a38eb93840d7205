"""Read the examples on a page of the manual."""

import re
import shlex

from support.studies import ROOT


def blocks(page, language):
    """Return the fenced examples in a language. `page` is a path below docs/."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(page):
    """Return the arguments of each line in the page's shell examples."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    typed = [shlex.split(line, comments=True) for line in lines]
    assert {words[0] for words in typed} == {"answerprobe"}
    return [words[1:] for words in typed]
