"""From a contract and a run's record to its outcome and cause. Pure: no browser, file or clock."""

VERSION = "2"
"""It rises whenever the same record would get another outcome or cause."""
