"""Start a question set, and check it without a study."""
