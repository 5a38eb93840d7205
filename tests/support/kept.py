"""Everything that a study's author could pass on."""

import sqlite3
import zipfile
import zlib
from contextlib import closing

from support.studies import archive_of, command


def all_that_is_kept(study):
    """Return the archive with its blobs unpacked, a bundle, and what the commands print."""
    bundle = study.with_name("kept.zip")
    command("bundle", study, "--with-files", "-o", bundle)
    with zipfile.ZipFile(bundle) as packed:
        parts = list(map(packed.read, packed.namelist()))
    with closing(sqlite3.connect(archive_of(study))) as archive:
        parts += [zlib.decompress(data) for (data,) in archive.execute("select data from blobs")]
    parts += [archive_of(study).read_bytes()]
    parts += [path.read_bytes() for path in study.parent.glob("amendments/*/*")]
    printed = (command(name, study).output for name in ("check", "report", "log", "verify"))
    return b"\n".join(parts).decode(errors="replace") + "\n".join(printed)
