"""A gap in an imported list of addresses keeps its place."""

import pytest
from support.studies import APP, command, table, write_rows, write_study

URL = "https://hall.example/a"


@pytest.mark.parametrize("gap", [None, "", "nan"])
def test_a_marker_counts_the_gaps_before_its_address(tmp_path, gap):
    study = write_study(tmp_path, [APP], [{"id": "q0", "text": "What is the fee?"}])
    text = "The fee is £12 [1]. Children go free [2]."

    command("import", study, write_rows(study, {"text": text, "cited": [gap, URL]}))

    (row,) = (each for each in table(study, "sources") if each["url"])
    assert (row["url"], row["statement"]) == (URL, "Children go free")
