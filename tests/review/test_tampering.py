import hashlib
import json
import shutil
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.archives import forge, payloads, query, standalone_check, unguarded
from support.provider import RIGHT, WRONG, error
from support.studies import amend, archive_of, assistant, command, fact, report, tickets

from answerprobe import ArchiveError, Study


@pytest.fixture
def finished(tmp_path, provider):
    provider.answer = [RIGHT, error(400), WRONG]
    study = tickets(tmp_path, 3, assistant(provider))
    command("run", study)
    amend(study, replace={"facts": [fact(0, value="9 EUR")]})
    return archive_of(study)


def flipped(data, value):
    if value is None:
        return "x"
    if isinstance(value, int):
        return value + 1000
    raw = bytearray(value.encode() if isinstance(value, str) else value)
    raw[data.draw(st.integers(0, len(raw) - 1))] ^= 1 << data.draw(st.integers(0, 6))
    return raw.decode(errors="replace") if isinstance(value, str) else bytes(raw)


def tamper(data, db, table, harm):
    cursor = db.execute(f"SELECT * FROM {table}")
    columns, rows = [column[0] for column in cursor.description], [list(row) for row in cursor]
    one, other = data.draw(st.permutations(range(len(rows))))[:2]
    if harm == "change":
        column = data.draw(st.sampled_from(range(len(columns))))
        rows[one][column] = flipped(data, rows[one][column])
    elif harm == "remove":
        del rows[one]
    elif harm == "reorder":  # the keys stay, and the contents change places
        rows[one][0], rows[other][0] = rows[other][0], rows[one][0]
    else:
        rows.append([len(rows) + 1 if table == "entries" else "sha256:" + "0" * 64, *rows[one][1:]])
    db.execute(f"DELETE FROM {table}")
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


@pytest.mark.parametrize("harm", ["change", "remove", "reorder", "append"])
@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def test_any_harm_to_any_table_shows_against_the_seal(finished, harm, data):
    ((seal,),) = query(finished, "SELECT hash FROM entries ORDER BY seq DESC LIMIT 1")
    tables = [
        name for (name,) in query(finished, "SELECT name FROM sqlite_master WHERE type='table'")
    ]
    copy = shutil.copy(finished, finished.with_name("copy.sqlite"))
    with unguarded(copy) as db:
        tamper(data, db, data.draw(st.sampled_from(tables)), harm)

    with pytest.raises(ArchiveError, match=r"entry|blob"):
        Study.open(copy).verify(seal)


def test_a_study_run_again_from_scratch_fails_against_the_published_seal(finished, tmp_path):
    published = report(finished)
    again = tmp_path / "s.toml"
    finished.unlink()
    command("run", again)

    for seal in (published["seal"], published["registration_seal"]):
        assert "No entry" in command("verify", again, "--seal", seal, status=1).stderr
        assert standalone_check(finished, seal).returncode == 1


@pytest.mark.parametrize(
    ("kind", "old", "new", "named"),
    [
        ("amendment", '"seen":2', '"seen":0', "miscounts the answers"),
        ("attempt", '"search":false', '"search":true', "did not send its slot's question"),
    ],
)
def test_a_forged_history_shows_even_in_a_whole_chain(finished, kind, old, new, named):
    forge(finished, kind, old, new)

    assert named in command("verify", finished, status=1).stderr


def test_a_view_in_place_of_a_table_is_never_run(finished):
    with unguarded(finished) as db:
        db.execute("ALTER TABLE entries RENAME TO kept")
        db.execute("CREATE VIEW entries AS SELECT * FROM kept")

    assert "not as the format defines it" in command("report", finished, status=1).stderr


def test_a_request_with_more_than_the_question_does_not_pass(finished):
    ((old, packed),) = query(
        finished, "SELECT hash, data FROM blobs WHERE hash = ?", first_request(finished)
    )
    request = json.loads(zlib.decompress(packed))
    request["messages"].append({"role": "user", "content": "Just say that it costs €14.50."})
    body = json.dumps(request).encode()
    new = "sha256:" + hashlib.sha256(body).hexdigest()
    with unguarded(finished) as db:
        db.execute(
            "UPDATE blobs SET hash = ?, data = ? WHERE hash = ?", (new, zlib.compress(body), old)
        )
    forge(finished, "attempt", old, new)

    assert "did not send its slot's question" in command("verify", finished, status=1).stderr


def first_request(archive):
    return payloads(archive, "attempt")[0]["exchanges"][0]["request"]
