"""A Perplexity model that was not told to cite is never said to cite nothing."""

import pytest
from support import bodies
from support.studies import assistant, command, report, table, tickets

BARE, PRESET = "perplexity/perplexity/sonar", "perplexity/preset/fast"
MARKED = bodies.agent()
UNMARKED = bodies.responses({"type": "search_results", "results": bodies.RESULTS}, text=bodies.TEXT)


@pytest.mark.parametrize(
    ("conditions", "replies", "share", "cited"),
    [
        ({"model": PRESET}, [UNMARKED], 0, [[]]),
        ({"model": PRESET, "system": "Be brief."}, [UNMARKED], None, [None]),
        ({"model": BARE}, [UNMARKED], None, [None]),
        ({"model": BARE}, [MARKED], 1, [[bodies.CITED]]),
        ({"model": BARE}, [MARKED, UNMARKED], None, [[bodies.CITED], None]),
    ],
)
def test_citations_that_were_not_asked_for_are_no_zero(
    tmp_path, provider, conditions, replies, share, cited
):
    provider.answer = list(replies)
    study = tickets(
        tmp_path,
        1,
        assistant(provider, search=True, **conditions),
        repeats=len(cited),
        concurrency=1,
    )

    command("run", study)

    sources = report(study)["assistants"][0]["sources"]
    assert sources["cited"]["value"] == share
    assert (sources["cited_of_fetched"]["value"] is None) == (cited == [None])
    assert bool(sources["top_cited"]) == any(cited)
    assert bool(sources["top_retrieved"]) == (cited != [None])
    assert [row["cited"] for row in table(study, "answers")] == cited
    command("verify", study, "--strict")
