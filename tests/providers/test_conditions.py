"""What `check` says of conditions that a provider or a model cannot take."""

from support.studies import assistant, command, tickets


def test_the_mistakes_of_providers_and_of_models_are_listed_at_once(tmp_path, provider):
    claude = {"model": "anthropic/claude-sonnet-5-5"}
    each = [
        assistant(provider, id="typo", effort="hgih"),
        assistant(provider, id="both", model="openai/gpt-4o", effort="high", location="DE"),
        assistant(provider, id="claude", effort="minimal", **claude),
    ]
    keys = {"scoring": {"judge": claude | {"effort": "none"}}}

    said = command("check", tickets(tmp_path, 1, *each, keys=keys), status=2).stderr

    assert "has 5 mistakes" in said
    assert "(both): location:" in said and "(both): effort: must be left out" in said
    assert "(claude): effort: must be low or" in said and "judge: effort: cannot be" in said
