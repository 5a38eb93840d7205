"""The rules that find the claims in an answer and check them against facts. Pure."""

VERSION = "1"
"""Archived with every verdict. It changes whenever a released rule does."""
