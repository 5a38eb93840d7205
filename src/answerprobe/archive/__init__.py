"""An append-only, hash-chained store of entries and their blobs. It knows no method."""

from answerprobe.archive.chain import Draft, Entry, canonical, sha256
from answerprobe.archive.integrity import Chain, check_chain
from answerprobe.archive.reader import Reader, is_archive
from answerprobe.archive.writer import Writer

__all__ = [
    "Chain",
    "Draft",
    "Entry",
    "Reader",
    "Writer",
    "canonical",
    "check_chain",
    "is_archive",
    "sha256",
]
