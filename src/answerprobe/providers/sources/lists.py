"""The addresses in one cell of a table."""

import ast
import re
import warnings

_SEPARATOR = re.compile(r"\n| \| |(?<![,;|\s])[,;|\s]+(?=https?://|www\.)")
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_STRING = re.compile(rf"(?P<string>{_QUOTED})(?P<is_key>\s*:)?")
_LIST = re.compile(r"(?:(?:np\.)?array\(\[|c\(|list\(|[\[({]).*[\])}]", re.DOTALL)
_FIRST_STRING = re.compile(r"[\w.]*[\s(\[{]+(?:(?:None|nan|null),?\s*)*(?:np\.str_\(|u)?['\"]")
_LINK_KEYS = ("url", "uri", "link", "href")
_MISSING = ("", "nan", "none", "null", "<na>", "na", "n/a", "set()", "character(0)")


def is_list(cell: str) -> bool:
    """Whether a cell holds a list as Python, numpy, R or JSON writes one."""
    return bool(_LIST.fullmatch(cell.strip()))


def separated(cell: str) -> list[str]:
    return [each for each in _SEPARATOR.split(cell) if each.strip()]


def addresses_in(cell: str) -> list[str]:
    """Return a cell's addresses, or raise a ValueError if some of them are lost."""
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
    return [each.strip() for each in found if each.strip().lower() not in _MISSING]


def _strings(cell: str) -> list[str]:
    """The strings are read one by one, since numpy puts no comma between them."""
    between = _STRING.sub("", cell)
    if "..." in between:
        raise ValueError('is a list that was shortened with "..."; save it whole, as JSON')
    if "'" in between or '"' in between:
        raise ValueError("is a list with a quotation mark that is not closed")
    found, key = [], None
    for item in _STRING.finditer(cell):
        if item["is_key"]:
            key = _unquoted(item["string"]).lower()
        elif key is None or key in _LINK_KEYS:
            found.append(_unquoted(item["string"]))
    if key and not found:
        raise ValueError('is a list of records, and none has a "url"')
    return found


def _unquoted(string: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(string.replace("\\/", "/")))
    except SyntaxError:
        raise ValueError(f"has {string}, which is no quoted text") from None
