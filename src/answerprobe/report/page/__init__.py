"""The HTML frame: any document, with its plots and evidence, as one file that needs no network."""

from answerprobe.report.page.evidence import Evidence, Exhibit, Link, Links, Mark
from answerprobe.report.page.shell import fragment_html, page_html

__all__ = ["Evidence", "Exhibit", "Link", "Links", "Mark", "fragment_html", "page_html"]
