import pytest

from answerprobe import check_answer


@pytest.fixture(scope="session")
def assess():
    """Check an answer against facts written as `label | kind | value | cues`.

    The first fact is the asked one. A value of `-` is not published.
    """

    def fact(number, line, subject):
        label, kind, value, *cues = (part.strip() for part in line.split("|"))
        known = {"published": False} if value == "-" else {"value": value}
        names = {"id": f"f{number}", "subject": subject, "label": label}
        return names | known | {"kind": kind, "cues": cues}

    def run(answer, *facts, subject="Fernhill Museum", **options):
        facts = [fact(number, line, subject) for number, line in enumerate(facts)]
        return check_answer(answer, facts, asks=[one["id"] for one in facts[:1]], **options)

    return run
