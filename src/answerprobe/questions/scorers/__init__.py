"""A scorer turns an answer and its facts into verdicts. It knows no archive."""
