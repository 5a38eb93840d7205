"""Why a model stopped. Gateways pass on each maker's own word, so all formats share one table."""

from typing import Any, Literal

Outcome = Literal["observed", "refused", "truncated", "failed"]
Ending = tuple[Outcome, str | None]
"""An outcome by the API's own signals, with its reason."""

ANSWERED: Ending = ("observed", None)

_WORDS: dict[Outcome, str] = {
    "observed": "stop end_turn stop_sequence eos eos_token end complete completed",
    "truncated": """length max_tokens max_output_tokens max_completion_tokens model_length
        model_context_window_exceeded context_length_exceeded context_window_exceeded error_limit
        reasoning_deadline_exceeded pause_turn continuation requires_continuation incomplete
        budget_exceeded""",
    "refused": """content_filter content_filtered refusal safety prohibited_content blocklist spii
        recitation model_armor image_safety guardrail_intervened sensitive error_toxic""",
    # Another try may end otherwise.
    "failed": """error failed network_error insufficient_system_resource abort cancelled timeout
        in_progress queued other finish_reason_unspecified tool_calls tool_use function_call
        malformed_function_call malformed_response unexpected_tool_call too_many_tool_calls
        malformed_model_output malformed_tool_use""",
}
OUTCOMES = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}


def ending(field: str, word: Any) -> Ending:
    """Look up a provider's word for why it stopped. A word that we do not know is a failure."""
    outcome = OUTCOMES.get(str(word).lower(), "failed")
    return ANSWERED if outcome == "observed" else (outcome, f"{field} is {word or 'missing'}")
