"""Put a document into the page's template."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from answerprobe.rendering.document import SIGNS, Document
from answerprobe.rendering.page.drawn import drawn_once
from answerprobe.rendering.page.evidence import Evidence, address, packed
from answerprobe.terminal import escaped

_PACKAGE = "answerprobe.rendering.page"
# Joined into one module, so each can use what the others define.
_SCRIPTS = (
    "theme.js", "weights.js", "exhibits.js", "counts.js", "search.js", "browse.js", "print.js",
    "history.js",
)  # fmt: skip


def page_html(document: Document, evidence: Evidence) -> str:
    script = "".join(map(_asset, _SCRIPTS))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = {"signs": SIGNS, **vars(evidence)}
    page = _templates().get_template("page.html.j2")
    return page.render(
        document=document,
        evidence=evidence,
        linked=True,
        downloads=True,
        data=packed(data),
        style=Markup(_asset("report.css") + _asset("page.css")),
        script=Markup(script),
        script_hash=f"sha256-{digest}",
    )


def fragment_html(document: Document, *, downloads: bool = True) -> str:
    """Return the figures alone, with no script and no style that reaches the page around them."""
    fragment = _templates().get_template("fragment.html.j2")
    style = Markup(_asset("report.css"))
    return fragment.render(document=document, linked=False, downloads=downloads, style=style)


def _asset(name: str) -> str:
    return files(_PACKAGE).joinpath("assets", name).read_text(encoding="utf-8")


def _without_controls(value: Any) -> Any:
    return escaped(value) if type(value) is str else value


def _slug(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "plot"


@cache
def _templates() -> Environment:
    # matplotlib is slow to load, and most commands draw nothing.
    from answerprobe.rendering.page.grid import grid_svg
    from answerprobe.rendering.page.lettering import Origin
    from answerprobe.rendering.page.plots import plot_svg
    from answerprobe.rendering.page.svg import download_address, inline

    templates = Environment(
        loader=PackageLoader(_PACKAGE, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["Origin"] = Origin
    templates.filters |= {
        "address": address,
        "download": download_address,
        "file_name": _file_name,
        "grid_svg": grid_svg,
        "inline": inline,
        "kind": lambda block: type(block).__name__,
        "plot_svg": drawn_once(plot_svg),
        "slug": _slug,
    }
    return templates
