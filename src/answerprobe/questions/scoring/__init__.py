"""Put archived answers to a study's scorers, and archive the verdicts."""
