"""Seeded fuzzing of the parsers. FUZZ_SECONDS=60 runs each for that long, with fresh seeds."""

import copy
import csv
import io
import json
import os
import random
import time
from contextlib import suppress
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from support import bodies
from support.archives import forge, query
from support.provider import RIGHT, error
from support.studies import APP, amend, archive_of, command, fact, tickets, write_rows

from answerprobe import AnswerprobeError, Fact, Study, check_answer
from answerprobe.archive import canonical
from answerprobe.providers import ROUTES, diagnose, read
from answerprobe.providers.replies import Reply
from answerprobe.values.references import canonical_fact, fact_problems

ODD = [
    None, True, 0, -1, 1.5, 1e308, 10**30, "", " ", "\ud83d", "\0", "²", "٣", "[99]", "http://[",
    "https://" + "a" * 70 + ".example", "【1†", "<think>", [], {}, [None], [[]], [{}],
    {"type": None},
]  # fmt: skip
VALUES = {
    "text": "Jane Austen", "number": "1665", "quantity": "330 m", "money": "14.50 EUR",
    "date": "1889-03-31", "hours": "Tu-Su 10:00-18:00; Mo off", "phone": "+49 40 1234567",
    "address": "Hafenstraße 12, 20457 Hamburg", "url": "https://harbour.example/a",
    "email": "desk@harbour.example", "yesno": "yes",
}  # fmt: skip
PIECES = [*VALUES.values(), *"0123456789.,:;-–/€$%|*[]()\n 万時월²½٣", "not ", " to ", "pm", "**"]
LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "ja", "zh", "ko", "tr", "fi", "ar"]


def rounds(count):
    """Yield a source of chance for each round."""
    seconds = float(os.environ.get("FUZZ_SECONDS", 0))
    end, first = time.monotonic() + seconds, random.randrange(10**9) if seconds else 0
    seed = first
    while time.monotonic() < end if seconds else seed < count:
        yield random.Random(seed)
        seed += 1


def mutated_json(rng, data):
    data = node = copy.deepcopy(data)
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.85:
            node = node[key]
        elif rng.random() < 0.25:
            del node[key]
            return data
        else:
            node[key] = copy.deepcopy(rng.choice(ODD))
            return data


def mutated_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 4])] = rng.choice(
            [rng.randbytes(1), rng.choice(PIECES).encode(), b'"', b"", b"9" * 20]
        )
    return bytes(data)


def test_any_response_gives_a_reading_that_can_be_archived():
    samples = [
        bodies.web_search(), bodies.agent(), bodies.annotated(), bodies.sonar(), bodies.browsed(),
        bodies.message(), bodies.message(stop="pause_turn"), bodies.grounded(),
        bodies.conversation(), RIGHT, error(429, "Slow down"),
    ]  # fmt: skip
    for rng in rounds(3000):
        sample = rng.choice(samples)
        body = json.dumps(mutated_json(rng, json.loads(sample.content))).encode()
        headers = {"retry-after": rng.choice(["1", "9" * 400, "soon", "Thu, 31 Feb 99999 1:1:1"])}
        body = mutated_bytes(rng, body) if rng.random() < 0.2 else body
        reply = Reply(status=sample.status, headers=headers, body=body)

        reading = read(rng.choice(list(ROUTES)), [reply], search_offered=True)

        canonical(reading.payload()).encode()
        diagnose(reply, datetime.now(UTC))
        ROUTES["anthropic"].continuation(b'{"messages": [{}]}', body)
        said = reading.text or reading.excluded_text or ""
        assert (reading.text is not None) == (reading.outcome == "observed"), body
        assert all(s.start is None or 0 <= s.start <= s.end <= len(said) for s in reading.cited), (
            body
        )


def test_any_text_gives_claims_that_quote_it():
    facts = [fact(0, id=kind, label=kind, kind=kind, value=value) for kind, value in VALUES.items()]
    for rng in rounds(400):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 25)))

        found = check_answer(text, facts, language=rng.choice(LANGUAGES))

        assert all(claim.quote == text[claim.start : claim.end] for claim in found.claims), text


def test_any_typed_value_is_refused_or_reads_back_as_itself():
    for rng in rounds(1000):
        kind = rng.choice(list(VALUES))
        value = mutated_bytes(rng, VALUES[kind].encode()).decode(errors="ignore").strip() or "x"
        typed = Fact(**fact(0, kind=kind, value=value))

        if not fact_problems(typed):
            once = canonical_fact(typed)
            assert not fact_problems(once) and canonical_fact(once) == once, (kind, value)


def workbook_parts(rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    with ZipFile(file) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def test_any_table_or_study_file_loads_or_gets_a_message(tmp_path):
    study = tickets(tmp_path, 1, APP)
    rows, text = [list(fact(0)), list(fact(0).values())], io.StringIO()
    csv.writer(text).writerows(rows)
    parts, original, loaded = workbook_parts(rows), study.read_bytes(), 0
    for rng in rounds(300):
        name = rng.choice(["facts.toml", "facts.csv", "facts.xlsx"])
        named = original.replace(b"facts.toml", name.encode())
        study.write_bytes(mutated_bytes(rng, named) if name == "facts.toml" else named)
        (tmp_path / "facts.csv").write_bytes(mutated_bytes(rng, text.getvalue().encode()))
        with ZipFile(tmp_path / "facts.xlsx", "w") as packed:
            harmed = rng.choice(list(parts))
            for part, content in parts.items():
                packed.writestr(part, mutated_bytes(rng, content) if part == harmed else content)

        with suppress(AnswerprobeError):
            loaded += bool(Study.load(study))

    assert loaded > 10


@pytest.fixture
def audited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = tickets(tmp_path, 2, APP)
    command("import", study, write_rows(study, "It costs €9.", "It costs €14.50."))
    amend(study, repeats=2)
    who = ("--name", "a test", "--by", "model")
    command("review", study, *who, input="1\n1\n")
    answer = next(Study.load(study).answers()).id
    command("adjudicate", study, answer, "--verdict", "refused", "--reason", "Seen.", *who)
    return study, answer


def test_any_bundle_verifies_or_gets_a_message(audited, tmp_path):
    bundle = tmp_path / "bundle.zip"
    Study.load(audited[0]).bundle(bundle, withhold=audited[1], reason="Private.")
    with ZipFile(bundle) as packed:
        parts = {name: packed.read(name) for name in ("archive.sqlite", "findings.json")}
    whole, refused = bundle.read_bytes(), 0
    for rng in rounds(60):
        bundle.write_bytes(whole[: -rng.randint(1, 900)] + rng.randbytes(1) + whole[-899:])
        if rng.random() < 0.8:
            with ZipFile(bundle, "w") as packed:
                for name, content in parts.items():
                    at = rng.randrange(len(content))
                    packed.writestr(name, content[:at] + rng.randbytes(1) + content[at + 1 :])

        try:
            Study.open(bundle).verify()
        except AnswerprobeError:
            refused += 1

    assert refused > 10


def test_any_payload_in_a_whole_chain_is_read_or_gets_a_message(audited):
    (study, answer), refused = audited, 0
    archive = archive_of(study)
    original, entries = archive.read_bytes(), query(archive, "SELECT kind, payload FROM entries")
    for rng in rounds(60):
        archive.write_bytes(original)
        kind, payload = rng.choice(entries)
        # In any other form, `verify` would refuse it unread.
        mutated = canonical(mutated_json(rng, json.loads(payload)))
        forge(archive, kind, payload, mutated.encode(errors="backslashreplace").decode())

        for name, *rest in (
            ["verify"],
            ["report"],
            ["log"],
            ["show", answer],
            ["export", "claims"],
        ):
            refused += command(name, archive, *rest, status=None).exit_code > 0

    assert refused > 10
