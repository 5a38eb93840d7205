"""The question study: ask assistants questions, and check their answers against facts."""
