"""The state of a study becomes figures and tidy rows."""
