"""The addresses in one cell of a table."""

import ast
import re
import warnings

_GAP = r"(?i:<na>|(?:np\.(?:float64\()?|pd\.)?\b(?:nan|none|null|n/?a|na_character_)\b)"
_SEPARATOR = re.compile(
    rf"(?<![,;|\s])[,;|\s]++(?=(?:{_GAP}[,;|\s]++){{0,50}}(?:https?://|www\.|{_GAP}\Z))|\n| \| "
)
_EMPTY_PLACE = re.compile(r"(?:\A(?=[,;])|[,;](?= *[,;])|\|(?= +\|))(?=[,;| ]{1,50}https?://)")
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_STRING = re.compile(rf"(?P<string>{_QUOTED})(?P<is_key>\s*:)?")
_LIST = re.compile(r"(?:(?:np\.)?array\(\[|c\(|list\(|[\[({]).*[\])}]", re.DOTALL)
_FIRST_STRING = re.compile(rf"[\w.]*+(?:[\s()\[{{,]|{_GAP})++(?:np\.str_\(|u)?['\"]")
_ITEM = re.compile(rf"{_STRING.pattern}|{_GAP}|[{{}}]")
_LINK_KEYS = ("url", "uri", "link", "href")
_MISSING = ("", "nan", "none", "null", "<na>", "na", "n/a", "set()", "character(0)")


def is_list(cell: str) -> bool:
    """Whether a cell holds a list as Python, numpy, R or JSON writes one."""
    return bool(_LIST.fullmatch(cell.strip()))


def separated(cell: str) -> list[str]:
    cell = _EMPTY_PLACE.sub(r"\g<0> null", cell)
    return [each for each in _SEPARATOR.split(cell) if each.strip()]


def with_gaps_spelled(cited: object) -> object:
    """Write each gap of a list as the text `null`, which keeps its place."""
    if not isinstance(cited, list | tuple):
        return cited
    return [each if str(each).strip().lower() not in _MISSING else "null" for each in cited]


def addresses_in(cell: str) -> list[str | None]:
    """Return a cell's addresses, or raise a ValueError if some of them are lost.

    A gap is None, since the markers in the text count it.
    """
    cell = re.sub(r",\s*dtype=[^()]*\)$", ")", cell.strip())
    if not is_list(cell):
        if re.match(r"\[\s*['\"{]", cell):
            raise ValueError("is a list without its end; it may have been cut off")
        found = separated(cell)
    elif _FIRST_STRING.match(cell):
        found = _strings(cell)
    elif linked := re.findall(r"\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)", cell):
        found = linked
    else:
        found = separated(re.sub(r"^[\w.]*[(\[{]+|[\]}]\)?$|\)$", "", cell))
    return [None if each.strip().lower() in _MISSING else each.strip() for each in found]


def _strings(cell: str) -> list[str]:
    """The strings are read one by one, since numpy puts no comma between them."""
    between = _STRING.sub("", cell)
    if "..." in between:
        raise ValueError('is a list that was shortened with "..."; save it whole, as JSON')
    if "'" in between or '"' in between:
        raise ValueError("is a list with a quotation mark that is not closed")
    found: list[str] = []
    key, depth, before, has_keys, has_links = None, 0, 0, False, False
    for item in _ITEM.finditer(cell):
        if item[0] == "{":
            depth, before = depth + 1, before if depth else len(found)
        elif item[0] == "}":
            depth -= 1
            if not depth:
                key = None
                found += [""] * (len(found) == before)  # a record without an address
        elif item["is_key"]:
            key = _unquoted(item["string"]).lower()
            has_keys, has_links = True, has_links or key in _LINK_KEYS
        elif key is None or key in _LINK_KEYS:
            found.append(_unquoted(item["string"]) if item["string"] else "")
    if has_keys and not has_links:
        raise ValueError('is a list of records, and none has a "url"')
    return found


def _unquoted(string: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(string.replace("\\/", "/")))
    except SyntaxError:
        raise ValueError(f"has {string}, which is no quoted text") from None
