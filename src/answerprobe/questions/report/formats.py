"""One set of findings in each format."""

from typing import Literal, get_args

from answerprobe.archive import Reader
from answerprobe.errors import InputError
from answerprobe.questions.findings.compute import findings_of
from answerprobe.questions.report.sections import document_of
from answerprobe.questions.report.text import findings_text
from answerprobe.questions.state.study import Ledger
from answerprobe.rendering.json import json_text
from answerprobe.rendering.markdown import markdown_text

Format = Literal["text", "json", "markdown", "html"]


def require_format(form: str) -> None:
    if form not in get_args(Format):
        raise InputError(f"There is no format {form}; there are {', '.join(get_args(Format))}.")


def report_text(archive: Reader, ledger: Ledger, form: Format) -> str:
    require_format(form)
    findings = findings_of(ledger)
    if form == "text":
        return findings_text(findings)
    if form == "json":
        return json_text(findings.to_dict())
    if form == "markdown":
        return markdown_text(document_of(findings))
    # Only now, because they load the plotting library.
    from answerprobe.questions.report.exhibits import evidence_of
    from answerprobe.rendering.page import page_html

    return page_html(document_of(findings), evidence_of(archive, ledger, findings))
