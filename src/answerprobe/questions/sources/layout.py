"""Write HTML as lines of text, keeping what its layout says: headings, columns and cents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from answerprobe.questions.sources.passages import BREAK

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    "address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div", "dl",
    "dt", "figcaption", "footer", "form", "header", "hr", "li", "main", "nav", "ol", "option", "p",
    "pre", "section", "summary", "table", "title", "tr", "ul", *_HEADINGS,
}  # fmt: skip
_UNSEEN = {"script", "style", "template", "noscript", "svg", "iframe"}
_NEVER_DROPPED = {"html", "head", "body", "main"}
_SPACE = re.compile(r"[\x00-\x1f]")
_RULE = re.compile(r"([^{}]*)\{([^{}]*)\}")
_SELECTOR = re.compile(r"[\w\s.#>-]+")
_PART = re.compile(r"[.#]?[\w-]+")
_AT_RULE = re.compile(r"@[^{};]{0,500}\{(?:[^{}]*+\{[^{}]*+\})*+\s*+\}|/\*.{0,2000}?\*/", re.DOTALL)
_MARKS = (("#", "id"), ("[", "role"))
_MOST_SELECTORS, _REACH = 20, 30
_CURRENCY = r"(?:[$£¥€₹]|\b(?:CHF|EUR|GBP|USD|kr|zł))"
_CENTS, _RAISED, _OPEN, _CLOSE = "\x01", "\x02", "\x03", "\x04"
"""Stand for markup until the text is joined. The last two enclose a heading."""
_PRICE = re.compile(
    rf"({_CURRENCY} ?\d{{1,4}}(?:,\d{{3}})?)[.,]?(?: ?{_RAISED})?{_CENTS}"
    rf"|(?<![\d.,])(\d{{1,4}})[.,]?(?: ?{_RAISED})?{_CENTS}(?=\d\d ?{_CURRENCY})"
)


class _Look:
    """A way in which an element is shown, known by its usual names and by the page's own CSS."""

    def __init__(self, names: str, declaration: str = "", css: str = "") -> None:
        self._names = re.compile(names, re.IGNORECASE)
        self._declaration = re.compile(declaration or "(?!)", re.IGNORECASE)
        self._selectors: dict[str, list[tuple[set[str], set[str]]]] = defaultdict(list)
        rules = (_RULE.match(f"{rule}}}") for rule in css.split("}"))
        for rule in (each for each in rules if each and self._declaration.search(each[2])):
            for selector in filter(_SELECTOR.fullmatch, rule[1].split(",")):
                *above, last = selector.replace(">", " ").split() or [""]
                if own := _PART.findall(last):
                    self._selectors[own[-1]].append((set(own), set(_PART.findall(" ".join(above)))))

    def fits(self, node: Any) -> bool:
        if node.tag in _NEVER_DROPPED:  # which a script reveals, or whose class tells of a part
            return False
        names = _names(node)
        if any(map(self._names.fullmatch, names)) or self._declaration.search(
            node.get("style", "")
        ):
            return True
        listed = (e for name in names for e in self._selectors.get(name, ())[:_MOST_SELECTORS])
        needs = [above for own, above in listed if own <= names]
        if not needs or not all(needs):
            return bool(needs)
        found = {name for each in islice(node.iterancestors(), _REACH) for name in _names(each)}
        return any(above <= found for above in needs)


class Layout:
    def __init__(self, tree: Any) -> None:
        self._tree = tree
        css = _AT_RULE.sub("", " ".join(tree.xpath("//style/text()")))
        # Words that are struck out are an old price more often than not.
        self._struck = _Look(
            r"del|s|strike|\.(strike(-?through)?|(text-decoration-)?line-through"
            r"|(old|was)[-_]*price|price[-_]*(old|was))",
            r"text-decoration[\w-]*\s*:[^;]{0,40}line-through",
            css,
        )
        self._hidden = _Look(
            r"dialog|\[hidden|\.(hidden|hide|d-none|is-hidden|modal)",
            r"display\s*:\s*none|visibility\s*:\s*hidden",
            css,
        )
        self._apart = _Look(
            r"nav|aside|footer|\[(navigation|contentinfo|complementary)"
            r"|[.#]((site|page|main)[-_]?)?(footer|sidebar|menu|nav|navbar|comments|related)"
        )
        for table in tree.iter("table"):
            _name_columns(table)

    def text(self) -> str:
        """Hidden blocks are in it, as most are tabs or folded answers that a visitor can open."""
        text = _PRICE.sub(lambda found: f"{found[1] or found[2]}.", "".join(self._pieces()))
        text = re.sub(rf"(?<=\d){_RAISED}(?={_CENTS}?\d)", "^", text)
        text = re.sub(rf"[{_CENTS}{_RAISED}]", "", text)
        text = re.sub(rf"{_OPEN}(\d)([^{_OPEN}{_CLOSE}]*){_CLOSE}", _heading, text)
        text = re.sub(rf"{_OPEN}\d|{_CLOSE}", "\n", text)
        return re.sub(rf"\n(?:{BREAK}\n\s*+)+", f"\n{BREAK}\n", text)

    def cut_to_main(self) -> tuple[list[str], str]:
        """Drop hidden blocks and menus. Return the title and top headings, and what is left."""
        for node in self._tree.xpath("//body//*"):
            if self._hidden.fits(node) or (self._apart.fits(node) and node.find(".//h1") is None):
                node.drop_tree()
        top = self._tree.xpath("(//title)[1]") + self._tree.xpath("(//h1)[position() <= 2]")
        headings = [each.text_content() for each in top]
        links = {" ".join(each.text_content().split()) for each in self._tree.iter("a", "title")}
        lines = (" ".join(line.lstrip("#").split()) for line in self.text().split("\n"))
        return headings, "\n".join(line for line in lines if line not in links)

    def _pieces(self) -> Iterator[str]:
        pending = [self._tree]
        while pending:
            if isinstance(node := pending.pop(), str):
                yield node
                continue
            tail, words = _SPACE.sub(" ", node.tail or ""), _SPACE.sub(" ", node.text or "")
            if not isinstance(node.tag, str) or node.tag in _UNSEEN or self._struck.fits(node):
                pending.append(tail)
                continue
            start = end = "\n" if node.tag in _BLOCKS else " " if node.tag in ("td", "th") else ""
            if node.tag in _HEADINGS:
                start, end = _OPEN + node.tag[1], _CLOSE
            elif start == "\n" and self._apart.fits(node):
                start = end = f"\n{BREAK}\n"
            elif not start:
                is_cents = node.tag != "a" and re.fullmatch(r"\d\d", words)
                start = (_RAISED if node.tag == "sup" else "") + (_CENTS if is_cents else "")
            pending += [end + tail, *reversed(node), start + words]


def _heading(found: re.Match[str]) -> str:
    words = " ".join(found[2].split())
    return f"\n{'#' * int(found[1])} {words}\n" if words else "\n"


def _names(node: Any) -> set[str]:
    names = {node.tag, *(f".{each}" for each in node.get("class", "").split())}
    names |= {f"{mark}{node.get(key)}" for mark, key in _MARKS if node.get(key)}
    is_hidden = node.get("hidden") is not None or node.get("aria-hidden") == "true"
    return names | {"[hidden"} if is_hidden else names


def _name_columns(table: Any) -> None:
    """In a row of several figures, write before each the heading of its column."""
    rows = [row.xpath("td|th") for row in table.xpath("tr|*/tr")]
    if not rows or table.find(".//table") is not None:
        return
    heads = [" ".join(cell.text_content().split())[:100] for cell in rows[0]]
    if any(cell.tag != "th" and re.search(r"\d", cell.text_content()) for cell in rows[0]):
        return
    for row in (each for each in rows[1:] if len(each) == len(heads)):
        figures = [n for n, cell in enumerate(row) if re.search(r"\d", cell.text_content())]
        for n in figures if len(figures) > 1 else ():
            if heads[n]:
                row[n].text = f"{'| ' if n else ''}{heads[n]}: {row[n].text or ''}"
