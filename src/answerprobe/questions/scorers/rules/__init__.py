"""The rules that find the claims in an answer and check them against facts. Pure."""

VERSION = "2"
"""Archived with every verdict. It changes whenever a released rule does."""
