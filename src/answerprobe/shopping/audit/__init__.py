"""The audit: a tester drives consumer agents by hand, and this keeps the record."""
