"""Deciding which fact each value in an answer is about."""
