"""Answers become archived verdicts."""
