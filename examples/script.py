"""Build a study in code, question a small local model, and look at what it got wrong.

Run it with: python3 bootstrap.py python examples/script.py
"""

from pathlib import Path

from answerprobe import Assistant, Fact, Question, QuestionSet, Study

CAPITALS = {"Japan": "Tokyo", "Kenya": "Nairobi", "Peru": "Lima", "Nigeria": "Abuja"}

study = Study(
    name="capitals",
    archive=Path(__file__).parent.parent / "archive" / "capitals.sqlite",
    assistants=[
        Assistant(id="smol", model="local/smollm2-135m", search=False, system="Answer briefly.")
    ],
    questionsets=[
        QuestionSet(
            language="en",
            written={"by": "model", "name": "Claude (exact version not recorded)"},
            checked={"by": "nobody"},
            questions=[
                Question(id=country, text=f"What is the capital of {country}?", facts=[country])
                for country in CAPITALS
            ],
        )
    ],
    facts=[
        Fact(
            id=country,
            subject=country,
            label="capital",
            kind="text",
            value=city,
            source="Recalled by the model that wrote this file",
        )
        for country, city in CAPITALS.items()
    ],
)

study.run()

asked = study.findings().assistants["smol"].asked
print(f"{asked.hits} of {asked.total} stated rightly; {asked.excluded} excluded")
for answer in study.answers():
    for claim in answer.claims:
        print(f"{answer.question}: {claim.verdict}, {claim.quote!r}: {claim.reason}")
print("Verified at", study.verify().seal)
