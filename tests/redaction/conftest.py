import pytest

from answerprobe.shopping.audit.redaction import PrivateMatter, box_from, redact


@pytest.fixture
def copy_of(tmp_path):
    def copy_of(source, *boxes, strings=(), amounts=()):
        if isinstance(source, bytes):
            (tmp_path / "original").write_bytes(source)
            source = tmp_path / "original"
        return redact(source, tmp_path, [*map(box_from, boxes)], PrivateMatter(strings, amounts))

    return copy_of
