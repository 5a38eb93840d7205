"""An append-only, hash-chained store of entries and their blobs. It knows no method."""

from answerprobe.archive.chain import WITHHOLDING, Draft, Entry, canonical, digest, sha256
from answerprobe.archive.copying import copy_archive, scratch_copy
from answerprobe.archive.files import is_archive
from answerprobe.archive.integrity import Chain, check_chain, checking_chain
from answerprobe.archive.packed import is_zip
from answerprobe.archive.reader import Reader
from answerprobe.archive.rescue import require_nothing_rescued
from answerprobe.archive.writer import Writer

__all__ = [
    "WITHHOLDING",
    "Chain",
    "Draft",
    "Entry",
    "Reader",
    "Writer",
    "canonical",
    "check_chain",
    "checking_chain",
    "copy_archive",
    "digest",
    "is_archive",
    "is_zip",
    "require_nothing_rescued",
    "scratch_copy",
    "sha256",
]
